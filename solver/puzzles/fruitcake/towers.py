"""Towers as text, in instance files and in solutions alike.

One tower is `krf`, `k r f`, `['k', 'r', 'f']` or `Tower A: krf`, and `-` or `[]` if it is empty.
"""

import re
from collections.abc import Iterable

from solver.errors import InvalidInstance, quote
from solver.puzzles.fruitcake.rules import TOWER_NAMES
from solver.reading.text import tokens

DASH_ADVICE = "write three lines, with - for an empty tower"

_NUMBERED = str.maketrans("123", TOWER_NAMES)
_BOTTOM_FIRST = r"\s?(?:\((?:from (?:the )?)?bottom[a-z -]{0,20}\))?\s?"
_NAME = (
    rf"(?i)(?<!\w)(?:(?:tower|peg|stack)(?!s) ?([a-z]|\d)\b{_BOTTOM_FIRST}[:=)]?"
    rf"|([a-z]|\d){_BOTTOM_FIRST}[:=]|^([a-c1-3])[.)] (?!.*\d|(?-i:[A-Z][a-z])))"
)


def tower_name(name: str) -> str:
    """`A` for `a` and for `1`."""
    return name.upper().translate(_NUMBERED)


def letters_of(text: str) -> str | None:
    """A tower's letters, if the text is one word, single letters, or the mark of an empty tower.

    >>> letters_of("[k, r, f]"), letters_of("-"), letters_of("kr f")
    ('krf', '', None)
    """
    parts = tokens(text.lower())
    letters = "".join(parts)
    if not letters.strip("-") or text.strip().lower() in ("(empty)", "<empty>"):
        return ""
    return letters if letters.isalpha() and len(parts) in (1, len(letters)) else None


def named_towers(text: str) -> list[tuple[str, str]]:
    """Each name and the text after it, if the line starts with a name."""
    if not re.match(_NAME, text):
        return []
    names = list(re.finditer(_NAME, text))
    ends = [name.start() for name in names[1:]] + [len(text)]
    return [
        (tower_name(name[1] or name[2] or name[3]), text[name.end() : end].strip())
        for name, end in zip(names, ends, strict=True)
    ]


def checked_tower(text: str, line: int | None = None) -> str:
    """The tower as the one-line form has it, or InvalidInstance."""
    if (letters := letters_of(text)) is not None:
        return letters or "-"
    odd = next((mark for mark in "".join(tokens(text)) if not mark.isalpha()), None)
    fault = f"{quote(odd)} is not a letter" if odd else "it has several words"
    raise InvalidInstance(f"{quote(text)} is not a tower: {fault}; {DASH_ADVICE}", line)


def in_order(named: Iterable[tuple[str, str, int | None]]) -> list[str]:
    """The three towers, from each one's name, text and line."""
    towers: dict[str, str] = {}
    for name, text, line in named:
        if name not in TOWER_NAMES or name in towers:
            fault = "is given twice" if name in towers else "is not one of A, B and C"
            raise InvalidInstance(f"tower {name} {fault}", line)
        towers[name] = "-" if text.lower().strip(" ,;") == "empty" else checked_tower(text, line)
    for name in TOWER_NAMES:
        if name not in towers:
            raise InvalidInstance(f"tower {name} is missing; write {name}: - if it is empty")
    return [towers[name] for name in TOWER_NAMES]


def towers_on_line(text: str) -> list[str]:
    """The words of the one-line form, unchecked.

    >>> towers_on_line("krf, uict, ae"), towers_on_line("B: uict A: krf C: []")
    (['krf', 'uict', 'ae'], ['krf', 'uict', '-'])
    """
    if len(named := named_towers(text)) > 1:
        return in_order((name, letters, None) for name, letters in named)
    if len(lists := re.findall(r"\[([^\[\]]*+)\]", text)) == 3:
        return [checked_tower(letters) for letters in lists]
    return tokens(text.replace("/", " "))
