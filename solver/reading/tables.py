"""Rows of numbers under a row of headings, as a spreadsheet saves them."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise, zip_longest
from typing import NamedTuple

from solver.errors import InvalidInstance
from solver.reading.captions import is_prose, may_be_headings
from solver.reading.entries import Draft
from solver.reading.labels import NOTE, Field, Vocabulary
from solver.reading.text import Line, mostly_numbers, plain, tokens

_COMMENT = r"^#(?![\d,;|\t]|[A-Z/0]++[!?,;]).*|\s#\s(?![|o]).*"
"""Elsewhere `#` is part of a cell, as in `Puzzle #2` and `#N/A`."""
_SUMMARY = r"(?i)(?:grand |sub-?)?(?:totals?|sums?|average|avg|mean|median|count)[\W\d]*+"


class Header(NamedTuple):
    labels: list[str]
    roles: list[str | None]
    separator: str | None
    """None where only spaces stand between the columns."""

    def fields(self, row: str, repeated: str | None) -> list[Field]:
        """A lone column of the repeated role may spread over several cells."""
        values, width = _cells(row, self.separator), len(self.roles)
        if repeated and self.roles.count(repeated) == 1 and len(values) > width:
            first = self.roles.index(repeated)
            end = first + len(values) - width + 1
            values[first:end] = [" ".join(values[first:end])]
        if len(values) > width or set(self.roles[len(values) :]) - {repeated, NOTE, None}:
            raise InvalidInstance(f"the header has {width} columns, but this row has {len(values)}")
        return list(map(Field, self.roles, self.labels, values))


def table(lines: Iterable[Line], vocabulary: Vocabulary) -> Iterator[Draft]:
    """The format. The lines still have their comments."""
    headings: list[int] = []
    header, sums, rows = None, [0], 0
    for (number, raw), (_, below) in _with_next(lines):
        text = re.sub(_COMMENT, "", raw)
        if found := _header(raw, below, vocabulary):
            header, headings, sums, rows = found, [*headings, number], [], 0
        elif header and _is_row(text, header):
            try:
                words = vocabulary.words(fields := header.fields(text, vocabulary.repeated))
                numbers = [int(word) for word in words if word.isdecimal() and len(word) < 20]
                _refuse_summary(fields, is_sum=rows > 1 and numbers == sums != [])
                sums, rows = list(map(sum, zip_longest(sums, numbers, fillvalue=0))), rows + 1
                yield Draft(number, words, uses=headings)
            except InvalidInstance as error:
                yield Draft(number, error, uses=headings)
            headings = []


def headings_in(lines: Iterable[Line], vocabulary: Vocabulary) -> list[str]:
    headers = (_header(line.text, below.text, vocabulary) for line, below in _with_next(lines))
    return [label for header in headers if header for label in header.labels]


def _with_next(lines: Iterable[Line]) -> Iterator[tuple[Line, Line]]:
    texts = (Line(number, plain(text).strip(" ")) for number, text in lines)
    filled = (line for line in texts if line.text.strip("\t ,;|-+:="))
    return pairwise(chain(filled, [Line(0, "")]))


def _header(raw: str, below: str, vocabulary: Vocabulary) -> Header | None:
    """The line as headings, if it names two roles or has a word for each number below it."""
    if raw[0].isdigit() or re.search(r"(?<!Unnamed)[:=]\W*+\d", raw):
        return None
    text = re.sub(_COMMENT, "", re.sub(r"^# ?(?!of )(?=\w)", "", raw).replace("# of", "no of"))
    separator = next((mark for mark in ";\t|," if mark in text.strip()), None)
    labels, under = _cells(text, separator), _cells(re.sub(_COMMENT, "", below), separator)
    if not separator and len(aligned := re.split("  +", text)) == len(under):
        labels = aligned
    if any(re.match(r"\W*+\d", label) for label in labels):
        return None
    # A spreadsheet's index has no heading, and comes first.
    roles = [vocabulary.role(each) if each or not at else None for at, each in enumerate(labels)]
    known = sum(role not in (None, NOTE) for role in roles)
    fits = len(under) == len(labels) > 1 and mostly_numbers(under)
    if re.match(_COMMENT, raw):
        is_header = fits and known > 1 and None not in roles
    elif separator:
        is_header = fits or known > 1
    else:  # It may as well be a title.
        is_header = known > 1 and (fits or None not in roles)
        is_header |= known > 0 and fits and may_be_headings(text)
    return Header(labels, roles, separator) if is_header else None


def _is_row(text: str, header: Header) -> bool:
    """`Die Hard 3` is a caption, under `a;b;c`."""
    filled = list(filter(None, _cells(text, header.separator)))
    is_cut_alike = len(filled) > 1 if header.separator else len(filled) == len(header.labels)
    has_number = any(re.match(r"\W*+\d", value) for value in filled)
    return has_number and (is_cut_alike or not is_prose(text))


def _refuse_summary(fields: list[Field], *, is_sum: bool) -> None:
    names = [field.text for field in fields if field.role in (NOTE, None)]
    is_sum = is_sum and bool(names) and not re.search(r"\d", names[0])
    if is_sum or any(re.fullmatch(_SUMMARY, name) for name in names):
        raise InvalidInstance("this row sums up the others; take it out, or start it with #")


def _cells(text: str, separator: str | None) -> list[str]:
    if separator is None:
        return tokens(text)
    row = text.lstrip(" |").rstrip(f" {separator}")[: csv.field_size_limit() - 1]
    values = next(csv.reader([row], delimiter=separator, skipinitialspace=True), [])
    return [value.strip() for value in values]
