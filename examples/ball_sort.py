"""Ball Sort: move balls between tubes, until each tube is empty or full of one colour.

    ballsort abab baba - -

A tube is its balls from the bottom up, a letter each, or `-` if it is empty. It holds four.
`1to3` moves the top ball of the first tube to the third.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from random import Random
from typing import Any, Self

from solver import CellPuzzle, InvalidInstance, Parts, Rule
from solver.scenes import Gesture, Picture, Piece, Scene, Spot, box, palette, text

Tubes = tuple[str, ...]
DEPTH = 4
ABREAST = 7


def drop(source: str, target: str) -> tuple[str, str] | None:
    """Move the top ball onto an empty tube, or onto its own colour."""
    if source and len(target) < DEPTH and target[-1:] in ("", source[-1]):
        return source[:-1], target + source[-1]
    return None


def is_done(tube: str) -> bool:
    return tube == tube[:1] * DEPTH


class Rack(Scene["BallSort"]):
    controls = "Drag a top ball to another tube, or click one tube and then the other."

    def picture(self, state: Tubes) -> Picture:
        colours, ground, spots, pieces = palette("".join(state)), [], [], []
        for number, tube in enumerate(state):
            name, top = f"tube {number + 1}", number // ABREAST * (DEPTH + 1)
            left, piece = number % ABREAST * 1.3, f"The {tube[-1:]} in {name}" if tube else ""
            spots.append(Spot(name, (left, top, 1.3, DEPTH + 1), " ".join(tube) or "empty", piece))
            ground.append(box("floor", (left + 0.1, top + 0.1, 1.1, DEPTH + 0.2), corner=0.5))
            ground.append(text("faint", str(number + 1), left + 0.65, top + DEPTH + 0.65, 0.4))
            for height, ball in enumerate(tube, 1):
                where = f"translate({left + 0.65}px, {top + DEPTH + 0.75 - height}px)"
                disc = box("body", (-0.45, -0.45, 0.9, 0.9), corner=0.45)
                shapes, grip = (
                    [disc, text("label", ball, 0, 0, 0.5)],
                    [name] * (height == len(tube)),
                )
                pieces.append(Piece(ball, where, shapes, grip, colours[ball]))
        view = 0, 0, min(len(state), ABREAST) * 1.3, top + DEPTH + 1
        return Picture(view, ground, [spots], pieces)

    def gestures(self, before: Tubes, move: str, after: Tubes) -> list[Gesture]:
        source, target = move.split("to")
        return [Gesture([move], f"tube {source}", f"tube {target}")]


@dataclass
class BallSort(CellPuzzle[Tubes]):
    tubes: Tubes

    name = "ballsort"
    optional_parts = Parts(scene=Rack)

    @classmethod
    def parse(cls, words: Sequence[str], options: Mapping[str, str]) -> Self:
        if not words or not all(w == "-" or (w.isalpha() and len(w) <= DEPTH) for w in words):
            raise InvalidInstance(f"a tube is up to {DEPTH} letters or -, as in abab baba - -")
        return cls(tuple(word.strip("-") for word in words))

    @classmethod
    def random(cls, rng: Random, options: Mapping[str, str]) -> Self:
        balls = "".join(rng.sample("abcde" * DEPTH, 5 * DEPTH))
        return cls((*(balls[at : at + DEPTH] for at in range(0, len(balls), DEPTH)), "", ""))

    def arguments(self) -> str:
        return self.format_state(self.tubes)

    def format_state(self, state: Tubes) -> str:
        return " ".join(tube or "-" for tube in state)

    def start(self) -> Tubes:
        return self.tubes

    def rules(self) -> Iterator[Rule]:
        for a, b in permutations(range(len(self.tubes)), 2):
            yield Rule(f"{a + 1}to{b + 1}", changes={(a, b): drop})

    def goal_patterns(self) -> list[dict[Any, Any]]:
        return [{(cell,): is_done for cell in range(len(self.tubes))}]
