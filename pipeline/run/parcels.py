"""Files as the store will take them: read, parsed, and packed a few thousand sources at a time."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import islice
from time import monotonic
from typing import NamedTuple

from models.paths import stored_path
from models.records import LAST_LINE, SourceRow, storable
from pipeline.errors import CommandError
from pipeline.inputs.files import Finder, Found
from solver import Engine
from solver.puzzle import AnyPuzzle
from solver.puzzles import BUILT_IN
from solver.reading import Context, Entry
from solver.search import objection
from solver.search.registry import needs_table
from solver.shortcuts import trusted

SOURCES_A_PARCEL = 16_000
"""Many, since each write touches pages all over the index of digests."""
_SOURCES_IN_THE_FIRST = 1000
"""Few, so that a distance table can begin early, and the pipe holds them while the store opens."""
_SECONDS_A_PARCEL = 0.5
_FILES_A_LISTING = 1000
_BYTES_A_LISTING = 4 * 2**20

Place = tuple[str, int]
"""A file and a line of it."""
Listing = list[tuple[str, bytes | None]]
"""The stored paths of some files, with their fingerprints."""
Reused = tuple[str, str]
"""The status of a result that stands, and the hash of the solver that gave it."""
_Pending = Callable[[], list[Reused | None]]
"""Waits to hear, for each file of a listing, whether it is settled and unchanged."""


class Assignment(NamedTuple):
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

    def add(
        self,
        path: str,
        entry: Entry,
        fingerprint: bytes | None,
        goal: str | None,
        cause: str | None,
    ) -> None:
        line, puzzle, error, name = entry
        self.goals.append(goal)
        if error:
            self.sources.append((path, line, name, None, None, storable(error.located(path))))
            return
        self.sources.append((path, line, name, text := str(puzzle), fingerprint, None))
        if cause:
            self.objections[text] = cause

    def is_due(self) -> bool:
        is_full = len(self.sources) + len(self.unchanged) >= self.room
        return is_full or monotonic() - self.begun_at > _SECONDS_A_PARCEL


_File = tuple[str, Found, bytes | None]
"""A path as the store spells it, the file's bytes, and their fingerprint."""


class Packer:
    def __init__(
        self,
        assignment: Assignment,
        context: Context,
        turn_to: Callable[[str], None],
        ask: Callable[[Listing], _Pending],
    ) -> None:
        """`turn_to` is told each file's path before that is parsed."""
        self._assignment, self._context, self._turn_to, self._ask = (
            assignment,
            context,
            turn_to,
            ask,
        )
        self._named_engine = None if assignment.engine is Engine.AUTO else assignment.engine
        self._may_use_tables = assignment.engine and (
            not self._named_engine or needs_table(assignment.engine)
        )
        # The same bytes may be another instance under other options, or to another reader.
        how = assignment.solver_hash, context.puzzle, sorted(context.options.items())
        self._fingerprinter = blake2b(ascii(how).encode(), digest_size=16)
        self._parcel = Parcel(_SOURCES_IN_THE_FIRST)

    def parcels(self) -> Iterator[Parcel]:
        found = iter(self._assignment.finder)
        if self._assignment.after:
            yield from self._resume(found, *self._assignment.after)
        files = self._load(found)
        while files:
            listing = [(path, fingerprint) for path, _, fingerprint in files]
            answer = self._ask(listing) if self._assignment.may_skip else None
            later = self._load(found)  # While the parent looks these up.
            yield from self._parse(files, answer() if answer else [None] * len(files))
            files = later
        self._parcel.finder = self._assignment.finder
        yield self._parcel

    def _resume(self, found: Iterator[Found], path: str, line: int) -> Iterator[Parcel]:
        if not (file := next((file for file in found if file.path == path), None)):
            raise CommandError(f"{path} went away while it was being read")
        if line < LAST_LINE:
            yield from self._parse(self._load([file]), [None], resumed_at=line + 1)

    def _load(self, found: Iterable[Found]) -> list[_File]:
        """Reading many and then parsing many keeps the CPU's caches warm."""
        files, size = [], 0
        for file in islice(found, _FILES_A_LISTING):
            loaded, fingerprint = file.load(), None
            if isinstance(data := loaded.data, bytes):
                (fingerprinter := self._fingerprinter.copy()).update(data)
                fingerprint, size = fingerprinter.digest(), size + len(data)
            files.append((stored_path(file.path), loaded, fingerprint))
            if size > _BYTES_A_LISTING:
                break
        return files

    def _parse(
        self, files: list[_File], results: list[Reused | None], resumed_at: int = 0
    ) -> Iterator[Parcel]:
        for (path, loaded, fingerprint), reused in zip(files, results, strict=True):
            parcel, first = self._parcel, resumed_at
            if not first:
                parcel.paths.append(path)
            if reused:
                parcel.unchanged.append(reused)
            else:
                self._turn_to(path)
                for entry in loaded.entries(self._context):
                    line, name = entry.line, entry.name
                    # Even for a line that is sent already, so that a plugin's calls keep count.
                    needs = self._needs if name in BUILT_IN else self._its_needs
                    goal, cause = needs(entry.puzzle)
                    if line < first:
                        continue
                    parcel.add(path, entry, None if line else fingerprint, goal, cause)
                    if line and parcel.is_due():
                        parcel.spans.append((path, first, line))
                        yield from self._send_off(loaded.path, line)
                        first, parcel = line + 1, self._parcel
                parcel.spans.append((path, first, LAST_LINE))
            if parcel.is_due():
                yield from self._send_off(loaded.path, LAST_LINE)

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

    def _send_off(self, path: str, line: int) -> Iterator[Parcel]:
        self._parcel.end = path, line
        yield self._parcel
        self._parcel = Parcel()  # Only now, since the parent may have kept us waiting.
