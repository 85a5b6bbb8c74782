"""Moves that are `U`, `D`, `L` and `R`, as programs print them: `DLUR`, `['Down', 'Right']`."""

import re
from typing import Any

from solver.marking.notation import Notation
from solver.puzzle import Kind

_OPPOSITE = str.maketrans("udlr", "durl")


class Directions(Notation[Kind]):
    """For a puzzle whose moves are those letters or the words, in any letter case."""

    move = re.compile(
        r"(?i)\b(?:(?:move|go|slide|push) (?:the )?(?:(?:gap|blank) )?)?"
        r"(up|down|left|right|[udlr](?!\. (?-i:[A-Z][a-z])))\b(?!['-]\w)"
    )
    verbs = ("move", "down", "left", "right", "slide", "push")
    other_way = "each as its opposite"

    def clean(self, text: str) -> str:
        """Letters are run together only where the line has no other words, but for a label."""
        label, colon, moves = super().clean(text).replace(" = ", ": ").rpartition(":")
        if re.fullmatch(r"(?i)[\W\dudlr]*+(?:moves\)|steps\))?", moves):
            moves = re.sub(r"(?i)\b[udlr]++\b", lambda run: " ".join(run[0]), self.unpack(moves))
        return label + colon + moves

    def unpack(self, moves: str) -> str:
        """The letters, with any shorthand of the puzzle's own written out."""
        return moves

    def meant(self, move: re.Match[str], state: Any) -> list[str]:
        letter = move[1][0].lower()
        letter = letter.translate(_OPPOSITE) if self.is_other_way else letter
        return [name for name, _ in self.puzzle.moves(state) if name[0].lower() == letter]
