"""Tower of Fruitcake as people write it: a tower a line, as `krf`, `k r f` or `Tower A: krf`."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from solver.errors import InvalidInstance, quote
from solver.puzzles.fruitcake.rules import TOWER_NAMES, wrong_letters
from solver.reading.page import Page, has_word, is_rule, stray, tokens
from solver.reading.text import Line, all_lines

_ASIDE = r"\s?(?:\([a-z ]{9,30}\))?\s?"
_NOUN = r"(?:tower|peg|stack)(?!s)"
_LABEL = rf"(?i)(?<!\w)(?:{_NOUN} ?([a-z]|\d)\b{_ASIDE}[:=)]?|([a-z]|\d){_ASIDE}[:=])"
_BULLET = r"(?i)([abc123])(?:[).\s,;]|$)"
_DASH_ADVICE = "write three lines, with - for an empty tower"


def read_line(text: str) -> list[str]:
    """The towers of one line.

    >>> read_line("krf, uict, ae"), read_line("B: uict A: krf C: ae")
    (['krf', 'uict', 'ae'], ['krf', 'uict', 'ae'])
    """
    if len(labelled := _labelled_in(Line(0, text))) > 1:
        return _by_label(labelled)
    if len(lists := re.findall(r"\[([^\[\]]*+)\]", text)) == 3:
        return [_tower(letters) or letters for letters in lists]
    return tokens(text.replace("/", " "))


def read_page(page: Page, word: str) -> list[str]:
    """The three towers, with `-` for an empty one."""
    if labelled := _labelled(page, word):
        _check_captions(page, [line for _, line in labelled], word)
        return _by_label(labelled)
    lines = page.lines
    if len(lines) > 3:
        lines = _only_fit(page, word)
        _check_captions(page, lines, word)
    towers = [_checked_tower(line) for line in lines]
    if _misfit(lines, word) and not (_misfit(lines[1:], word) and _misfit(lines[:-1], word)):
        # Perhaps a title has taken the place of an empty tower.
        letters = "".join(towers).replace("-", "").lower()
        raise InvalidInstance(f"{wrong_letters(letters, word)}; {_DASH_ADVICE}")
    return towers if len(towers) == 3 else _with_empty_towers(page, towers)


def are_plain(page: Page, word: str) -> bool:
    """Whether the page holds towers beyond doubt: labelled, or with just the right letters."""
    return bool(_labelled(page, word) or _fits(page.lines, word))


def are_likely(page: Page, word: str) -> bool:
    """Whether lines shaped like towers hold most of the right letters."""
    letters = "".join(_tower(line.text) or "" for line in page.lines).lower()
    return (Counter(letters) & Counter(word)).total() * 3 >= len(word) * 2


def could_be(page: Page, word: str) -> bool:
    """Whether each line is shaped like a tower, or all together have about the right letters."""
    return all(_tower(line.text) for line in page.lines) or _misfit(page.lines, word) <= 2


def first_line(page: Page, word: str) -> int:
    """Where the towers start, for a message about all three."""
    lines = [line for _, line in _labelled(page, word)] or _nearest_fit(page.lines, word)
    return lines[0].number


def tower_name(label: re.Match[str]) -> str:
    return "".join(label.groups("")).upper().translate(str.maketrans("123", TOWER_NAMES))


def _tower(text: str) -> str | None:
    """The letters, or `-`, if the text is one word or single letters."""
    parts = tokens(text.replace("(empty)", ""))
    letters = "".join(parts)
    if not letters.strip("-"):
        return "-"
    return letters if letters.isalpha() and len(parts) in (1, len(letters)) else None


def _checked_tower(line: Line) -> str:
    if tower := _tower(line.text):
        return tower
    if "=" in line.text or ":" in line.text:
        raise stray(line, "a tower")
    odd = next((mark for mark in "".join(tokens(line.text)) if not mark.isalpha()), None)
    fault = f"{quote(odd)} is not a letter" if odd else "it has several words"
    raise InvalidInstance(
        f"{quote(line.text)} is not a tower: {fault}; {_DASH_ADVICE}", line.number
    )


def _misfit(lines: Sequence[Line], word: str) -> int:
    """How many letters these lines lack or have to spare."""
    have = Counter("".join(mark for line in lines for mark in line.text.lower() if mark.isalpha()))
    need = Counter(word)
    return (have - need).total() + (need - have).total()


def _triples(lines: Sequence[Line]) -> list[Sequence[Line]]:
    return [lines[start : start + 3] for start in range(max(len(lines) - 2, 1))]


def _fits(lines: Sequence[Line], word: str) -> list[Sequence[Line]]:
    """Each three lines in a row that are towers with just the right letters."""
    goal = sorted(word)
    towers = {line: (_tower(line.text) or "?").strip("-").lower() for line in lines}
    return [
        three
        for three in _triples(lines)
        if sorted("".join(map(towers.__getitem__, three))) == goal
    ]


def _nearest_fit(lines: Sequence[Line], word: str) -> Sequence[Line]:
    return min(_triples(lines[:100]), key=lambda three: _misfit(three, word))


def _only_fit(page: Page, word: str) -> Sequence[Line]:
    """The three lines that are the towers, when there are more. The letters decide."""
    lines = [line for line in page.lines if not _is_filler(line.text)]
    fits = _fits(lines, word) if len(lines) >= 3 else []
    if len(fits) == 1:
        return fits[0]
    towers = [line for line in lines if _tower(line.text)]
    nearest = _nearest_fit(lines, word) if len(lines) >= 3 else []
    if (
        not fits
        and nearest
        and (len(towers) <= 3 or _misfit(nearest, word) < _misfit(towers, word))
    ):
        return nearest
    extra = (towers if len(towers) > 3 else page.lines)[3]
    raise InvalidInstance(
        f"more than three lines could be towers; {_DASH_ADVICE}, and start any other with #",
        extra.number,
    )


def _is_filler(text: str) -> bool:
    return is_rule(text) or not text.strip(",; ")


def _check_captions(page: Page, towers: Sequence[Line], word: str) -> None:
    taken = {line.number for line in towers}
    for line in page.lines:
        if line.number in taken or _is_filler(line.text):
            continue
        letters = line.text.lower()
        spare = letters.isalpha() and letters != "fruitcake" and set(letters) <= set(word)
        short = letters.isalpha() and letters.isascii() and len(letters) < 3
        if spare or short or (_tower(letters) and not has_word(letters)):
            raise InvalidInstance(
                f"{quote(line.text)} would be a fourth tower; {_DASH_ADVICE}, "
                "and start any other with #",
                line.number,
            )
        if line.number not in page.prose and not letters.isdigit():
            raise stray(line, "a tower")


def _with_empty_towers(page: Page, towers: list[str]) -> list[str]:
    lines, last = page.lines, page.lines[-1].number
    blanks = (number for number, text in islice(all_lines(page.file), last) if not text.strip())
    above = list(islice(blanks, 3))
    places = sorted([*above, *(line.number for line in lines)])
    if len(places) > 3:
        raise InvalidInstance(f"it is unclear which towers are empty; {_DASH_ADVICE}", last)
    found = {line.number: tower for line, tower in zip(lines, towers, strict=True)}
    return [found.get(place, "-") for place in places] + ["-"] * (3 - len(places))


def _labelled(page: Page, word: str) -> list[tuple[str, Line]]:
    """Each label and its tower. One label alone may be a title, as in `A: warm-up`."""
    labelled = [pair for line in page.lines for pair in _labelled_in(line)]
    if len({label for label, _ in labelled} & set(TOWER_NAMES)) >= min(2, len(page.lines)):
        return labelled
    # In `A krf` the label may be a letter of the tower, so all the letters must bear it out.
    bullets = [
        (tower_name(bullet), Line(number, text[bullet.end() :].strip()))
        for number, text in page.lines
        if (bullet := re.match(_BULLET, text))
    ]
    is_listed = "".join(name for name, _ in bullets) == TOWER_NAMES
    return bullets if is_listed and not _misfit([line for _, line in bullets], word) else []


def _labelled_in(line: Line) -> list[tuple[str, Line]]:
    if not re.match(_LABEL, line.text):
        return []
    marks = list(re.finditer(_LABEL, line.text))
    ends = [mark.start() for mark in marks[1:]] + [len(line.text)]
    return [
        (tower_name(mark), Line(line.number, line.text[mark.end() : end].strip()))
        for mark, end in zip(marks, ends, strict=True)
    ]


def _by_label(labelled: Sequence[tuple[str, Line]]) -> list[str]:
    towers: dict[str, str] = {}
    for name, line in labelled:
        if name not in TOWER_NAMES or name in towers:
            fault = "is given twice" if name in towers else "is not one of A, B and C"
            raise InvalidInstance(f"tower {name} {fault}", line.number)
        towers[name] = "-" if line.text.lower() == "empty" else _checked_tower(line)
    for name in TOWER_NAMES:
        if name not in towers:
            raise InvalidInstance(f"tower {name} is missing; write {name}: - if it is empty")
    return [towers[name] for name in TOWER_NAMES]
