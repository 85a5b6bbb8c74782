"""Faults in a plugin's rules, for the commands that run them in their own process."""

from collections.abc import Iterator
from contextlib import contextmanager

from pipeline.errors import CommandError
from solver.puzzle import AnyPuzzle
from solver.puzzles import BUILT_IN


@contextmanager
def plugin_faults(kind: type[AnyPuzzle]) -> Iterator[None]:
    """Whatever a plugin's code raises in this block ends the command with a message."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if isinstance(error, CommandError) or kind.name in BUILT_IN:
            raise
        raise CommandError(f"the plugin {kind.name} failed: {error!r}") from error
