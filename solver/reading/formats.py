"""From a puzzle's formats to the one reading of a file.

A format is an iterable of drafts, and is empty if the file has not its shape.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from solver.errors import InvalidInstance, quote
from solver.reading.entries import Draft, TooSlow
from solver.reading.text import Line

if TYPE_CHECKING:
    from solver.reading.reader import Reader

Format = Iterable[Draft]

_COMPARED = 20


class TwoReadings(InvalidInstance):
    """Text that is an instance in two ways."""


class Reading(NamedTuple):
    first: list[Draft]
    forms: tuple[str | None, ...]
    """The one-line form of each of the first drafts that is an instance."""
    rest: Iterable[Draft] = ()

    def progress(self) -> tuple[bool, int, int]:
        last = max(max([draft.line, *draft.uses]) for draft in self.first)
        return all(self.forms), sum(1 if form else -1 for form in self.forms), last


def choose_reading(reader: Reader) -> Reading:
    """The only reading without a fault, or else the one that got furthest."""
    readings = []
    for format in reader.formats():
        drafts = _with_every_line(reader, _until_refused(format))
        if first := list(islice(drafts, _COMPARED)):
            forms = tuple(reader.page.form(reader.kind, draft) for draft in first)
            readings.append(Reading(first, forms, drafts))
    sound = list({reading.forms: reading for reading in readings if all(reading.forms)}.values())
    if len(sound) < 2:
        return max(readings, key=Reading.progress, default=Reading([], ()))
    one, other = (quote("; ".join(map(str, reading.forms)), 60) for reading in sound[:2])
    cause = f"this could be {one} or {other}; write the one that is meant"
    return Reading([Draft(sound[0].first[0].line, TwoReadings(cause))], (None,))


def _until_refused(format: Format) -> Iterator[Draft]:
    try:
        yield from format
    except TooSlow:
        raise
    except InvalidInstance as error:
        yield Draft(error.line or 0, error)


def _with_every_line(reader: Reader, drafts: Iterator[Draft]) -> Iterator[Draft]:
    """The drafts, and a fault for any line that is neither used nor a caption."""
    if not (first := list(islice(drafts, 2))):
        return
    stream = _with_unused_lines(reader.page.lines(), chain(first, drafts))
    if len(first) == 1:
        notes = (note for note in stream if isinstance(note, Line))
        is_refused = isinstance(first[0].words, InvalidInstance)
        fault = None if is_refused else _first_fault(reader, notes, first)
        yield first[0]._replace(words=fault) if fault else first[0]
        return
    before, above = None, []
    for each in stream:
        if isinstance(each, Line):
            above.append(each)
            continue
        fault = _first_fault(reader, above, [each, before or each]) if above else None
        if fault and not before:  # What stands above them all speaks of them all.
            yield Draft(fault.line or 0, fault)
            return
        if fault and not each.uses:  # Among lines that are an instance each, it spoils only itself.
            yield Draft(fault.line or 0, fault)
        yield each._replace(words=fault) if fault and each.uses else each
        before, above = each, []
    if before and (fault := _first_fault(reader, above, [before])):
        yield Draft(fault.line or 0, fault)


def _with_unused_lines(lines: Iterator[Line], drafts: Iterable[Draft]) -> Iterator[Line | Draft]:
    used: set[int] = set()
    line = next(lines, None)
    for draft in drafts:
        used.update(draft.uses, [draft.line])
        while line and line.number <= draft.line:
            if line.number not in used:
                yield line
            used.discard(line.number)
            line = next(lines, None)
        yield draft
    yield from (rest for rest in chain([line], lines) if rest and rest.number not in used)


def _first_fault(
    reader: Reader, notes: Iterable[Line], beside: list[Draft]
) -> InvalidInstance | None:
    """A note between two instances may be the caption of either."""
    for note in notes:
        if all(faults := [reader.caption_fault(note, draft) for draft in beside]):
            return faults[0]
    return None
