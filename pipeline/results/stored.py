"""One stored instance and its result, under the rules that this command has loaded."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from models.database import Connection, Store
from models.queries.attempts import moves_of, result_of
from models.queries.instances import find_instance
from pipeline.errors import CommandError
from pipeline.inputs.plugin_faults import plugin_faults
from pipeline.inputs.plugin_hash import is_current
from pipeline.inputs.plugins import Rulebook
from pipeline.output.terminal import say
from solver import IllegalMove, Status, Style, solution_text
from solver.puzzle import AnyPuzzle
from solver.search.paths import check_path

REMEDY = "solve again, or restart `serve` if it is older than the edit"


@dataclass(frozen=True)
class StoredInstance:
    rulebook: Rulebook = field(compare=False)
    id: int
    line: str
    result: Any
    """The attempt to show, if there is one."""
    run: int | None = None
    """Whose attempt that is, if it was asked for in place of the instance's result."""

    @classmethod
    def load(cls, store: Store, rulebook: Rulebook, id: int, run: int | None = None) -> Self:
        with store.reading() as connection:
            if row := find_instance(connection, id):
                return cls(rulebook, id, row.text, result_of(connection, id, run), run)
        raise CommandError(f"{store.name} has no instance {id}; `pipeline report` lists the ids")

    @cached_property
    def puzzle(self) -> AnyPuzzle:
        return self.rulebook.parse_stored(self.line)

    @property
    def name(self) -> str:
        return self.line.partition(" ")[0]

    @property
    def is_plugin(self) -> bool:
        return self.name in self.rulebook.plugin_hashes

    @property
    def solved(self) -> bool:
        return self.result is not None and self.result.status == Status.SOLVED

    def is_outdated(self, work: Any) -> bool:
        """Whether this attempt or exploration followed another version of a loaded puzzle."""
        name, (catalog, hashes, _) = self.name, self.rulebook
        return bool(work) and name in catalog and not is_current(hashes, name, work.plugin_hash)

    def warn_if_outdated(self, work: Any, command: str = "solve") -> None:
        if self.is_outdated(work):
            say(
                f"warning: another version of the plugin {self.name} gave what "
                f"is stored, so it may no longer hold; `pipeline {command}` searches again"
            )

    def moves(self, connection: Connection) -> Iterator[str]:
        return (
            moves_of(connection, self.id, self.result.solution_number) if self.solved else iter(())
        )

    def text(self, connection: Connection, style: Style) -> Iterator[str]:
        """Of its solution.txt. It needs the connection only until it returns."""
        puzzle, moves = self.puzzle, self.moves(connection)
        if self.is_outdated(self.result):
            with self.replaying():  # Every move may still be legal, and the goal have moved.
                check_path(puzzle, puzzle.start(), self.moves(connection))

        def pieces() -> Iterator[str]:
            with self.replaying():
                yield from solution_text(puzzle, moves, style)

        return pieces()

    @contextmanager
    def replaying(self) -> Iterator[None]:
        """Explains a solution that does not replay. Under its own rules it may be right."""
        with plugin_faults(type(self.puzzle)):
            try:
                yield
            except IllegalMove as fault:
                raise self.unplayable(fault) from fault

    def unplayable(self, fault: Exception) -> CommandError:
        solution = f"the stored solution of instance {self.id}"
        return CommandError(
            f"the plugin {self.name} has changed, and {solution} is for another "
            f"version than the one loaded ({fault}); {REMEDY}"
            if self.is_outdated(self.result)
            else f"{solution} fails replay ({fault}); solve it with --force"
        )
