"""Tower of Fruitcake as programs print it: `move(A, B)`, `A -> B`, and towers in any dress.

The hard case is a blank line, which may be an empty tower or only `padding` between steps. A
program pads every step alike, so the padding that was seen before tells which blanks are towers.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate

from solver.errors import IllegalMove, InvalidInstance, quote
from solver.marking.checked import CheckedNotation
from solver.marking.looks import Cells
from solver.marking.notation import Row, States
from solver.marking.verdicts import Unclear
from solver.marking.wording import list_elements, record_fields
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

    height = 3
    _marks_empties = False
    _padding: int | None = None
    _bottom = 0
    """The last line of the state before."""

    def meant(self, move: re.Match[str], state: Towers) -> list[str]:
        *letter, source, target = filter(None, move.groups())
        if self._counts_from_zero:
            raise Unclear("the file names a tower 0, but towers count from 1")
        source, target = tower_name(source), tower_name(target)
        tops = {name: tower[-1:] for name, tower in zip(TOWER_NAMES, state, strict=True)}
        if letter and tops.get(source) != letter[0].lower():
            raise IllegalMove(f"{quote(letter[0])} is not on top of tower {source}")
        return [f"move({source},{target})"]

    def successors(self, state: Towers, rows: Sequence[Row]) -> States:
        """A move from an empty tower changes nothing."""
        return super().successors(state, rows) + ([] if all(state) else [state])

    def cells(self, text: str) -> Cells:
        """One tower, or all three."""
        if text.strip() in ("Fruitcake", "FRUITCAKE") and self.text.lstrip().startswith(text):
            return ()  # A title.
        tower = _tower(text)[1]
        return _towers(text) if tower is None else (tower,)

    def is_state(self, cells: Cells) -> bool:
        letters = "".join(cells)
        is_sized = len(cells) == 1 or (len(cells) == 3 and len(letters) >= self._most_letters)
        return is_sized and self._foreign(letters) <= (len(letters) > 1)

    def is_whole(self, cells: Cells) -> bool:
        return len(cells) == 3

    def extent(self, rows: Sequence[Row]) -> int:
        """A stray word may pass for one tower, but a state has about all the letters."""
        if self.is_whole(rows[0].cells):
            return 1
        is_three = len(rows) == 3 and rows[2].line == rows[0].line + 2
        for count, letters in enumerate(accumulate("".join(row.cells) for row in rows), 1):
            if len(letters) >= self._most_letters and self._foreign(letters) <= 1:
                return 3 if is_three else 0 if self._marks_empties else count
        return 0

    def shown(self, rows: Sequence[Row], options: States) -> tuple[States, int]:
        if self.is_whole(rows[0].cells):
            return [state for state in options if state == rows[0].cells], 1
        names = [_tower(row.text)[0] or name for row, name in zip(rows, TOWER_NAMES, strict=False)]
        towers = tuple(row.cells[0] for row in rows)
        if towers in options and "".join(names) == TOWER_NAMES:
            return [towers], 3
        fitting = [] if self._marks_empties else [s for s in options if self._top(rows, s)]
        state = min(fitting, key=lambda state: self._top(rows, state), default=())
        return [state] * bool(state), sum(map(bool, state))

    def note_habits(self, rows: Sequence[Row], state: Towers) -> None:
        top = rows[0].line if len(rows) == 3 else self._top(rows, state)
        self._marks_empties |= len(rows) == 3 and not all(state)
        if top and self._bottom:  # What stands above the first state says nothing of the others.
            self._padding = self._blanks_above(top)
        self._bottom = max(top + 2, rows[-1].line) if top else 0

    def _top(self, rows: Sequence[Row], state: Towers) -> int:
        """The line where the state starts, if blank lines are its empty towers, or else 0."""
        places = [place for place, tower in enumerate(state) if tower]
        rows, top = rows[: len(places)], rows[0].line - places[0]
        wanted = [(top + place, ("", state[place])) for place in places]
        if [(row.line, _tower(row.text)) for row in rows] != wanted or not self._fits(rows, top):
            return 0
        # Odd padding is forgiven only if the usual padding would give no state at all.
        usual = top if self._padding is None else top - self._blanks_above(top) + self._padding
        return top if usual == top or not self._fits(rows, usual) else 0

    def _fits(self, rows: Sequence[Row], top: int) -> bool:
        filled = {line for line in range(top, top + 3) if line in self._filled}
        return top > self._bottom and filled == {row.line for row in rows}

    def _blanks_above(self, top: int) -> int:
        above = range(top - 1, self._bottom, -1)
        return next((count for count, line in enumerate(above) if line in self._filled), len(above))

    @cached_property
    def _filled(self) -> set[int]:
        return {number for number, line in enumerate(self.text.split("\n"), 1) if line.strip()}

    @cached_property
    def _counts_from_zero(self) -> bool:
        return any("0" in move.groups() for move in self.move.finditer(self.text))

    @property
    def _most_letters(self) -> int:
        return len(self.puzzle.word) - 1

    def _foreign(self, letters: str) -> int:
        return (Counter(letters) - Counter(self.puzzle.word)).total()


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
