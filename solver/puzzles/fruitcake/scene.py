"""Fruitcake as three piles of lettered slices."""

from typing import Any

from solver.puzzles.fruitcake.rules import Fruitcake, Towers
from solver.scenes import Scene


class FruitcakeScene(Scene[Fruitcake]):
    picture = "towers"

    def backdrop(self) -> dict[str, Any]:
        return {"word": list(self.puzzle.word), "tower": self.puzzle.tower}

    def frame(self, state: Towers, move: str | None) -> list[list[str]]:
        return [list(tower) for tower in state]
