"""Water's solutions as programs print them: `5 0`, `Jugs: [5, 0]`, `fill(1)`, `pour A into B`."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import permutations, product
from string import ascii_lowercase

from solver.errors import IllegalMove, quote
from solver.marking.checked import NumberNotation
from solver.marking.notation import Row, States
from solver.marking.verdicts import Unclear
from solver.puzzles.water.rules import Levels, Water

_UNIT = r"l|litres?|liters?|gal(?:lons?)?"
_NAME = rf"[0-9]{{1,9}}(?:[ -]?(?:{_UNIT}))?|(?-i:[A-H])|[a-h](?! [a-z]{{5}}| jug| big)"
_JUG = rf"(?:the )?(?:(?:jug|bucket)[ _]?)?['\"]?({_NAME})\b['\"]?(?: (?:jug|bucket)\b(?! ?\w\b))?"


class WaterNotation(NumberNotation[Water]):
    move = re.compile(
        rf"(?i)\b(?:(fill|empty)(?: ?\( ?{_JUG} ?\)|[ _]{_JUG})"
        rf"|pour(?: ?\( ?{_JUG}[ ,]++{_JUG} ?\)"
        rf"| (?!\d++ ?(?:{_UNIT}) (?:in)?to jug)(?:water )?(?:from )?"
        rf"{_JUG} ?(?:,|->|\N{{RIGHTWARDS ARROW}}|to|into| ) ?{_JUG}))"
    )
    verbs = ("fill", "empty", "pour", "dump", "transfer")
    other_way = "with numbers as sizes, or with letters from the last jug"
    words = rf"jugs?|buckets?|levels?|{_UNIT}"

    def meant(self, move: re.Match[str], state: Levels) -> list[str]:
        jugs = product(*map(self._jugs_named, filter(None, move.groups()[1:])))
        return [f"{(move[1] or 'pour').lower()}({','.join(map(str, each))})" for each in jugs]

    def successors(self, state: Levels, rows: Sequence[Row]) -> States:
        """Only by the jugs that have changed, since there may be millions of moves."""
        pairs = zip(rows[0].cells, map(str, state), strict=True)
        jugs = [jug for jug, (now, before) in enumerate(pairs, 1) if now != before][:2]
        moves = [f"{action}({jug})" for action in ("fill", "empty") for jug in jugs]
        moves += [f"pour({source},{target})" for source, target in permutations(jugs, 2)]
        # Some jug is always empty or full, so there is always a move that changes nothing.
        return [state, *self.play(state, moves)]

    def _jugs_named(self, name: str) -> list[int]:
        """By its letter, its number or its size, which several may have."""
        sizes = self.puzzle.capacities
        if name.isalpha():
            number = ascii_lowercase.index(name.lower()) + 1
            number = len(sizes) + 1 - number if self.is_other_way else number
        elif name.isdigit() and not (self._names_by_size or self.is_other_way):
            number = int(name)
            if 0 in self._numbers:
                raise Unclear("the file names a jug 0, but jugs count from 1")
        else:
            size = int(re.split(r"\D", name)[0])
            if not (jugs := [jug for jug, each in enumerate(sizes, 1) if each == size]):
                raise Unclear(f"{quote(name)} is the size of no jug")
            return jugs
        if number > len(sizes):
            raise IllegalMove(f"{quote(name)} names a jug outside 1..{len(sizes)}")
        return [number]

    @cached_property
    def _numbers(self) -> set[int]:
        moves = self.move.finditer(self.clean(self.text))
        return {int(name) for move in moves for name in move.groups("")[1:] if name.isdigit()}

    @cached_property
    def _names_by_size(self) -> bool:
        """A file names all its jugs in one way, and by number if that fits as well."""
        sizes = self.puzzle.capacities
        return len(self._numbers & {*sizes}) > sum(0 < each <= len(sizes) for each in self._numbers)
