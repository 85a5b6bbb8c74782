"""Writing the files that commands make, without ever harming an input or a store."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from pipeline.errors import CommandError
from solver.disk import replacing

STANDARD_OUTPUT = "-"
_SQLITE_MAGIC = b"SQLite format 3\0"
_SQLITE_COMPANIONS = ("-wal", "-shm", "-journal")


def write_text(
    path: Path, pieces: Iterable[str], *, inputs: Iterable[Path] = (), durable: bool = True
) -> None:
    """Write UTF-8 atomically, or to standard output for `-`. Refuses a store or an input."""
    if str(path) == STANDARD_OUTPUT:
        sys.stdout.writelines(_in_blocks(pieces))
        return
    refuse_to_harm(path, inputs)
    try:
        # A pipe or a device such as /dev/null is written to, not replaced.
        special = path.exists() and not path.is_file()
        with path.open("wb") if special else replacing(path, durable=durable) as file:
            file.writelines(block.encode() for block in _in_blocks(pieces))
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CommandError(f"cannot write {path}: {error.strerror}") from error


def write_new(texts: Mapping[Path, str]) -> int:
    """Write all the files or none, and count them. One that already holds its text is left be."""
    new = {path: text.encode() for path, text in texts.items() if not holds(path, [text])}
    for path in new:
        if os.path.lexists(path):
            raise CommandError(f"{path} exists and holds something else, so nothing was written")
    with ExitStack() as undo:
        for path, data in new.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                undo.callback(path.unlink, missing_ok=True)
                file.write(data)
        undo.pop_all()
    return len(new)


def holds(path: Path, pieces: Iterable[str]) -> bool:
    """Whether this is a file with just this text."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        blocks = (block.encode() for block in _in_blocks(pieces))
        return all(file.read(len(block)) == block for block in blocks) and not file.read(1)


def refuse_to_harm(path: Path, inputs: Iterable[Path] = ()) -> None:
    real = os.path.realpath(path)
    owners = [real.removesuffix(end) for end in _SQLITE_COMPANIONS if real.endswith(end)]
    if any(map(_is_database, (real, *owners))):
        raise CommandError(f"{path} is part of a store; choose another file to write")
    refuse_input(path, lambda _: any(one.exists() and path.samefile(one) for one in inputs))


def refuse_input(path: Path, is_input: Callable[[str], bool]) -> None:
    """`is_input` is asked about the absolute path, with its links followed and not."""
    if path.is_file() and any(map(is_input, {os.path.abspath(path), os.path.realpath(path)})):
        raise CommandError(f"{path} is an input; choose another file to write")


def _is_database(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    # Closing any handle on a file drops this process's SQLite locks on it, which is harmless only
    # because a command that gets True here ends at once.
    try:
        with open(path, "rb") as file:
            return file.read(len(_SQLITE_MAGIC)) == _SQLITE_MAGIC
    except OSError:
        return False


def _in_blocks(pieces: Iterable[str]) -> Iterator[str]:
    remaining = iter(pieces)
    while block := list(islice(remaining, 4096)):
        yield "".join(block)
