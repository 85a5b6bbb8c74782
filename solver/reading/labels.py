"""Numbers that say what they are: under a heading, or after a label as in `Amount: 4`.

A label's `role` is the part that its number plays in the one-line form. Its `place` tells one of
several apart, as in `jug 2` and `jug B`.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from solver.errors import InvalidInstance, quote
from solver.reading.captions import is_note_label, label_words
from solver.reading.text import tokens

NOTE, COUNT = "note", "count"
_COUNTING = frozenset(tokens("number num no n count how many"))
_FILLERS = _COUNTING.union(tokens("the of in on to at value size sizes state"))
_WORDS = r"[A-Za-z](?:(?! \.\d)[A-Za-z _.])*+"  # `No.5` is 5, but `amount .5` is not.
_UNIT = r"(?:\([A-Za-z ]++\)\s*+)?"
_FIELD = rf"({_WORDS}{_UNIT}(?:\d++[A-Za-z _]*+{_UNIT}(?=[:=]))?)[:=]?([^A-Za-z]*+)"
_THOUSANDS = r"(?<![\d.])[1-9]\d{0,2},\d{3}(?!\d)"
_NAME = r"(?!True|False|Yes|No$)[^\W\da-z](?:[^\W\dA-Z]|\D*? )"


class Field(NamedTuple):
    role: str | None
    """None if the label is unknown."""
    label: str
    text: str

    def __str__(self) -> str:
        return quote(f"{self.label}: {self.text.strip(' ,;')}")

    @property
    def place(self) -> int:
        words = label_words(self.label.partition("(")[0])
        numbers = [int(word) + 1 for word in words if word.isdecimal() and len(word) < 9]
        return min(numbers or [ord(word) for word in words if len(word) == 1] or [0])


class Vocabulary(NamedTuple):
    """What a puzzle's numbers may be called."""

    roles: Mapping[str, str]
    """In the order of the one-line form, each role with the words that name it."""
    telling: str
    """The words that no other puzzle's labels have."""
    units: str = ""
    """Words that may stand in any label."""
    repeated: str | None = None
    """The last role, if it takes one number or more."""
    fixed: Mapping[str, tuple[str, str]] = {}
    """For a role that the rules do not let an instance set, its words and its only value."""

    def role(self, label: str) -> str | None:
        words = label_words(label)
        names = {**self.roles, **{role: said for role, (said, _) in self.fixed.items()}}
        for role, said in names.items():
            known = {*said.split(), *self.units.split(), *_FILLERS}
            is_known = all(word in known or len(word) == 1 or word.isdigit() for word in words)
            if is_known and not set(words).isdisjoint(said.split()):
                is_count = role == self.repeated and _COUNTING.intersection(words)
                return COUNT if is_count and not words[-1].isdigit() else role
        # One `level` is a note, but `level 1` and `level 2` may be data.
        return NOTE if is_note_label(label) and not re.search(r"(?<!: )\d", label) else None

    def fields(self, text: str) -> list[Field]:
        """The fields of a line that is nothing but labelled numbers, with a role among them."""
        found = re.findall(_FIELD, text) if text.lstrip('"')[:1].isalpha() else []
        fields = [Field(self.role(label), label.strip(), value) for label, value in found]
        if all(field.role in (None, NOTE) for field in fields):
            return []
        is_sentence = not fields[1:] and " " in fields[0].label and not re.search("[:=,;\t]", text)
        return [] if is_sentence or not all(re.search(r"\d", f.text) for f in fields) else fields

    def words(self, fields: Iterable[Field]) -> list[str]:
        """The numbers in the one-line form's order. A field that is no note is used or refused."""
        by_role = defaultdict(list)
        for field in fields:
            if field.text.strip('\t ,;"') and (field.role or not re.match(_NAME, field.text)):
                by_role[field.role].append(field)
        if unknown := by_role[None]:
            by_role[
                self._role_left([role for role in self.roles if not by_role[role]], unknown)
            ] = unknown
        for role, (_, only) in self.fixed.items():
            for field in by_role[role]:
                if set(split_numbers(field.text)) != {only}:
                    raise InvalidInstance(f"{field} cannot be used: the {role} is {only}")
        words = []
        for role in self.roles:
            if not by_role[role]:
                raise InvalidInstance(f"no number is labelled {role}")
            is_repeated = role == self.repeated
            words += _several(by_role[role], by_role[COUNT]) if is_repeated else _one(by_role[role])
        return words

    def _role_left(self, missing: list[str], unknown: list[Field]) -> str:
        """An unknown label takes a role if only one is left. So may a series such as `a, b`."""
        places = [field.place - unknown[0].place for field in unknown]
        is_series = missing == [self.repeated] and places == list(range(len(places)))
        known = " ".join(self.roles.values()).split()
        is_strange = set(known).isdisjoint(label_words(unknown[0].label))
        if len(missing) == 1 and is_strange and (is_series or not unknown[1:]):
            return missing[0]
        names = " or ".join([*(missing or filter(None, [self.repeated])), NOTE])
        raise InvalidInstance(f"it is unclear what {unknown[0]} is; label it {names}")


