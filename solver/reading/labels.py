"""Numbers that say what they are: under a header row, or after a label as in `Jugs: 5 3`.

A label's `role` is the part that its number plays in Clock or Water, or None if it is unknown.
"""

import csv
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from solver.errors import InvalidInstance
from solver.reading.page import has_word, mostly_numbers, tokens
from solver.reading.text import Line

_ROLES = {
    word: role
    for role, words in {
        "hours": "hours dial",
        "start": "start starting begin from initial",
        "goal": "goal target end finish final stop to",
        "amount": "amount desired",
        "jug": "jug jugs capacity capacities bucket buckets cap",
        "note": "id name note notes comment label level puzzle no",
    }.items()
    for word in words.split()
}
SEPARATOR = "[,;|\t]"
_FIELD = r"([A-Za-z][A-Za-z _]*+(?:\d++\s*+(?=[:=]))?)[:=]?([^A-Za-z]*+)"


class Field(NamedTuple):
    role: str | None
    label: str
    text: str

    @property
    def place(self) -> tuple[int, str]:
        """Sorts `jug 2` before `jug 10`, and `jug A` before `jug B`."""
        mark = re.search(r"\d++|\b[a-z]\b(?!\))", self.label.lower())
        return (len(mark[0]), mark[0]) if mark and self.role == "jug" else (0, "")


class Header(NamedTuple):
    line: int
    labels: Sequence[str]
    roles: Sequence[str | None]
    is_separated: bool
    """Whether more than spaces stand between its columns."""

    def fields(self, row: str) -> list[Field]:
        """The row's cells with their roles. One column of jugs may spread over several cells."""
        values, columns = cells(row), list(zip(self.roles, self.labels, strict=True))
        if self.roles.count("jug") == 1:
            jugs = self.roles.index("jug")
            columns[jugs:jugs] = [columns[jugs]] * (len(values) - len(columns))
        if len(values) > len(columns) or set(self.roles[len(values) :]) - {"jug", "note", None}:
            raise InvalidInstance(
                f"the header has {len(columns)} columns, but this row has {len(values)}"
            )
        filled = zip(columns, values, strict=False)
        return [Field(role, label, text) for (role, label), text in filled if role != "note"]


def find_header(lines: Sequence[Line]) -> Header | None:
    """The row of labels above the first row of numbers."""
    for (number, text), (_, below) in pairwise([*lines[:20], Line(0, "")]):
        if mostly_numbers(tokens(text)) and not has_word(text):
            return None
        labels = cells(text)
        roles = [_role(label) for label in labels]
        known = sum(role not in (None, "note") for role in roles)
        if is_separated := bool(re.search(SEPARATOR, text)):
            fits = len(labels) == len(cells(below)) > 1 and all(map(str.isalpha, labels))
            is_header = known > 1 or (fits and mostly_numbers(cells(below)))
        else:
            is_header = known > 1 and None not in roles
        if is_header and not labelled(text):
            return Header(number, labels, roles, is_separated)
    return None


def labelled(text: str) -> list[Field]:
    """The fields of a line that is nothing but labelled numbers.

    >>> labelled("Buckets: 5 3"), labelled("Level 4")
    ([Field(role='jug', label='Buckets', text=' 5 3')], [])
    """
    fields: list[Field] = []
    for label, value in re.findall(_FIELD, text) if text[:1].isalpha() else ():
        role = _role(label)
        is_sentence = len(label.split()) > 1 and not re.search("[:=]", text)
        if role in (None, "note") or is_sentence or not re.search(r"\d", value):
            return _damaged(text)
        fields.append(Field(role, label, value))
    return fields


def cells(text: str) -> list[str]:
    separator = next((mark for mark in ";\t|," if mark in text), None)
    if separator is None:
        return tokens(text)
    row = text.strip("|")[: csv.field_size_limit() - 1]
    values = next(csv.reader([row], delimiter=separator, skipinitialspace=True), [])
    while values and not values[-1].strip():
        values.pop()
    return [value.strip() for value in values]


def _role(label: str) -> str | None:
    words = re.findall("[a-z]+", label.lower())
    roles = [_ROLES[word] for word in words if word in _ROLES]
    if not roles or len(words) > 3:
        return None
    return "amount" if "amount" in roles else roles[0]


def _damaged(text: str) -> list[Field]:
    """`Amount: 4 litres` is a field with a bad value, not a title."""
    label, _, value = text.replace("=", ":").partition(":")
    role = _ROLES.get(label.strip().lower(), "note")
    is_number = re.match(r"\s*+[-+]?\d", value) or (value and not has_word(value))
    return [Field(role, label, value)] if role != "note" and is_number else []
