"""Water's solutions as programs print them: `5 0`, `Jugs: [5, 0]`, `fill(1)`, `pour 1 into 2`."""

import re
from itertools import permutations

from solver.marking.notation import States
from solver.marking.numbers import NumberNotation, numbers_in
from solver.marking.script import Script
from solver.puzzles.water.rules import Levels, Water

_JUG = r"(?:(?:jug|bucket) ?)?([0-9]{1,9})"


class WaterNotation(NumberNotation[Water]):
    move = re.compile(
        rf"(?i)\b(?:(fill|empty)(?: ?\( ?{_JUG} ?\)| {_JUG}\b)"
        rf"|pour(?: ?\( ?{_JUG}[ ,]++{_JUG} ?\)| (?:from )?{_JUG} ?(?:,|->|to|into| ) ?{_JUG}\b))"
    )
    verbs = ("fill", "empty", "pour", "dump", "transfer")
    words = "jugs?|buckets?|levels?|l|litres?|liters?|gallons?"

    def meant(self, move: re.Match[str], state: Levels) -> list[str]:
        return [f"{(move[1] or 'pour').lower()}({','.join(filter(None, move.groups()[1:]))})"]

    def successors(self, state: Levels, script: Script) -> States:
        """Only by the jugs that have changed, since there may be millions of moves."""
        shown = numbers_in(item.text) if (item := script.peek()) else []
        pairs = zip(shown, map(str, state), strict=False)
        jugs = [jug for jug, (now, before) in enumerate(pairs, 1) if now != before][:2]
        moves = [f"{action}({jug})" for action in ("fill", "empty") for jug in jugs]
        moves += [f"pour({source},{target})" for source, target in permutations(jugs, 2)]
        # Some jug is always empty or full, so there is always a move that changes nothing.
        return [state, *(self.puzzle.apply(state, move) for move in moves)]
