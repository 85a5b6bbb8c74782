"""Fruitcake as three piles of lettered slices."""

from collections.abc import Iterator

from solver.puzzles.fruitcake.rules import MOVES, TOWER_NAMES, Fruitcake, Towers
from solver.scenes import Gesture, Picture, Piece, Scene, Spot, box, text

_SPOTS = [f"tower {name}" for name in TOWER_NAMES]


class FruitcakeScene(Scene[Fruitcake]):
    controls = "Drag a top letter to another tower, or click one tower and then the other."

    def rules(self) -> str:
        return "Move one top letter at a time, until the goal's tower spells its word upwards."

    def picture(self, state: Towers) -> Picture:
        word, goal = self.puzzle.word, self.puzzle.tower
        base = len(word) + 0.6
        width = max(3.0, base / 2.4)
        ground, spots = [], []
        for number, (name, letters) in enumerate(zip(TOWER_NAMES, state, strict=True)):
            left, is_goal = number * width, goal in (name, "any")
            ground += [
                box("floor", (left + width / 2 - 0.1, 0.3, 0.2, base - 0.3)),
                box(
                    "gold" if is_goal else "wall", (left + 0.15, base, width - 0.3, 0.2), corner=0.1
                ),
                text("", name, left + width / 2, base + 0.7, 0.6),
            ]
            piece = f"The {letters[-1]} on tower {name}" if letters else ""
            holds = " ".join(letters) or "empty"
            spots.append(Spot(_SPOTS[number], (left, 0, width, base + 1.2), holds, piece))
        caption = f"Goal: {word}, up {'any tower' if goal == 'any' else f'tower {goal}'}"
        slices = list(self._slices(state, width, base))
        return Picture((0, 0, 3 * width, base + 1.2), ground, [spots], slices, caption)

    def _slices(self, state: Towers, width: float, base: float) -> Iterator[Piece]:
        """They grow paler towards the end of the word."""
        body = box("body", (-0.39 * width, -0.97, 0.78 * width, 0.94), corner=0.26)
        for tower, letters in enumerate(state):
            for height, letter in enumerate(letters):
                depth = self.puzzle.word.index(letter) / len(self.puzzle.word)
                yield Piece(
                    letter,
                    f"translate({(tower + 0.5) * width}px, {base - height}px)",
                    [body, text("label", letter, 0, -0.52, 0.68)],
                    [_SPOTS[tower]] if height == len(letters) - 1 else [],
                    f"hsl({8 + 48 * depth} 78% {66 + 12 * depth}%)",
                )

    def gestures(self, before: Towers, move: str, after: Towers) -> list[Gesture]:
        return [Gesture([move], *(_SPOTS[tower] for tower in MOVES[move]))]
