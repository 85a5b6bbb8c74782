"""Numbers that say what they are: under a heading, or after a label as in `Amount: 4`.

A label's `role` is the part that its number plays in the one-line form.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from solver.errors import InvalidInstance, quote
from solver.reading.captions import SPELT, is_note_label, label_words
from solver.reading.text import tokens

NOTE, COUNT = "note", "count"
_NO_PLACE = f"has no place in the instance; take it out, or label it {NOTE}"
_COUNTING = frozenset({"number", "num", "no", "n", "count", "how", "many"})
_FILLERS = _COUNTING.union(tokens("the of in on to at value size sizes state"))
_ORDINALS = tokens("zeroth first second third fourth fifth")
_WORDS = r"[A-Za-z](?:(?! \.\d)[A-Za-z _.])*+"  # `No.5` is 5, but `amount .5` is not.
_UNIT = r"(?:\([A-Za-z ]++\)\s*+)?"
_LABEL = rf"{_WORDS}(?:\d++[ _]?{_WORDS}{_UNIT}(?=[:=,;\t])|{_UNIT}(?:\d++\s*+{_UNIT}(?=[:=]))?)"
_FIELD = rf"({_LABEL})[:=]?([^A-Za-z]*+)"
_THOUSANDS = r"(?<![\d.])[1-9]\d{0,2},\d{3}(?!\d)"


class Field(NamedTuple):
    role: str | None
    """None if the label is unknown."""
    label: str
    text: str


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
        roles = {role for role in names if not set(words).isdisjoint(names[role].split())}
        if len(roles) != 1:
            return NOTE if not roles and is_note_label(label) else None
        (role,) = roles
        known = {*names[role].split(), *self.units.split(), *_FILLERS}
        others = [word for word in words if word not in known and not _mark(word)]
        if role == self.repeated and _COUNTING.intersection(words) and not words[-1].isdigit():
            return None if others else COUNT
        # Any word may tell one of several apart, as in `red jug`.
        return role if not others or (role == words[-1] == self.repeated) else None

    def fields(self, text: str) -> list[Field]:
        """The fields of a line that is nothing but labelled numbers, with a role among them."""
        single = "|".join(role for role in self.roles if role != self.repeated)
        text = re.sub(rf"(?i)\b({single}) (?=\d++ [a-z])", r"\1: ", text)  # Unlike `jug 2 size`.
        found = re.findall(_FIELD, text) if text.lstrip('"')[:1].isalpha() else []
        fields = [Field(self.role(label), label.strip(), value) for label, value in found]
        has_role = any(field.role not in (None, NOTE) for field in fields)
        is_sentence = (
            len(fields) == 1 and " " in fields[0].label and not re.search("[:=,;\t]", text)
        )
        are_numbers = all(re.search(r"\d", field.text) for field in fields)
        return fields if has_role and are_numbers and not is_sentence else []

    def words(self, fields: Iterable[Field]) -> list[str]:
        """The numbers in the one-line form's order. A field that is no note is used or refused."""
        by_role: dict[str | None, list[Field]] = {}
        for field in fields:
            if field.text.strip('\t ,;"'):
                by_role.setdefault(field.role, []).append(field)
        _refuse_series(by_role.pop(NOTE, []))
        self._place_unknown(by_role)
        for role, (_, only) in self.fixed.items():
            for field in by_role.get(role, ()):
                if set(split_numbers(field.text)) != {only}:
                    raise InvalidInstance(f"{_shown(field)} cannot be used: the {role} is {only}")
        words = []
        for role in self.roles:
            if role not in by_role:
                raise InvalidInstance(f"no number is labelled {role}")
            is_repeated = role == self.repeated
            words += (
                _several(by_role[role], by_role.get(COUNT, []))
                if is_repeated
                else [_single(by_role[role], role)]
            )
        return words

    def _place_unknown(self, by_role: dict[str | None, list[Field]]) -> None:
        """An unknown label takes the role that is left, if only one is. So may a series of them."""
        unknown = [field for field in by_role.pop(None, []) if not _is_name(field.text)]
        missing = [role for role in self.roles if role not in by_role]
        known = {word for said in self.roles.values() for word in said.split()}
        are_strange = all(known.isdisjoint(label_words(field.label)) for field in unknown)
        is_one = len(unknown) == 1 or (missing == [self.repeated] and _is_series(unknown))
        if len(missing) == 1 and is_one and are_strange:
            by_role[missing[0]] = unknown
        elif unknown:
            names = " or ".join([*(missing or filter(None, [self.repeated])), NOTE])
            raise InvalidInstance(f"it is unclear what {_shown(unknown[0])} is; label it {names}")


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


