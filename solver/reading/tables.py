"""Rows of numbers under a row of headings, as a spreadsheet saves them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise, zip_longest
from typing import NamedTuple

from solver.errors import InvalidInstance
from solver.reading.entries import Draft
from solver.reading.labels import NOTE, Field, Vocabulary
from solver.reading.text import Line, has_word, mostly_numbers, plain, tokens, without_comment

_NUMBER_SIGN = r"#(?= *+(?:[,;|\t\"]|$|of ))|(?<=[,;|\t\"])#|(?<=\| )#|(?<=\w )#(?=\d)"
_SUMMARY = r"(?i)(?:grand |sub-?)?(?:totals?|sums?|average|avg|mean|median|count)[\W\d]*+"
_TITLE = r"(?i)\b(?:puzzle|problem|the|my)\b|[^\w\s()]| \d"


class Header(NamedTuple):
    labels: Sequence[str]
    roles: Sequence[str | None]
    separator: str | None
    """None where only spaces stand between the columns."""

    def values(self, row: str) -> list[str]:
        """A row's cells. In a name, `#` is only a mark, and elsewhere it starts a comment."""
        values = _cells(row, self.separator if self.separator and self.separator in row else None)
        for place, value in enumerate(values):
            is_name = place < len(self.roles) - 1 and self.roles[place] in (NOTE, None)
            is_name &= not (place == 0 and re.match(r"#(?!\d)", value))
            is_too_wide = value.count("#") == len(value) > 1  # As a spreadsheet shows a number.
            if not (is_name or is_too_wide) and without_comment(value) != value:
                return _trimmed([*values[:place], without_comment(value)])
        return values

    def fields(self, values: list[str], repeated: str | None) -> list[Field]:
        """A lone column of the repeated role may spread over several cells."""
        if repeated and self.roles.count(repeated) == 1 and len(values) > len(self.roles):
            first = self.roles.index(repeated)
            end = first + len(values) - len(self.roles) + 1
            values = [*values[:first], " ".join(values[first:end]), *values[end:]]
        if len(values) > len(self.roles) or set(self.roles[len(values) :]) - {repeated, NOTE, None}:
            cause = f"the header has {len(self.roles)} columns, but this row has {len(values)}"
            raise InvalidInstance(cause)
        return list(map(Field, self.roles, self.labels, values))


def table(lines: Iterable[Line], vocabulary: Vocabulary) -> Iterator[Draft]:
    """The format. The lines still have their comments, since `#` may be in a cell."""
    headings: list[int] = []
    header, sums, rows = None, [0], 0
    for (number, text), (_, below) in _with_next(lines):
        if found := _header(text, below, vocabulary):
            header, headings, sums, rows = found, [*headings, number], [], 0
        elif not header:
            if mostly_numbers(tokens(text)) and not (has_word(text) or text.startswith("#")):
                return
        elif _is_row(values := header.values(text), text, header):
            try:
                fields = header.fields(values, vocabulary.repeated)
                words = vocabulary.words(fields)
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
    text = re.sub(_NUMBER_SIGN, " no ", raw)
    is_comment = text.startswith("#")
    text = without_comment(text.removeprefix("#"))
    separator = next((mark for mark in ";\t|," if mark in text.strip()), None)
    labels, under = _cells(text, separator), _cells(without_comment(below) or below, separator)
    if not separator and len(aligned := re.split("  +", text.strip())) == len(under):
        labels = aligned
    if any(re.match(r"\W*+\d", label) for label in labels):
        return None
    # A spreadsheet's index has no heading, and comes first.
    roles = [vocabulary.role(each) if each or not at else None for at, each in enumerate(labels)]
    known = sum(role not in (None, NOTE) for role in roles)
    fits = len(under) == len(labels) > 1 and mostly_numbers(under)
    if is_comment:
        is_header = fits and known > 1 and None not in roles
    elif separator:
        is_header = fits or known > 1
    else:  # It may as well be a title, unless its words are all alike.
        are_alike = len({label[0].isupper() for label in labels if label[1:]}) < 2
        is_header = known > 1 and (fits or None not in roles)
        is_header |= fits and are_alike and not re.search(_TITLE, text)
    return Header(labels, roles, separator) if is_header else None


def _is_row(values: list[str], text: str, header: Header) -> bool:
    """`Die Hard 3` is a caption, under `a;b;c`."""
    filled = list(filter(None, values))
    if header.separator:
        is_cut_alike = header.separator in text and len(filled) > 1
    else:
        is_cut_alike = len(filled) == len(header.labels)
    has_number = any(re.match(r"\W*+\d", value) for value in filled)
    return has_number and (is_cut_alike or not has_word(text))


def _refuse_summary(fields: list[Field], *, is_sum: bool) -> None:
    names = [field.text for field in fields if field.role in (NOTE, None)]
    is_sum = is_sum and bool(names) and not re.search(r"\d", names[0])
    if is_sum or any(re.fullmatch(_SUMMARY, name) for name in names):
        raise InvalidInstance("this row sums up the others; take it out, or start it with #")


def _cells(text: str, separator: str | None) -> list[str]:
    if separator is None:
        return tokens(text)
    row = text.strip(" ").strip("|")[: csv.field_size_limit() - 1]
    return _trimmed(next(csv.reader([row], delimiter=separator, skipinitialspace=True), []))


def _trimmed(values: list[str]) -> list[str]:
    values = [value.strip() for value in values]
    while values and not values[-1]:
        values.pop()
    return values
