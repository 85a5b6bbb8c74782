"""What a Unix shell does to `*` and `~`, for the shells of Windows, which leave it to the program.

The quotes are gone by then, so Typer's own expansion would turn `--include '*.csv'` into the names
of the files in the current folder. Here the value of an option is never taken for a wildcard.
"""

import os
from collections.abc import Iterable, Iterator
from glob import glob
from itertools import islice
from typing import Any


def expanded(words: Iterable[str], command: Any) -> Iterator[str]:
    options = [param for param in command.params if param.param_type_name == "option"]
    take_a_value = {name for option in options if not option.is_flag for name in option.opts}
    remaining = map(_at_home, words)
    for word in remaining:
        if word in take_a_value:
            yield word
            yield from islice(remaining, 1)
        elif os.path.lexists(word):  # `draft[1].txt` means itself.
            yield word
        else:
            yield from sorted(glob(word, recursive=True)) or [word]


def _at_home(word: str) -> str:
    """Windows would make a user's folder of any `~name`, such as the pattern `~*`."""
    return os.path.expanduser(word) if word[:2] in ("~", "~/", "~\\") else word