def _single(fields: Sequence[Field], role: str) -> str:
    if re.search(r"\d,\d", fields[0].text):
        raise _doubtful_comma(fields[0].text.strip(", "))
    numbers = [number for field in fields for number in split_numbers(field.text)]
    if len(numbers) != 1:
        given = " and ".join(map(_shown, fields[:3]))
        raise InvalidInstance(f"the {role} must be one number, got {given}")
    return numbers[0]


def _several(fields: list[Field], counts: list[Field]) -> list[str]:
    """The numbers of the repeated role. A plural label beside other labels gives their count."""
    if len({field.label for field in fields}) > 1:
        plural = [field for field in fields if field.label.lower().endswith("s")]
        if counted := [field for field in plural if len(split_numbers(field.text)) == 1][:1]:
            fields, counts = (
                [field for field in fields if field is not counted[0]],
                counts + counted,
            )
    places: set[int] = set()
    for field in fields:
        if re.search(_THOUSANDS, field.text):
            raise _doubtful_comma(field.text.strip(", "))
        if (place := _place(field)) in places or (places and not place):
            raise InvalidInstance(f"{_shown(field)} needs a number or a letter of its own")
        if place:
            places.add(place)
    rows = [split_numbers(field.text) for field in sorted(fields, key=_place)]
    if len(rows) > 1 and max(map(len, rows)) > 1:
        # In `Jug 1,5` the label's own number has passed for a value.
        if [row[:-1] for row in rows] != [[str(place + 1)] for place in range(len(rows))]:
            longest = max(fields, key=lambda field: len(split_numbers(field.text)))
            cause = f"{_shown(longest)} has several numbers, and is not the only label of its kind"
            raise InvalidInstance(f"{cause}; write them all after one label, or one after each")
        rows = [row[1:] for row in rows]
    numbers = [number for row in rows for number in row]
    for count in counts:
        if split_numbers(count.text) != [str(len(numbers))]:
            raise InvalidInstance(f"{_shown(count)} disagrees with the {len(numbers)} given")
    return numbers


def _mark(word: str) -> int:
    """The place that a word gives, as in `jug 2`, `jug B` and `second jug`. Else 0."""
    for names in SPELT, _ORDINALS:
        if word in names:
            return names.index(word) + 1
    if word.isdecimal() and len(word) < 9:
        return int(word) + 1
    return ord(word) if len(word) == 1 else 0


def _place(field: Field) -> int:
    """A number comes before a letter, as in `j2`."""
    return min(filter(None, map(_mark, label_words(re.sub(r"\(.*", "", field.label)))), default=0)


def _is_series(fields: Sequence[Field]) -> bool:
    """Whether the labels only count, as `a, b, c` and `j1, j2` do."""
    labels = [label_words(field.label) or [""] for field in fields]
    steps = {(a[:-1] == b[:-1], _mark(b[-1]) - _mark(a[-1])) for a, b in pairwise(labels)}
    return steps == {(True, 1)}


def _refuse_series(notes: Sequence[Field]) -> None:
    """One `level` is a note, but numbers under `level1` and `level2` are data."""
    numbered = [note for note in notes if _place(note) and note.text.strip('\t ,;"').isdecimal()]
    for pair in pairwise(numbered):
        if _is_series(pair):
            raise InvalidInstance(f"{_shown(pair[0])} {_NO_PLACE}")


def _is_name(text: str) -> bool:
    """Whether a value is plainly somebody's or something's name, and no setting."""
    return bool(re.match(r"(?!True|False|Yes|No$)[^\W\da-z](?:[^\W\dA-Z]|\D*? )", text))


def _shown(field: Field) -> str:
    return quote(f"{field.label}: {field.text.strip(' ,;')}")


def _doubtful_comma(number: str) -> InvalidInstance:
    return InvalidInstance(
        f"{quote(number)} could be one number or several; "
        "write whole numbers without commas, and put spaces between them"
    )
