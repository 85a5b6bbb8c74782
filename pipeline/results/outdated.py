"""Stored results that are not about the plugin that the user has now."""

from collections.abc import Iterator
from contextlib import contextmanager

from pipeline.errors import CommandError
from pipeline.inputs.plugin_faults import plugin_faults
from pipeline.inputs.plugin_hash import is_current
from pipeline.inputs.plugins import Rulebook
from pipeline.output.terminal import say
from solver import IllegalMove
from solver.puzzle import AnyPuzzle

REMEDY = "solve again, or restart `serve` if it is older than the edit"


def under_other_rules(rulebook: Rulebook, instance: str, plugin_hash: str | None) -> bool:
    """Whether the attempt with this hash followed another version of a loaded puzzle."""
    name = instance.partition(" ")[0]
    return name in rulebook.catalog and not is_current(rulebook.plugin_hashes, name, plugin_hash)


def warn_of_other_rules(
    rulebook: Rulebook, instance: str, plugin_hash: str | None, command: str = "solve"
) -> None:
    if under_other_rules(rulebook, instance, plugin_hash):
        say(
            f"warning: another version of the plugin {instance.partition(' ')[0]} gave what is "
            f"stored, so it may no longer hold; `pipeline {command}` searches again"
        )


@contextmanager
def replaying(id: int, puzzle: AnyPuzzle, is_outdated: bool) -> Iterator[None]:
    """Explains a stored solution that does not replay. Under its own rules it may be right."""
    with plugin_faults(type(puzzle)):
        try:
            yield
        except IllegalMove as fault:
            solution = f"the stored solution of instance {id}"
            raise CommandError(
                f"the plugin {puzzle.name} has changed, and {solution} is for another version "
                f"than the one loaded ({fault}); {REMEDY}"
                if is_outdated
                else f"{solution} fails replay ({fault}); solve it with --force"
            ) from fault
