"""Auditing a store: the database, the rows, every solution, and attempts that disagree."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from hashlib import blake2b
from typing import NamedTuple

from models.database import Connection, Store
from models.errors import StoreError
from models.queries import audit
from models.queries.attempts import moves_of
from models.records import unpack_moves
from pipeline.inputs.plugin_hash import is_current
from pipeline.inputs.plugins import Rulebook
from pipeline.output.progress_bar import ProgressBar
from pipeline.output.terminal import counted
from pipeline.results.explorations.auditing import exploration_faults
from solver import IllegalMove
from solver.puzzle import move_player


class Finding(NamedTuple):
    check: str
    """`database`, `rows`, `replay`, `contradiction` or `search`."""
    id: int | None
    """The instance, if it concerns just one."""
    message: str


class Audit:
    """Iterate it for the findings, all from one view of the store. Then read its counts."""

    def __init__(self, store: Store, rulebook: Rulebook) -> None:
        self.found = self.replayed = 0
        self.damaged = False
        self.outdated: Counter[str] = Counter()
        """By puzzle, solutions that fail today's plugin but were found with another version."""
        self._store, self._rulebook = store, rulebook
        self._bar = ProgressBar()

    def __iter__(self) -> Iterator[Finding]:
        with self._store.reading() as connection, ExitStack() as showing:
            showing.enter_context(self._bar)
            for finding in self._findings(connection):
                showing.close()  # The bar would be drawn over the findings.
                self.found += 1
                self.damaged |= finding.check == "database"
                yield finding

    def _findings(self, connection: Connection) -> Iterator[Finding]:
        faults = self._store.backend.faults(connection)
        try:
            with self._store.explaining():
                yield from (Finding("database", None, fault) for fault in faults)
                yield from (Finding("rows", *fault) for fault in audit.inconsistencies(connection))
                yield from self._replays(connection)
                yield from _contradictions(connection)
                yield from map(Finding._make, exploration_faults(connection))
        except StoreError as error:
            if not (self.found or "is damaged" in str(error)):
                raise
            yield Finding("database", None, f"the audit could go no further: {error}")

    def _replays(self, connection: Connection) -> Iterator[Finding]:
        total = audit.count_solutions(connection)
        unknown: Counter[str] = Counter()
        for claim in audit.stored_paths(connection):
            name = str(claim.instance).partition(" ")[0]
            if claim.plugin_hash and name not in self._rulebook.catalog:
                unknown[name] += 1
                continue
            self.replayed += 1
            self._bar.show("Replaying", self.replayed, total)
            if fault := self._fault_in(claim):
                if is_current(self._rulebook.plugin_hashes, name, claim.plugin_hash):
                    yield Finding("replay", claim.instance_id, fault)
                else:
                    self.outdated[name] += 1
        for name, count in unknown.items():
            advice = "pass the file that defines it as --plugin FILE"
            message = f"{counted(count, 'solution')} of {name} could not be replayed: {advice}"
            yield Finding("replay", None, message)

    def _fault_in(self, claim: audit.Claim) -> str | None:
        if claim.moves is None:
            return "its solution is empty"
        length = 0
        try:
            puzzle = self._rulebook.parse_stored(claim.instance)
            state, play = puzzle.start(), move_player(puzzle)
            for move in unpack_moves(claim.moves):
                length += 1
                state = play(state, move)
            if not puzzle.is_goal(state):
                return "its solution does not end at a goal"
        except IllegalMove as fault:
            return f"its solution fails at move {length:,}: {fault}"
        except Exception as error:  # A damaged row, or a plugin's own fault: the audit goes on.
            return f"its solution cannot be replayed: {error}"
        if length != claim.length:
            return f"its solution has {counted(length, 'move')}, but its length is {claim.length}"
        return None


def _contradictions(connection: Connection) -> Iterator[Finding]:
    """Every engine must give the first shortest path, so two answers that differ are a fault."""
    for ways in audit.disputes(connection):
        said: dict[bytes | None, str] = {}
        for id, number, length, run_id in ways:
            path = f"{'a different' if said.keys() - {None} else 'a'} path of length {length}"
            answer = "unsolvable" if number is None else path
            said.setdefault(_path_digest(connection, id, number), f"run {run_id} found {answer}")
        if len(said) > 1:
            message = f"its attempts disagree: {'; '.join(said.values())}"
            yield Finding("contradiction", ways[0].instance_id, message)


def _path_digest(connection: Connection, id: int, number: int | None) -> bytes | None:
    """Two machines may compress one path differently, so it is the moves that are compared."""
    if number is None:
        return None
    digest = blake2b()
    with suppress(StoreError):  # The replay has reported that.
        for move in moves_of(connection, id, number):
            digest.update(f"{move} ".encode())
    return digest.digest()
