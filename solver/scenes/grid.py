"""A state as rows of labelled squares. Its pieces and gestures are worked out from play."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import islice, product
from typing import Any, ClassVar

from solver.cell_puzzle import CellPuzzle
from solver.puzzle import Kind
from solver.rules.rule import choices
from solver.scenes.pictures import (
    RED,
    Box,
    Picture,
    Piece,
    Shape,
    Spot,
    box,
    palette,
    rulers,
    shape,
    text,
)
from solver.scenes.scene import Gesture, Scene
from solver.scenes.squares import (
    Habits,
    Labels,
    Place,
    changed,
    joined_to,
    middles,
    outline,
    places_of,
    slides,
)

_GAP = 0.08
"""Between a piece and the edge of its square."""
_UNLETTERED = ("o", "@", "$", "#")
"""Labels that are only drawings of their pieces."""
_ARROW = "M-.35-.1H0v-.2L.35 0 0 .3V.1h-.35z"


class GridScene(Scene[Kind]):
    empty: ClassVar[Collection[str]] = (".", " ", "")
    """The labels of the squares that hold nothing."""
    walls: ClassVar[Collection[str]] = ("#", "x")
    """Unless play shows that they change."""
    discs: ClassVar[Collection[str]] = ("o", "@")
    """The labels of round pieces."""
    colours: ClassVar[Mapping[str, str]] = {}
    """CSS colours by label. Any other label is given one of its own."""

    dragging = "flick"
    controls = "Drag a piece, or click it and then its target. Each legal move is also a button."

    def squares(self, state: Any) -> Sequence[Sequence[str | None]]:
        """A `CellPuzzle`'s board, or else each character of `draw_state`. None is no square."""
        if isinstance(self.puzzle, CellPuzzle) and (board := self.puzzle.board_of(state)):
            return board
        return self.puzzle.draw_state(state).split("\n")

    def marks(self) -> Labels:
        """By row and column, the label that belongs there. Off the board, that is its exit.

        By default, what a lone goal pattern asks for, unless that would mark most of the board.
        """
        puzzle = self.puzzle
        if not (isinstance(puzzle, CellPuzzle) and (places := puzzle.board_places())):
            return {}
        patterns = list(islice(puzzle.goal_patterns(), 2))
        wanted = patterns[0] if len(patterns) == 1 else {}
        marks = {
            place: label
            for cell, place in enumerate(places)
            if len(values := choices(wanted.get(cell, []))) == 1
            and (label := str(puzzle.cell_label(*values))) not in self.empty
        }
        return marks if 2 * len(marks) <= len(places) else {}

    def goal(self) -> str:
        return "" if self._marks else super().goal()

    def picture(self, state: Any) -> Picture:
        squares, labels = self._squares(state), self._labels(state)
        walls = {place for place, label in labels.items() if label in self._walls}
        rows, columns = zip(*squares or [(0, 0)], *self._marks, strict=True)
        top, left = min(rows), min(columns)
        ground = [
            box("floor", *((x, y, 1, 1) for y, x in squares if (y, x) not in walls)),
            *(self._wall(label, labels) for label in self._walls),
            *(self._mark(place, place in squares) for place in self._marks),
        ]
        spots: dict[int, list[Spot]] = {}
        for place in squares:
            spots.setdefault(place[0], []).append(self._spot(place, labels.get(place)))
        pieces = self._pieces({place: labels[place] for place in labels if place not in walls})
        view: Box = left, top, max(columns) - left + 1, max(rows) - top + 1
        if self._ranks:
            view, names = rulers(self._ranks, max(columns) + 1)
            ground += names
        return Picture(view, ground, list(spots.values()), list(pieces), self.goal())

    def gestures(self, before: Any, move: str, after: Any) -> list[Gesture]:
        old, new = self._labels(before), self._labels(after)
        name = partial(_name, self._ranks)
        ways = slides(old, new, self._large) if self._habits.carries else []
        gestures = [Gesture([move], name(source), name(target)) for source, target in ways]
        if len(ways) == 1 and len(self._squares(before)) - 1 == len(old) == len(new):
            gestures[0].tap = gestures[0].source  # With one gap, the target goes without saying.
        elif len(ways) == 1 and self.is_steered:
            gestures[0].tap = gestures[0].target
        if gestures or self.is_steered:
            return gestures
        places = changed(old, new)
        if len(places) == 2 and self._habits.is_pairwise:  # As from one tube to another.
            return [Gesture([move], *map(name, pair)) for pair in (places, places[::-1])]
        taps = places if self._habits.carries else middles(places)
        return [Gesture([move], tap=name(place)) for place in taps]

    def _squares(self, state: Any) -> Labels:
        rows = enumerate(self.squares(state))
        return {(y, x): str(v) for y, row in rows for x, v in enumerate(row) if v is not None}

    def _labels(self, state: Any) -> Labels:
        return {place: v for place, v in self._squares(state).items() if v not in self.empty}

    def _spot(self, place: Place, label: str | None) -> Spot:
        name = _name(self._ranks, place)
        holds = "wall" if label in self._walls else label or "empty"
        piece = f"The {label} on {name}" if label and label not in self._walls else ""
        note = f"goal for {self._marks[place]}" if place in self._marks else ""
        return Spot(name, (place[1], place[0], 1, 1), holds, piece, note)

    def _wall(self, label: str, labels: Labels) -> Shape:
        blocks = box("", *((x, y, 1, 1) for y, x in places_of(label, labels)))
        return shape("g", "wall", blocks, style=f"fill: {self.colours.get(label, '')}")

    def _mark(self, place: Place, is_on_board: bool) -> Shape:
        (y, x), colour = place, f"color: {self._colour(self._marks[place])}"
        if is_on_board:
            frame = box("", (x + 0.04, y + 0.04, 0.92, 0.92), corner=0.1)
            dot = box("dot", (x + 0.36, y + 0.36, 0.28, 0.28), corner=0.14)
            return shape("g", "mark", frame, dot, style=colour)
        squares = self._squares(self.puzzle.start())
        behind = {(y, x - 1): 0, (y - 1, x): 90, (y, x + 1): 180}
        turn = next((behind[square] for square in behind if square in squares), 270)
        where = f"translate({x + 0.5} {y + 0.5}) rotate({turn})"
        return shape("path", "exit", d=_ARROW, transform=where, style=colour)

    def _pieces(self, labels: dict[Place, str]) -> Iterator[Piece]:
        while labels:
            label = labels[first := next(iter(labels))]
            places = joined_to(first, places_of(label, labels) if label in self._large else ())
            yield self._piece(label, places)
            for place in places:
                del labels[place]

    def _piece(self, label: str, places: list[Place]) -> Piece:
        (top, left), cells = min(places), outline(places)
        parts = [
            (x + _GAP, y + _GAP, width - 2 * _GAP, height - 2 * _GAP)
            for (y, x), height, width in product(sorted(cells), (1, 2), (1, 2))
            if cells.issuperset(product(range(y, y + height), range(x, x + width)))
        ]
        is_disc = label in self.discs and len(places) == 1
        is_home = self._marks.get(places[0]) == label
        words = "\N{CHECK MARK}" * is_home if label in _UNLETTERED else label
        y, x = (sum(axis) / len(axis) + 0.5 for axis in zip(*middles(cells), strict=True))
        shapes = [
            box("body", *parts, corner=0.42 if is_disc else 0.14),
            text("label", words, x, y, 0.45),
        ]
        where = f"translate({left}px, {top}px)"
        spots = [_name(self._ranks, place) for place in places]
        return Piece(label, where, shapes, spots, self._colour(label))

    def _colour(self, label: str) -> str:
        unforeseen = f"hsl({137 * sum(map(ord, label))} 55% 70%)"
        return self.colours.get(label) or self._palette.get(label, unforeseen)

    @cached_property
    def _palette(self) -> dict[str, str]:
        """Numbers in a long run shade into each other. A lone piece with a goal is the red one."""
        labels = self._habits.labels.difference(self._walls, self.colours)
        if len(labels) > 4 and all(map(str.isdecimal, labels)):
            shades = enumerate(sorted(labels, key=int))
            return {label: f"hsl({45 + 165 * n // len(labels)} 60% 72%)" for n, label in shades}
        heroes = {*self._marks.values()} if len(self._marks) == 1 else set()
        return palette(labels - heroes, red=not heroes) | dict.fromkeys(heroes, RED)

    @cached_property
    def _marks(self) -> Labels:
        return self.marks()

    @cached_property
    def _habits(self) -> Habits:
        moves = [(self._labels(old), move, self._labels(new)) for old, move, new in self.walk()]
        return Habits(self._labels(self.puzzle.start()), moves)

    @cached_property
    def _walls(self) -> list[str]:
        return [*filter(self._habits.stands_still, self.walls)]

    @cached_property
    def _large(self) -> list[str]:
        return [*filter(self._habits.spans_squares, self._habits.labels.difference(_UNLETTERED))]

    @cached_property
    def _ranks(self) -> Sequence[int]:
        """Each row's number, if moves name their squares as in `c2`, from the top or the bottom."""
        down = range(1, len(self.squares(self.puzzle.start())) + 1)
        fitting = (r for r in (down, down[::-1]) if self._habits.names_squares(partial(_name, r)))
        return next(fitting, ())


def _name(ranks: Sequence[int], place: Place) -> str:
    y, x = place
    return f"{chr(ord('a') + x)}{ranks[y]}" if y < len(ranks) else f"row {y + 1} column {x + 1}"
