"""Clock and Water as people write them: `4, 5, 3`, a number a line, or with labels."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from solver.errors import InvalidInstance, quote
from solver.puzzle import AnyPuzzle
from solver.puzzles import Clock, Water
from solver.reading.labels import SEPARATOR, Field, Header, cells, labelled
from solver.reading.page import COMMENT_ADVICE, Page, mostly_numbers, stray, tokens
from solver.reading.text import Line

_THOUSANDS = r"(?<![\d.])[1-9]\d{0,2},\d{3}(?!\d)"
_SPELT = "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"


def read_line(kind: type[AnyPuzzle], text: str, header: Header | None = None) -> list[str]:
    """The words of the one-line form, unchecked.

    >>> read_line(Water, "4; [5, 3]"), read_line(Water, "jugs=5,3 amount=4")
    (['4', '5', '3'], ['4', '5', '3'])
    """
    if header:
        return _in_order(kind, header.fields(text))
    return _in_order(kind, fields) if (fields := labelled(text)) else _split(text)


def read_page(kind: type[AnyPuzzle], page: Page, header: Header | None) -> list[str]:
    """One row, or labelled lines, or the first number and then the rest on lines below."""
    lines = rows(page, header)
    if not lines:
        raise InvalidInstance("there are no numbers here")
    _check_title(kind, page)
    if len(lines) == 1:
        return read_line(kind, lines[0].text, header)
    for line in lines:
        if not (labelled(line.text) or re.match(r"\W*+\d", line.text)):
            raise stray(line, "numbers")
    if any(labelled(line.text) for line in lines):
        return _in_order(kind, [field for line in lines for field in _fields(line)])
    numbers = [_split(line.text) for line in lines]
    gaps = {lower.number - upper.number for upper, lower in pairwise(lines[1:])}
    if len(numbers[0]) > 1 or (len(lines) > 2 and max(map(len, numbers)) > 1) or len(gaps) > 1:
        raise InvalidInstance(
            "these lines could be one instance or several; write each instance on one line",
            lines[1].number,
        )
    return [number for row in numbers for number in row]


def rows(page: Page, header: Header | None) -> list[Line]:
    """From the first line that holds the instance's numbers to the last."""
    below = header.line if header else 0
    lines = [line for line in page.lines if line.number > below and line.text.strip(",;|-+: ")]
    held = [
        index
        for index, (number, text) in enumerate(lines)
        if number not in page.prose
        or labelled(text)
        or re.fullmatch(rf"(?i)\d++ ?\w++|{_SPELT}", text)
        or (header and _fills_columns(text, header))
    ]
    return lines[held[0] : held[-1] + 1] if held else []


def first_line(lines: Sequence[Line]) -> int:
    """Where to point a message: at the first number that is plainly wrong, else at the start."""
    wrong = (line for line in lines if re.search(r"-\d|\d[.a-z]|\b0++\b", line.text))
    return next(wrong, lines[0]).number


def is_table(lines: Sequence[Line], header: Header | None) -> bool:
    """Whether every row is an instance of its own."""
    if header:
        return len(lines) > 1
    whole = sum(mostly_numbers(tokens(text)) and not text[0].isalpha() for _, text in lines)
    partial = any(len(labelled(text)) == 1 or text.isdigit() for _, text in lines)
    return whole > 1 and not (partial and lines[0].text.isalnum())


def named_kind(page: Page, header: Header | None) -> type[AnyPuzzle] | None:
    """The puzzle that the labels describe, or whose name stands alone above the numbers."""
    roles = set(header.roles if header else ())
    roles |= {field.role for line in page.lines for field in labelled(line.text)}
    if ("hours" in roles) != bool(roles & {"amount", "jug"}):
        return Clock if "hours" in roles else Water
    first = page.lines[0].text.lower().rstrip(":")
    return Clock if first == Clock.name else Water if first == Water.name else None


def _fills_columns(text: str, header: Header) -> bool:
    """Whether a line with words in it is a row all the same. `Die Hard 3` is not, under `a;b;c`."""
    is_cut_alike = bool(re.search(SEPARATOR, text)) or not header.is_separated
    return is_cut_alike and len(cells(text)) == len(header.roles) and bool(re.search(r"\d", text))


def _split(text: str) -> list[str]:
    if "," in text:
        _check_commas(text)
    if odd := re.search(r"""(?<!\d)\d++['"]\d++|^\d++\)""", text):
        raise InvalidInstance(f"expected whole numbers, got {quote(odd[0])}")
    text = text.strip(",;\t ")
    if re.search(r"[,;]\s*+(?:\"\"\s*+)?[,;]|\d\t\t\d++\t\d|\d\t\d++\t\t\d", text):
        raise InvalidInstance("a number is missing between two separators")
    return tokens(text)


def _check_commas(text: str) -> None:
    """A comma inside a number is told from a separator by the other separators on the line."""
    groups = re.findall(r"[\w.+-]++(?:,[\w.+-]++)*+", text)
    decimal = re.search(r';|\d\t|"\d++,\d++"', text)
    for number in groups if len(groups) > 1 else ():
        if re.search(_THOUSANDS, number) or (decimal and re.fullmatch(r"\d++,\d++", number)):
            raise _doubtful_comma(number)


def _doubtful_comma(number: str) -> InvalidInstance:
    return InvalidInstance(
        f"{quote(number)} could be one number or several; "
        "write whole numbers without commas, and put spaces between them"
    )


def _check_title(kind: type[AnyPuzzle], page: Page) -> None:
    number, text = page.lines[0]
    if kind is Water and number in page.prose and re.fullmatch(r"(?i)water:? \d++", text):
        raise InvalidInstance(
            f"{quote(text)} could be a title or the amount; "
            f"write the instance on one line, or {COMMENT_ADVICE}",
            number,
        )


def _fields(line: Line) -> list[Field]:
    if fields := labelled(line.text):
        return fields
    raise InvalidInstance(
        f"{quote(line.text)} has no label, but other numbers do; label all of them or none",
        line.number,
    )


def _in_order(kind: type[AnyPuzzle], fields: Iterable[Field]) -> list[str]:
    """The numbers as the one-line form has them. Unknown labels take the roles left over."""
    needed = ("amount", "jug") if kind is Water else ("hours", "start", "goal")
    values: dict[str | None, list[str]] = {}
    for role, _, text in sorted(fields, key=lambda field: field.place):
        role = "amount" if kind is Water and role == "goal" else role
        if role and re.search(_THOUSANDS if role == "jug" else r"\d,\d", text):
            raise _doubtful_comma(text.strip(", "))
        values.setdefault(role, []).extend(_split(text) if role else [text])
    spare, missing = values.pop(None, []), [role for role in needed if role not in values]
    if len(spare) == len(missing) or (len(spare) > len(missing) and "jug" in missing):
        for role in missing:
            values[role], spare = (spare, []) if role == "jug" else (spare[:1], spare[1:])
    for role in needed:
        count = len(values.get(role, ()))
        if count != 1 and not (role == "jug" and count):
            raise InvalidInstance(f"{kind.name} needs one number labelled {role}, got {count}")
    if kind is Water and any(map(str.isdigit, spare)):
        raise InvalidInstance("a column of numbers may or may not be a jug; label it jug or note")
    return [number for role in needed for number in values[role]]
