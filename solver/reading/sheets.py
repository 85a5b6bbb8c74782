"""Rows of numbers under a row of headings, as a spreadsheet saves them."""

import csv
import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from solver.errors import InvalidInstance
from solver.reading.entries import Draft
from solver.reading.labels import NOTE, Field, Vocabulary
from solver.reading.notes import mostly_numbers
from solver.reading.text import Line, has_word, tokens, without_comment

_LINES_ABOVE = 20
_NUMBER_SIGN = r"#(?= *+(?:[,;|\t\"]|$|of ))|(?<=[,;|\t\"])#|(?<=\| )#"
_SUMMARY = r"(?i)(?:grand |sub-?)?(?:totals?|sums?|average|avg|mean|median|count)[\W\d]*+"


class Header(NamedTuple):
    line: int
    labels: Sequence[str]
    roles: Sequence[str | None]
    repeated: str | None
    separator: str | None
    """None where only spaces stand between the columns."""

    def fields(self, row: str) -> list[Field]:
        """The row's cells with their roles. A lone column of the repeated role may spread."""
        values, columns = self._cells(row), list(zip(self.roles, self.labels, strict=True))
        if self.repeated and self.roles.count(self.repeated) == 1 and len(values) > len(columns):
            first = self.roles.index(self.repeated)
            last = first + len(values) - len(columns)
            values[first : last + 1] = [" ".join(values[first : last + 1])]
        may_be_blank = {self.repeated, NOTE, None}
        if len(values) > len(columns) or not may_be_blank.issuperset(self.roles[len(values) :]):
            raise InvalidInstance(
                f"the header has {len(columns)} columns, but this row has {len(values)}"
            )
        return [Field(*column, text) for column, text in zip(columns, values, strict=False)]

    def names(self, row: str) -> list[str]:
        """The row's cells in the columns for names, row numbers and notes."""
        values = zip(self.roles, self._cells(row), strict=False)
        return [text for role, text in values if role in (NOTE, None)]

    def is_row(self, text: str) -> bool:
        """Whether a line fills the columns. `Die Hard 3` does not, under `a;b;c`."""
        values = list(filter(None, self._cells(text)))
        if self.separator:
            is_cut_alike = self.separator in text.strip() and len(values) > 1
        else:
            is_cut_alike = len(values) == len(self.labels)
        return is_cut_alike and any(re.match(r"\W*+\d", value) for value in values)

    def _cells(self, row: str) -> list[str]:
        """In a name, `#` is only a mark. Elsewhere it starts a comment."""
        values = cells(row, self.separator if self.separator and self.separator in row else None)
        for place, value in enumerate(values):
            is_name = place < len(self.roles) - 1 and self.roles[place] in (NOTE, None)
            is_name &= not (place == 0 and re.match(r"#(?!\d)", value))
            is_too_wide = value.count("#") == len(value) > 1  # As a spreadsheet shows a number.
            if not (is_name or is_too_wide) and without_comment(value) != value:
                return _trimmed([*values[:place], without_comment(value)])
        return values


class Totals:
    """Watches for the row that sums up a table, which is no instance."""

    def __init__(self) -> None:
        self._sums: list[int] = []
        self._rows = 0

    def checked(self, row: Draft, names: Sequence[str]) -> Draft:
        if not names or isinstance(row.words, InvalidInstance):
            return row
        numbers = [int(word) for word in row.words if word.isdecimal() and len(word) < 20]
        is_sum = self._rows > 1 and numbers == self._sums != [] and not re.search(r"\d", names[0])
        if is_sum or any(re.fullmatch(_SUMMARY, name) for name in names):
            cause = "this row sums up the others; take it out, or start it with #"
            return Draft(row.line, InvalidInstance(cause))
        self._sums = list(map(sum, zip_longest(self._sums, numbers, fillvalue=0)))
        self._rows += 1
        return row


def find_header(lines: Sequence[Line], vocabulary: Vocabulary) -> Header | None:
    """The row of headings above the first row of numbers. The lines still have their comments."""
    for (number, raw), (_, below) in pairwise([*lines[:_LINES_ABOVE], Line(0, "")]):
        text = without_comment(re.sub(_NUMBER_SIGN, " no ", raw))
        if mostly_numbers(tokens(text)) and not has_word(text):
            return None
        separator = next((mark for mark in ";\t|," if mark in text.strip()), None)
        labels, under = cells(text, separator), cells(below, separator)
        if not separator and len(aligned := re.split("  +", text.strip())) == len(under):
            labels = aligned
        if re.search(r"(?<!Unnamed)[:=]\W*+\d", text) or not all(
            re.match(r"\D|$", each) for each in labels
        ):
            continue
        roles = [_role(label, place, vocabulary) for place, label in enumerate(labels)]
        known = sum(role not in (None, NOTE) for role in roles)
        fits = len(under) == len(labels) > 1 and mostly_numbers(under)
        if separator:
            is_header = known > 1 or fits
        else:  # It could as well be a title, so it takes more to tell.
            are_letters = all(role or len(x) == 1 for x, role in zip(labels, roles, strict=True))
            is_header = known > 1 and (fits or None not in roles)
            is_header |= known > 0 and fits and are_letters
        if is_header:
            return Header(number, labels, roles, vocabulary.repeated, separator)
    return None


def _role(heading: str, place: int, vocabulary: Vocabulary) -> str | None:
    if not heading:  # A spreadsheet's index has none, and comes first.
        return None if place else NOTE
    return vocabulary.role(heading)


def cells(text: str, separator: str | None) -> list[str]:
    if separator is None:
        return tokens(text)
    row = text.strip(" ").strip("|")[: csv.field_size_limit() - 1]
    return _trimmed(next(csv.reader([row], delimiter=separator, skipinitialspace=True), []))


def _trimmed(values: list[str]) -> list[str]:
    values = [value.strip() for value in values]
    while values and not values[-1]:
        values.pop()
    return values
