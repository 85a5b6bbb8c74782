"""The renumberings of some nodes that map a set of `links`, each a tuple of nodes, to itself.

Nodes get `colours`, which are refined by the colours of their links until nothing more is learnt.
Where two are still alike, one is singled out, and each of the others is tried in its place.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

Colours = list[int]
_Item = TypeVar("_Item", bound=Hashable)

MOST_WORK = 500_000
"""Links looked at, which takes about half a second."""


def generators(links: Collection[tuple[int, ...]], colours: Colours) -> Iterator[list[int]]:
    """Some that give all the others by repetition, unless those take too long to find.

    Those that move the earliest nodes come first.
    """
    matcher = _Matcher(links)
    with suppress(OverflowError, RecursionError):
        colours = matcher.refined(colours)
        while (node := _first_ambiguous(colours)) is not None:
            fixed, found, reached = matcher.refined(colours, node), [], {node}
            for other in _alike(colours, colours[node]):
                if other not in reached and (
                    renumbering := matcher.match(fixed, matcher.refined(colours, other))
                ):
                    found.append(renumbering.__getitem__)
                    reached = set(orbit(node, found))
                    yield renumbering
            colours = fixed


def shape(links: Collection[tuple[int, ...]], colours: Colours) -> int | None:
    """A hash that two sets of links share if they differ only in their numbering.

    Nodes are singled out until none are alike, so that the colours say all. None if that is slow.
    """
    matcher = _Matcher(links)
    with suppress(OverflowError):
        colours = matcher.refined(colours)
        while shared := [colour for colour, count in Counter(colours).items() if count > 1]:
            colours = matcher.refined(colours, colours.index(min(shared)))
        return hash(frozenset(colours))
    return None


def orbit(
    item: _Item, steps: Iterable[Callable[[_Item], _Item]], most: int | None = None
) -> list[_Item]:
    """All that the steps lead to, beginning with the item itself.

    >>> orbit(1, [lambda number: 2 * number % 7])
    [1, 2, 4]
    >>> orbit(1, [lambda number: number + 1], most=3)
    [1, 2, 3]
    """
    found, known = [item], {item}
    for image in (step(each) for each in found for step in steps):
        if len(found) == most:
            break
        if image not in known:
            known.add(image)
            found.append(image)
    return found


class _Matcher:
    def __init__(self, links: Collection[tuple[int, ...]]) -> None:
        self._links, self._work = set(links), 0

    def refined(self, colours: Colours, singled_out: int | None = None) -> Colours:
        """Raises OverflowError once too much work has been done."""
        colours = [hash((colour, node == singled_out)) for node, colour in enumerate(colours)]
        kinds = 0
        while kinds < (kinds := len(set(colours))):
            self._work += len(self._links) + len(colours)
            if self._work > MOST_WORK:
                raise OverflowError
            sums = [0] * len(colours)
            for link in self._links:
                term = hash(tuple(map(colours.__getitem__, link))) ** 2
                for node in link:
                    sums[node] += (term := term >> 3)  # So that its place in the link counts.
            colours = list(map(hash, zip(colours, sums, strict=True)))
        return colours

    def match(self, old: Colours, new: Colours) -> list[int] | None:
        """A renumbering that takes each node to one of its colour."""
        if sorted(old) != sorted(new):
            return None
        pairs = sorted(zip(_by_colour(old), _by_colour(new), strict=True))
        guess = [image for _, image in pairs]
        broken = (x for x in self._links if tuple(map(guess.__getitem__, x)) not in self._links)
        if (link := next(broken, None)) is None:
            return guess
        if old.count(old[node := max(link, key=lambda each: old.count(old[each]))]) == 1:
            return None
        fixed = self.refined(old, node)
        tries = (self.match(fixed, self.refined(new, other)) for other in _alike(new, old[node]))
        return next(filter(None, tries), None)


def _first_ambiguous(colours: Colours) -> int | None:
    last = {colour: node for node, colour in enumerate(colours)}
    return next((node for node, colour in enumerate(colours) if last[colour] != node), None)


def _alike(colours: Colours, colour: int) -> list[int]:
    return [node for node, own in enumerate(colours) if own == colour]


def _by_colour(colours: Colours) -> Sequence[int]:
    return sorted(range(len(colours)), key=colours.__getitem__)