def split_numbers(text: str) -> list[str]:
    """The words of a row of numbers, unchecked.

    >>> split_numbers("4; [5, 3]")
    ['4', '5', '3']
    """
    # A comma inside a number is told from a separator by the other separators on the line.
    groups = re.findall(r"[\w.+-]++(?:,[\w.+-]++)*+", text) if "," in text else []
    is_decimal = re.search(r';|\d\t|"\d++,\d++"|^\d++,\d++ \d++(?: |$)', text)
    for number in groups if len(groups) > 1 else ():
        if re.search(_THOUSANDS, number) or (is_decimal and re.fullmatch(r"\d++,\d++", number)):
            raise _doubtful_comma(number)
    if odd := re.search(r"""(?<!\d)\d++['"]\d++|^\d++\)""", text):
        raise InvalidInstance(f"expected whole numbers, got {quote(odd[0])}")
    text = text.strip(",;\t ")
    if re.search(r"[,;]\s*+(?:\"\"\s*+)?[,;]|\d\t\t\d++\t\d|\d\t\d++\t\t\d", text):
        raise InvalidInstance("a number is missing between two separators")
    return tokens(text)


def _one(fields: list[Field]) -> list[str]:
    if len(numbers := [word for field in fields for word in split_numbers(field.text)]) != 1:
        raise InvalidInstance(f"expected one number, got {' and '.join(map(str, fields[:3]))}")
    return numbers


def _several(fields: list[Field], counts: list[Field]) -> list[str]:
    """All after one label, or one after each. `Jugs: 2` above other labels is their count."""
    first = fields[0]
    if fields[1:] and first.label.lower().endswith("s") and first.label != fields[1].label:
        fields, counts = fields[1:], [*counts, first]
    places = [field.place for field in fields]
    for field in reversed(fields):
        if re.search(_THOUSANDS, field.text):
            raise _doubtful_comma(field.text.strip(", "))
        if any(places) and (not field.place or places.count(field.place) > 1):
            raise InvalidInstance(f"{field} needs a number or a letter of its own")
    rows = [split_numbers(field.text) for field in sorted(fields, key=lambda field: field.place)]
    if rows[1:] and [row[:-1] for row in rows] == [[str(n + 1)] for n in range(len(rows))]:
        rows = [row[1:] for row in rows]  # As in `Jug 1,5` above `Jug 2,3`.
    if rows[1:] and max(map(len, rows)) > 1:
        raise InvalidInstance(f"{fields[0]} is one of several labels, so each takes one number")
    numbers = [number for row in rows for number in row]
    for count in counts:
        if split_numbers(count.text) != [str(len(numbers))]:
            raise InvalidInstance(f"{count} disagrees with the {len(numbers)} given")
    return numbers


def _doubtful_comma(number: str) -> InvalidInstance:
    advice = "write whole numbers without commas, and put spaces between them"
    return InvalidInstance(f"{quote(number)} could be one number or several; {advice}")
