"""Faults in a plugin's rules, for the commands that run them in their own process."""

from collections.abc import Iterator
from contextlib import contextmanager

from models.errors import StoreError
from pipeline.errors import CommandError
from solver.puzzle import AnyPuzzle
from solver.puzzles import BUILT_IN


class PluginFault(CommandError):
    """A command with other instances to see to may catch this, and go on."""


@contextmanager
def plugin_faults(kind: type[AnyPuzzle]) -> Iterator[None]:
    """Whatever a plugin's code raises in this block ends the command with a message."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if isinstance(error, CommandError | StoreError) or kind.name in BUILT_IN:
            raise
        raise PluginFault(f"the plugin {kind.name} failed: {error!r}") from error
