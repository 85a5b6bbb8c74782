"""The 3 x 3 x 3 cube, in the fewest face turns. An instance is the scramble to undo.

    cube F2 R U2 D'        D U2 R' F2

`R` turns the right face clockwise, `R2` twice and `R'` back. A state is the 48 `stickers` that can
move, each named by the cell that it has in the solved cube.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Self

from solver import CellPuzzle, InvalidInstance, Parts, Rule
from solver.scenes import Gesture, GridScene

Vector = tuple[int, ...]
Stickers = tuple[int, ...]

FACES = {
    "U": (0, 1, 0),
    "D": (0, -1, 0),
    "F": (0, 0, 1),
    "B": (0, 0, -1),
    "L": (-1, 0, 0),
    "R": (1, 0, 0),
}
COLOURS = "white", "gold", "limegreen", "royalblue", "darkorange", "crimson"
NET = {
    "U": (1, 4, "FR"),
    "L": (4, 1, "DF"),
    "F": (4, 4, "DR"),
    "R": (4, 7, "DB"),
    "B": (4, 10, "DL"),
    "D": (7, 4, "BR"),
}
"""For each face, the row and column of its centre, and the faces below it and to its right."""


def dot(a: Vector, b: Vector) -> int:
    return sum(x * y for x, y in zip(a, b, strict=True))


CELLS: list[tuple[Vector, Vector]] = [
    (piece, face)
    for face in FACES.values()
    for piece in product((-1, 0, 1), repeat=3)
    if dot(piece, face) == 1 and piece != face
]
"""Each is where its piece is, and the way that it faces."""
SOLVED = tuple(range(len(CELLS)))


class Net(GridScene["Cube"]):
    """The cube unfolded, with each sticker named for the face to which it belongs."""

    controls = "Click a face's centre, and choose its turn."
    colours = dict(zip(FACES, COLOURS, strict=True))  # noqa: RUF012

    def squares(self, state: Stickers) -> list[list[str | None]]:
        rows: list[list[str | None]] = [[None] * 12 for _ in range(9)]
        for cell, (piece, _) in enumerate(CELLS):
            y, x, sides = NET[face := "UDFBLR"[cell // 8]]
            down, right = (dot(piece, FACES[side]) for side in sides)
            rows[y][x], rows[y + down][x + right] = face, "UDFBLR"[state[cell] // 8]
        return rows

    def goal(self) -> str:
        return "Goal: one colour on each face"

    def gestures(self, before: Stickers, move: str, after: Stickers) -> list[Gesture]:
        y, x, _ = NET[move[0]]
        return [Gesture([move], tap=f"row {y + 1} column {x + 1}")]


@dataclass
class Cube(CellPuzzle[Stickers]):
    scramble: list[str]

    name = "cube"
    optional_parts = Parts(scene=Net)

    @classmethod
    def parse(cls, words: Sequence[str], options: Mapping[str, str]) -> Self:
        scramble = [word.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'") for word in words]
        if not scramble or set(scramble) - turns().keys():
            raise InvalidInstance("a scramble is turns of U, D, F, B, L and R, as in F2 R U'")
        return cls(scramble)

    def arguments(self) -> str:
        return " ".join(self.scramble)

    def start(self) -> Stickers:
        stickers = SOLVED
        for move in self.scramble:
            stickers = tuple(stickers[turns()[move].get(cell, cell)] for cell in SOLVED)
        return stickers

    def rules(self) -> list[Rule]:
        return [Rule(move, copies=copies) for move, copies in turns().items()]

    def goals(self) -> list[Stickers]:
        return [SOLVED]

    def format_state(self, state: Stickers) -> str:
        """Face by face, the face to which each sticker belongs."""
        colours = "".join("UDFBLR"[sticker // 8] for sticker in state)
        return " ".join(colours[first : first + 8] for first in SOLVED[::8])


@cache
def turns() -> dict[str, dict[int, int]]:
    """For each move, from each cell that it fills to the cell that its sticker comes from."""
    found = {}
    for name, axis in FACES.items():
        sources = [cell for cell in SOLVED if dot(CELLS[cell][0], axis) == 1]
        places = [CELLS[cell] for cell in sources]
        for move in name, f"{name}2", f"{name}'":
            places = [(turned(piece, axis), turned(face, axis)) for piece, face in places]
            found[move] = dict(zip(map(CELLS.index, places), sources, strict=True))
    return found


def turned(vector: Vector, axis: Vector) -> Vector:
    """A quarter turn clockwise, as seen from the end of the axis."""
    across = [vector[i - 2] * axis[i - 1] - vector[i - 1] * axis[i - 2] for i in range(3)]
    return tuple(dot(vector, axis) * axis[i] + across[i] for i in range(3))
