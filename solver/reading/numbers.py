"""Clock and Water as people write them: `4, 5, 3`, under a header row, or `Jugs: 5 3`."""

import re
from collections.abc import Iterable, Sequence

from solver.errors import InvalidInstance, quote
from solver.puzzle import AnyPuzzle
from solver.puzzles import Clock, Water
from solver.reading.page import COMMENT_ADVICE, Page, has_word, mostly_numbers, stray, tokens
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
_THOUSANDS = r"(?<![\d.])[1-9]\d{0,2},\d{3}(?!\d)"
_FIELD = r"([A-Za-z][A-Za-z _]*+(?:\d++\s*+(?=[:=]))?)[:=]?([^A-Za-z]*+)"

Header = Sequence[str | None]
"""What each column holds, where its label is known."""


def split(text: str) -> list[str]:
    """The numbers on a line, unchecked.

    >>> split("4; [5, 3]")
    ['4', '5', '3']
    """
    if "," in text:
        _check_commas(text)
    text = text.strip(",;\t ")
    if re.search(r"[,;]\s*+(?:\"\"\s*+)?[,;]", text):
        raise InvalidInstance("a number is missing between two separators")
    return tokens(text)


def read_line(kind: type[AnyPuzzle], text: str, header: Header = ()) -> list[str]:
    """The words of the one-line form, from a row or from labelled numbers."""
    if header:
        return _in_order(kind, _under(header, text))
    fields = _fields(text)
    return _in_order(kind, fields) if fields else split(text)


def read_page(kind: type[AnyPuzzle], page: Page) -> list[str]:
    """One row, or labelled lines, or the first number and then the rest on lines below."""
    lines, header = rows(page), find_header(page)
    if not lines:
        raise InvalidInstance("there are no numbers here", page.lines[0].number)
    if len(lines) == 1:
        _check_title(kind, page)
        return read_line(kind, lines[0].text, header[1] if header else ())
    for line in lines:
        if not (_fields(line.text) or re.match(r"\W*+\d", line.text)):
            raise stray(line, "numbers")
    if any(_fields(line.text) for line in lines):
        return _in_order(kind, [field for line in lines for field in _labelled(line)])
    numbers = [split(line.text) for line in lines]
    if header or len(numbers[0]) > 1 or (len(lines) > 2 and max(map(len, numbers)) > 1):
        raise InvalidInstance(
            "these lines could be one instance or several; write each instance on one line",
            lines[1].number,
        )
    return [number for row in numbers for number in row]


def rows(page: Page) -> list[Line]:
    """From the first line that holds the instance's numbers to the last."""
    header = find_header(page)
    lines = [line for line in page.lines if not header or line.number > header[0].number]
    held = [
        index
        for index, (number, text) in enumerate(lines)
        if number not in page.prose
        or _fields(text)
        or re.fullmatch(r"\d++ ?\w++", text)
        or (header and len(_cells(text)) == len(header[1]) and re.search(r"\d", text))
    ]
    return lines[held[0] : held[-1] + 1] if held else []


def is_labelled(text: str) -> bool:
    return bool(_fields(text))


def is_table(page: Page) -> bool:
    """Whether every row is an instance of its own."""
    lines = rows(page)
    if find_header(page):
        return len(lines) > 1
    whole = sum(mostly_numbers(tokens(line.text)) for line in lines)
    partial = any(len(_fields(text)) == 1 or text.isdigit() for _, text in lines)
    return whole > 1 and (whole > 2 or not partial)


def find_header(page: Page) -> tuple[Line, Header] | None:
    for line in page.lines[:20]:
        cells = _cells(line.text)
        if any(re.fullmatch(r"[-+\d.]++", cell) for cell in cells):
            return None
        roles = [_role(cell) for cell in cells]
        known = [role for role in roles if role not in (None, "note")]
        spaced = not re.search("[,;|\t]", line.text)
        if len(known) >= 2 and not (spaced and None in roles) and not _fields(line.text):
            return line, roles
    return None


