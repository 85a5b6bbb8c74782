"""Files as the store will take them: read, parsed, and packed a few thousand sources at a time."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import blake2b
from time import monotonic
from typing import NamedTuple

from models.paths import stored_path
from models.records import LAST_LINE, SourceRow, storable
from pipeline.errors import CommandError
from pipeline.files import Finder, Found, Loaded
from solver import Engine
from solver.puzzle import AnyPuzzle
from solver.puzzles import BUILT_IN
from solver.reading import Context
from solver.search import objection
from solver.search.registry import needs_table
from solver.shortcuts import trusted

SOURCES_A_PARCEL = 16_000
"""Many, since each write touches pages all over the index of digests."""
_SOURCES_IN_THE_FIRST = 2000
"""Few, so that work on a distance table can begin early."""
_SECONDS_A_PARCEL = 0.5
_FILES_A_LISTING = 2000
_BYTES_A_LISTING = 4 * 2**20

Place = tuple[str, int]
"""A file and a line of it."""
Listing = list[tuple[str, bytes | None]]
"""The stored paths of some files, with their fingerprints."""
Reused = tuple[str, str]
"""The status of a result that stands, and the hash of the solver that gave it."""
_Pending = Callable[[], list[Reused | None]]
"""Waits to hear, for each file of a listing, whether it is settled and unchanged."""


class Order(NamedTuple):
    """What to read."""

    finder: Finder
    puzzle: str | None
    options: dict[str, str]
    engine: Engine | None = None
    """The one that will search the instances, if any will."""
    solver_hash: str = ""
    may_skip: bool = False
    """Whether it is worth asking which files are settled and unchanged."""
    after: Place | None = None
    """How far an earlier reader got."""


@dataclass
class Parcel:
    room: int = SOURCES_A_PARCEL
    paths: list[str] = field(default_factory=list)
    """The files that begin here, as the store spells them."""
    unchanged: list[Reused] = field(default_factory=list)
    """One for each of them that was not parsed."""
    spans: list[tuple[str, int, int]] = field(default_factory=list)
    sources: list[SourceRow] = field(default_factory=list)
    goals: list[str | None] = field(default_factory=list)
    """The goal key of each source."""
    objections: dict[str, str] = field(default_factory=dict)
    """By instance, why the engine that was asked for does not suit it."""
    end: Place | None = None
    finder: Finder | None = None
    """With its counts, in the last parcel."""
    begun_at: float = field(default_factory=monotonic)

    def is_due(self) -> bool:
        is_full = len(self.sources) + len(self.unchanged) >= self.room
        return is_full or monotonic() - self.begun_at > _SECONDS_A_PARCEL


class _File(NamedTuple):
    path: str
    """As the store spells it."""
    loaded: Loaded
    fingerprint: bytes | None


class Packer:
    def __init__(
        self,
        order: Order,
        context: Context,
        turn_to: Callable[[str], None],
        ask: Callable[[Listing], _Pending],
    ) -> None:
        """`turn_to` is told each file's path before that is parsed."""
        self._order, self._context, self._turn_to, self._ask = order, context, turn_to, ask
        self._named_engine = None if order.engine is Engine.AUTO else order.engine
        self._may_use_tables = order.engine and (
            not self._named_engine or needs_table(order.engine)
        )
        # The same bytes may be another instance under other options, or to another reader.
        how = order.solver_hash, context.puzzle, sorted(context.options.items())
        self._fingerprinter = blake2b(ascii(how).encode(), digest_size=16)
        self._parcel = Parcel(_SOURCES_IN_THE_FIRST)

    def parcels(self) -> Iterator[Parcel]:
        found = iter(self._order.finder)
        if self._order.after:
            yield from self._resume(found, *self._order.after)
        for file, reused in self._with_results(found):
            parcel = self._parcel
            parcel.paths.append(file.path)
            if reused:
                parcel.unchanged.append(reused)
            else:
                yield from self._parse(file)
            if self._parcel.is_due():
                yield from self._send_off(file, LAST_LINE)
        self._parcel.finder = self._order.finder
        yield self._parcel

    def _resume(self, found: Iterator[Found], path: str, line: int) -> Iterator[Parcel]:
        if not (file := next((file for file in found if file.path == path), None)):
            raise CommandError(f"{path} went away while it was being read")
        if line < LAST_LINE:
            yield from self._parse(self._load(file), first=line + 1)

    def _with_results(self, found: Iterable[Found]) -> Iterator[tuple[_File, Reused | None]]:
        if not self._order.may_skip:
            yield from ((self._load(file), None) for file in found)
            return
        listings = _in_listings(map(self._load, found))
        files = next(listings)
        while files:
            answer = self._ask([(file.path, file.fingerprint) for file in files])
            later = next(listings, [])  # While the parent looks these up.
            yield from zip(files, answer(), strict=True)
            files = later

    def _load(self, file: Found) -> _File:
        loaded, fingerprint = file.load(), None
        if isinstance(loaded.data, bytes):
            (fingerprinter := self._fingerprinter.copy()).update(loaded.data)
            fingerprint = fingerprinter.digest()
        return _File(stored_path(file.path), loaded, fingerprint)

    def _parse(self, file: _File, first: int = 0) -> Iterator[Parcel]:
        path, parcel = file.path, self._parcel
        self._turn_to(path)
        for line, puzzle, error, name in file.loaded.entries(self._context):
            # Even for a line that is sent already, so that the plugin's calls keep their numbers.
            goal, cause = self._needs(puzzle) if name in BUILT_IN else self._its_needs(puzzle)
            if line < first:
                continue
            if puzzle is None:
                message = storable(error.located(path)) if error else None
                parcel.sources.append((path, line, name, None, None, message))
            else:
                text, fingerprint = str(puzzle), None if line else file.fingerprint
                parcel.sources.append((path, line, name, text, fingerprint, None))
                if cause:
                    parcel.objections[text] = cause
            parcel.goals.append(goal)
            if line and parcel.is_due():
                parcel.spans.append((path, first, line))
                yield from self._send_off(file, line)
                first, parcel = line + 1, self._parcel
        parcel.spans.append((path, first, LAST_LINE))

    def _needs(self, puzzle: AnyPuzzle | None) -> tuple[str | None, str | None]:
        """Its goal key, and why the engine that was asked for does not suit it."""
        if puzzle is None:
            return None, None
        goal = trusted(puzzle).goal_key(puzzle.start()) if self._may_use_tables else None
        return goal, self._named_engine and objection(self._named_engine, puzzle)

    def _its_needs(self, puzzle: AnyPuzzle | None) -> tuple[str | None, str | None]:
        """A plugin's fault must not stop the run. A worker will meet it too, and report it."""
        with suppress(Exception, SystemExit), self._context.time_limit:
            goal, cause = self._needs(puzzle)
            return str(goal) if goal else None, cause
        return None, None

    def _send_off(self, file: _File, line: int) -> Iterator[Parcel]:
        self._parcel.end = file.loaded.path, line
        yield self._parcel
        self._parcel = Parcel()  # Only now, since the parent may have kept us waiting.


def _in_listings(files: Iterable[_File]) -> Iterator[list[_File]]:
    listed, size = [], 0
    for file in files:
        listed.append(file)
        size += len(file.loaded.data) if isinstance(file.loaded.data, bytes) else 0
        if len(listed) == _FILES_A_LISTING or size > _BYTES_A_LISTING:
            yield listed
            listed, size = [], 0
    yield listed
