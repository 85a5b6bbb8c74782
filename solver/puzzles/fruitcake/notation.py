"""Tower of Fruitcake as programs print it: `move(A, B)`, `A -> B`, and towers in any dress.

The hard case is a blank line, which may be an empty tower or only `padding` between steps. A
program pads every step alike, so the padding that was seen before tells which blanks are towers.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import takewhile
from typing import Any

from solver.errors import IllegalMove, InvalidInstance, quote
from solver.marking.containers import list_elements, record_fields
from solver.marking.notation import CheckedNotation, States
from solver.marking.script import Item, Script
from solver.marking.verdicts import Fault, Verdict
from solver.puzzles.fruitcake.rules import TOWER_NAMES, Fruitcake, Towers
from solver.puzzles.fruitcake.towers import letters_of, named_towers, tower_name, towers_on_line

_NAME = r"(?:(?:tower|peg|stack) )?['\"]?(\w)['\"]?"
_PIECE = r"(?:(?:the )?(?:top )?(?:dis[ck]|letter|piece|slice|block) )?"
_EMPTY = ("-", "_", ".", "*", "|", "[]", "()", "empty", "(empty)", "<empty>")


class FruitcakeNotation(CheckedNotation[Fruitcake]):
    proves_solvable = True
    verbs = ("move", "take", "put")
    move = re.compile(
        rf"(?i)\b(?:move ?\( ?{_NAME}[ ,]++{_NAME} ?\)"
        rf"|moved? (?:{_PIECE}(?:['\"]?(?P<letter>\w)['\"]? )?from )?"
        rf"{_NAME} ?(?:,|->|to| ) ?{_NAME}(?!\w)"
        r"|(?-i:([A-Z])) ?(?:->|\N{RIGHTWARDS ARROW}| to ) ?(?-i:([A-Z]))\b)"
        r"|(?-i:(?<!\w)\(['\"]?([ABC1-3])['\"]?, ?['\"]?([ABC1-3])['\"]?\))"
    )

    def __init__(self, puzzle: Fruitcake, answer: Sequence[str] = ()) -> None:
        super().__init__(puzzle, answer)
        self._letters = Counter(puzzle.word)
        self._marks_empties = False
        self._padding: int | None = None
        self._last_line = self._blanks_owed = 0

    def meant(self, move: re.Match[str], state: Towers) -> list[str]:
        *letter, source, target = filter(None, move.groups())
        if "0" in (source, target):
            raise IllegalMove(f"{quote(move[0])} names tower 0, but towers count from 1")
        source, target = tower_name(source), tower_name(target)
        tops = {name: tower[-1:] for name, tower in zip(TOWER_NAMES, state, strict=True)}
        if letter and tops.get(source) != letter[0].lower():
            raise IllegalMove(f"{quote(letter[0])} is not on top of tower {source}")
        return [f"move({source},{target})"]

    def successors(self, state: Towers, script: Script) -> States:
        """A move from an empty tower changes nothing."""
        return super().successors(state, script) + ([] if all(state) else [state])

    def resembles_state(self, text: str) -> bool:
        word = text.strip()
        if word == "FRUITCAKE" or (word.isalpha() and word.istitle() and len(word) > 1):
            return False  # A title, unless it proves to be the tower that is expected.
        if self.is_move(text):
            return False
        name, tower = _tower(text)
        if tower is None:
            towers = _towers(text)
            letters = "".join(towers)
            enough = len(letters) >= len(self.puzzle.word) - 1
            return len(towers) == 3 and enough and self._foreign(letters) <= 1
        return bool(name) or self._foreign(tower) <= (len(tower) > 1 and text.islower())

    def begins_state(self, script: Script) -> bool:
        """A stray word may pass for one tower, but a state has about all the letters."""
        texts = [item.text for item in script.window(3)]
        if not super().begins_state(script):
            return False
        rows = [_tower(text)[1] or "" for text in takewhile(self.resembles_state, texts)]
        return _tower(texts[0])[1] is None or len("".join(rows)) >= len(self.puzzle.word) - 1

    def is_only_a_row(self, text: str) -> bool:
        return len(_towers(text)) != 3

    def shows_line(self, text: str, state: Any) -> bool:
        return bool(_towers(text) == state)

    def rows(self, state: Any) -> list[str]:
        return [tower or "-" for tower in state]

    def shows_row(self, item: Item, row: str, index: int) -> bool:
        name, tower = _tower(item.text)
        return tower == row.strip("-") and name in ("", TOWER_NAMES[index])

    def take_drawing(self, script: Script, options: States, expected: str | None) -> States:
        items = script.window(3)
        try:
            shown: list[Any] = super().take_drawing(script, options, expected)
        except Fault as fault:
            if not items or self._marks_empties:
                raise
            return self._take_with_blanks(script, options, expected, fault)
        self._marks_empties |= not all(shown[0])
        self._remember(self._blanks_above(items[0]), items[2].line, blanks_owed=0)
        return shown

    def _take_with_blanks(
        self, script: Script, options: list[Any], expected: str | None, fault: Fault
    ) -> States:
        window = script.window(3)
        first, readings, misplaced = window[0], [], False
        for towers in options:
            places = [place for place, tower in enumerate(towers) if tower]
            items = window[: len(places)]
            if len(items) == len(places) < 3 and _shows_towers(items, towers, places):
                misplaced = any(item.blanks for item in window) or len(window) < 3
                padding = self._blanks_above(first) - places[0]
                if self._blanks_fit(script, items, places, padding):
                    readings.append((padding, towers, items[-1].line, places))
        if not readings and misplaced:
            expected = expected or f"the state {self.quoted(options[0])}"
            cause = f"expected {expected}, but the blank lines put the empty towers elsewhere"
            raise Fault(Verdict.ILLEGAL, first.line, cause)
        if not readings:
            raise fault
        padding, towers, last_line, places = min(readings)
        script.drop(len(places))
        self._remember(padding, last_line, blanks_owed=2 - places[-1])
        return [towers]

    def _blanks_fit(
        self, script: Script, items: list[Item], places: list[int], padding: int
    ) -> bool:
        if padding < 0 or (len(items) == 2 and items[1].blanks != places[1] - places[0] - 1):
            return False
        following, empties_below = script.peek(len(items)), 2 - places[-1]
        usual = self._padding
        if (following.blanks if following else script.last_blanks) < empties_below:
            # Blank lines at the very end are often trimmed.
            return not following and padding == (usual or 0)
        if usual is None or usual == padding:
            return True
        # Odd padding is forgiven only if the usual padding would give no state at all.
        return not -places[0] <= padding - usual <= empties_below

    def _blanks_above(self, item: Item) -> int:
        """Apart from those that were the empty towers of the state before."""
        adjoins = item.line - item.blanks - 1 == self._last_line
        return item.blanks - self._blanks_owed * adjoins

    def _remember(self, padding: int, last_line: int, blanks_owed: int) -> None:
        if self._last_line:  # What stands above the first state says nothing about the others.
            self._padding = padding
        self._last_line, self._blanks_owed = last_line, blanks_owed

    def _foreign(self, letters: str) -> int:
        return (Counter(letters) - self._letters).total()


def _shows_towers(items: list[Item], towers: Towers, places: list[int]) -> bool:
    return [_tower(item.text) for item in items] == [("", towers[place]) for place in places]


@lru_cache(maxsize=1024)
def _tower(text: str) -> tuple[str, str | None]:
    """The name that a line gives its tower, if any, and the letters. None if it is no tower."""
    if len(named := named_towers(text := text.strip())) == 1:
        ((name, rest),) = named
        letters = "" if rest.lower() in _EMPTY else letters_of(rest)
        return (name, letters) if name in TOWER_NAMES else ("", None)
    if text.lower() in _EMPTY:
        return "", ""
    is_nested = text.count("(") + text.count("[") > 1
    return "", None if is_nested or _is_listed_state(text) else letters_of(text) or None


def _is_listed_state(text: str) -> bool:
    """Whether this lists three towers, and not three letters of one."""
    elements = list_elements(text)
    return len(elements) == 3 and any(len(element) != 1 for element in elements)


@lru_cache(maxsize=1024)
def _towers(text: str) -> Towers:
    """The towers of a state on one line."""
    text = record_fields(text) or text
    words = text.split("|") if text.count("|") == 2 else []
    if _is_listed_state(text) and not re.search("[:=]", text):
        words = [_tower(element)[1] or element.strip("()[] ") for element in list_elements(text)]
    with suppress(InvalidInstance):
        words = words or towers_on_line(re.sub("''|\"\"", "-", text))
    towers = tuple("".join(word.lower().split()).strip("-") for word in words)
    return towers if "".join(towers).isalpha() else ()