def named_kind(page: Page) -> type[AnyPuzzle] | None:
    """The puzzle that the labels describe, or whose name stands alone above the numbers."""
    header = find_header(page)
    roles = set(header[1] if header else ())
    roles |= {role for line in page.lines for role, _ in _fields(line.text)}
    if ("hours" in roles) != bool(roles & {"amount", "jug"}):
        return Clock if "hours" in roles else Water
    first = page.lines[0].text.lower().rstrip(":")
    return Clock if first == Clock.name else Water if first == Water.name else None


def _check_commas(text: str) -> None:
    """A comma inside a number is told from a separator by the other separators on the line."""
    groups = [group for part in tokens(text.replace(",", "\0")) if (group := part.strip("\0"))]
    decimal = re.search(r';|\d\t|"\d++,\d++"', text)
    for group in groups if len(groups) > 1 else ():
        number = group.replace("\0", ",")
        if re.search(_THOUSANDS, number) or (decimal and re.fullmatch(r"\d++,\d++", number)):
            raise InvalidInstance(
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


def _cells(text: str) -> list[str]:
    import csv

    separator = next((mark for mark in ";\t|," if mark in text), None)
    if separator is None:
        return tokens(text)
    row = next(csv.reader([text[:100_000]], delimiter=separator, skipinitialspace=True))
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _role(label: str) -> str | None:
    words = re.findall("[a-z]+", label.lower())
    roles = [_ROLES[word] for word in words if word in _ROLES]
    if not roles or len(words) > 3:
        return None
    return "amount" if "amount" in roles else roles[0]


def _fields(text: str) -> list[tuple[str, str]]:
    """Each role and its numbers, if the line is nothing but labelled numbers."""
    fields = []
    for label, value in re.findall(_FIELD, text) if text[:1].isalpha() else ():
        role = _role(label)
        is_sentence = len(label.split()) > 1 and not re.search("[:=]", text)
        if role in (None, "note") or is_sentence or not re.search(r"\d", value):
            return _damaged_field(text)
        fields.append((role or "", value))
    return fields


def _damaged_field(text: str) -> list[tuple[str, str]]:
    """`Amount: 4 litres` is a field with a bad value, not a title."""
    label, _, value = text.replace("=", ":").partition(":")
    role = _ROLES.get(label.strip().lower(), "note")
    starts_with_number = re.match(r"\s*+[-+]?\d", value) or (value and not has_word(value))
    return [(role, value)] if role != "note" and starts_with_number else []


def _labelled(line: Line) -> list[tuple[str, str]]:
    if fields := _fields(line.text):
        return fields
    raise InvalidInstance(
        f"{quote(line.text)} has no label, but other numbers do; label all of them or none",
        line.number,
    )


def _under(header: Header, text: str) -> list[tuple[str | None, str]]:
    cells, roles = _cells(text), list(header)
    if roles.count("jug") == 1 and len(cells) > len(roles):
        roles[roles.index("jug") : roles.index("jug")] = ["jug"] * (len(cells) - len(roles))
    if len(cells) > len(roles) or set(roles[len(cells) :]) - {"jug", "note", None}:
        raise InvalidInstance(f"the header has {len(roles)} columns, but this row has {len(cells)}")
    for role, cell in zip(roles, cells, strict=False):
        if role != "note" and re.search(_THOUSANDS, cell):
            _check_commas(f"{cell};0")
    return [(role, cell) for role, cell in zip(roles, cells, strict=False) if role != "note"]


def _in_order(kind: type[AnyPuzzle], fields: Iterable[tuple[str | None, str]]) -> list[str]:
    values: dict[str | None, list[str]] = {}
    for role, value in fields:
        role = "amount" if kind is Water and role == "goal" else role
        values.setdefault(role, []).extend(split(value) if role else [value])
    needed = ("amount", "jug") if kind is Water else ("hours", "start", "goal")
    if kind is Clock and "hours" not in values and len(values.get(None, ())) == 1:
        values["hours"] = values.pop(None)
    for role in needed:
        count = len(values.get(role, ()))
        if count != 1 and not (role == "jug" and count):
            raise InvalidInstance(f"{kind.name} needs one number labelled {role}, got {count}")
    if kind is Water and any(value.isdigit() for value in values.get(None, ())):
        raise InvalidInstance("a column of numbers may or may not be a jug; label it jug or note")
    return [number for role in needed for number in values[role]]
