"""What boards of labels show: which squares are one piece, and how a move has changed them.

    . A A . .        . . . A A        The piece A has slid. Its front went from (0, 2) to (0, 4).

Some play tells the rest: A is one piece because it is joined, and always keeps its shape.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from math import dist

Place = tuple[int, int]
"""A row and a column."""
Labels = Mapping[Place, str]
"""What stands on each square that is not empty."""


class Habits:
    """What is seen to hold over some moves, each with the board before and after it."""

    def __init__(self, start: Labels, moves: Sequence[tuple[Labels, str, Labels]]) -> None:
        self._boards = [start, *(after for _, _, after in moves)]
        self._moves = moves
        self.labels = {label for board in self._boards for label in board.values()}
        self.carries = all(Counter(new.values()) <= Counter(old.values()) for old, _, new in moves)
        """Whether moves only carry and take pieces. Switching on a light makes one."""
        self.is_pairwise = all(len(changed(old, new)) == 2 for old, _, new in moves)

    def names_squares(self, name: Callable[[Place], str]) -> bool:
        """Whether each move's text has this name of a square that it changes."""
        return bool(self._moves) and all(
            any(name(place) in move for place in changed(old, new))
            for old, move, new in self._moves
        )

    def stands_still(self, label: str) -> bool:
        first = places_of(label, self._boards[0])
        return all(places_of(label, board) == first for board in self._boards)

    def spans_squares(self, label: str) -> bool:
        first = outline(places_of(label, self._boards[0]))
        is_joined = len(joined_to((0, 0), first)) == len(first) > 1
        return is_joined and all(outline(places_of(label, each)) == first for each in self._boards)


def places_of(label: str, labels: Labels) -> set[Place]:
    return {place for place in labels if labels[place] == label}


def joined_to(first: Place, places: Collection[Place]) -> list[Place]:
    """The places that a chain of neighbours joins to the first."""
    found = [first]
    for y, x in found:
        near = (y - 1, x), (y, x - 1), (y, x + 1), (y + 1, x)
        found += [place for place in near if place in places and place not in found]
    return found


def outline(places: Collection[Place]) -> frozenset[Place]:
    """The same for a piece wherever it has slid to."""
    top, left = min(places, default=(0, 0))
    return frozenset((y - top, x - left) for y, x in places)


def changed(before: Labels, after: Labels) -> list[Place]:
    return sorted({place for place, _ in before.items() ^ after.items()})


def middles(places: Collection[Place]) -> list[Place]:
    """Those that are nearest to all the others, as the middle of a cross is."""
    spread = {place: round(sum(dist(place, other) for other in places), 6) for place in places}
    return [place for place in places if spread[place] == min(spread.values())]


def slides(before: Labels, after: Labels, large: Collection[str]) -> list[tuple[Place, Place]]:
    """From where to where the player carried a piece. Empty, if that cannot be told.

    A piece that left its square empty made the move, and any others were pushed or taken. If no
    square was emptied, every piece that moved must be followed, and any of them will do.
    """
    places = changed(before, after)
    movers = [before[place] for place in places if place not in after]
    ways = [
        list(_ways(places_of(label, before), places_of(label, after), label in large))
        for label in dict.fromkeys(movers or [before[place] for place in places if place in before])
    ]
    return [way for each in ways for way in each] if all(ways) else []


def _ways(old: set[Place], new: set[Place], is_large: bool) -> Iterator[tuple[Place, Place]]:
    if is_large and len(old) == len(new):
        down, right = (to - start for start, to in zip(min(old), min(new), strict=True))
        for y, x in sorted(new):
            if (y + _sign(down), x + _sign(right)) not in new:
                yield (y - down, x - right), (y, x)
    elif len(new - old) == 1:
        (target,) = new - old
        # The farthest, since a peg also empties the hole that it jumps over.
        yield max(sorted(old - new), key=lambda place: dist(place, target)), target


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
