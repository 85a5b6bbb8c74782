"""Clock's solutions as programs print them: `2`, `Hour 2`, `forward`, `move backwards`."""

import re

from solver.marking.checked import NumberNotation
from solver.puzzles.clock.rules import Clock


class ClockNotation(NumberNotation[Clock]):
    move = re.compile(r"(?i)\b(?:(?:move|go|turn) )?(forward|backward)s?\b")
    verbs = ("forward", "backward", "back", "move", "turn")
    words = "hour|hand|clock|o'clock|shows|points"

    def meant(self, move: re.Match[str], state: int) -> list[str]:
        return [move[1].lower()]
