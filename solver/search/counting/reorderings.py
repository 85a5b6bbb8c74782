"""Solutions that differ only in the order of their moves.

Two count as one if swapping neighbouring moves, each time giving another shortest solution, turns
one into the other. They may be far too many to list, so their beginnings grow a move at a time, and
those that end in a swap and in the same state become one `node`:

        a . b
       /     \\
      .       .
       \\     /
        b . a

A swap may also give two states from which the same moves win. Those are followed side by side, to
join the solutions that they end in.
"""

from itertools import combinations
from typing import Any

from solver.search.counting.solutions import Solutions

_ANY_GOAL = object()


def is_unique(solutions: Solutions) -> bool:
    return not _differ_in_moves(solutions) and count_distinct(solutions) == 1


def _differ_in_moves(solutions: Solutions) -> bool:
    """A quick test, by the sums of the moves' hashes where paths meet. Only a yes is certain."""
    sums: dict[object, int] = {}
    waiting = [(0, solutions.start, 0)] if solutions else []
    while waiting:
        step, state, total = waiting.pop()
        onward = solutions.fork(state, step).onward
        if (place := state if onward else _ANY_GOAL) not in sums:
            waiting += [(step + 1, after, total + hash(move)) for move, after in onward.items()]
        if sums.setdefault(place, total) != total:
            return True
    return False


def count_distinct(solutions: Solutions) -> int:
    nodes, step = _Nodes(solutions), 0
    earlier, layer = set[int](), {0} if solutions else set()
    while layer:
        for node in layer:
            nodes.branch(node, step)
        for node in earlier:
            nodes.swap_after(node)
        earlier, layer, step = layer, nodes.beyond(layer), step + 1
    nodes.follow_those_apart()
    return len(set(map(nodes.find, earlier)))


class _Nodes:
    """Numbered from 0, the start. Joining two makes one stand for both, as in union-find."""

    def __init__(self, solutions: Solutions) -> None:
        self._solutions, self._meter = solutions, solutions.meter
        self._states: list[Any] = [solutions.start]
        self._joined = [0]
        self._edges: dict[int, dict[str, int]] = {}
        self._apart: list[tuple[int, int]] = []

    def find(self, node: int) -> int:
        joined = self._joined
        while joined[node] != node:
            joined[node] = node = joined[joined[node]]
        return node

    def beyond(self, layer: set[int]) -> set[int]:
        return {self.find(child) for node in layer for child in self._edges[node].values()}

    def branch(self, node: int, step: int) -> None:
        onward = self._solutions.fork(self._states[node], step).onward
        children = range(len(self._states), len(self._states) + len(onward))
        self._edges[node] = dict(zip(onward, children, strict=True))
        self._states += onward.values()
        self._joined += children
        self._meter.states += 1 + len(onward)

    def swap_after(self, node: int) -> None:
        for (a, by_a), (b, by_b) in combinations(self._edges[node].items(), 2):
            self._meter.tick(node)
            ab, ba = self._edges[self.find(by_a)].get(b), self._edges[self.find(by_b)].get(a)
            if ab and ba and self._solutions.may_swap(a, b):
                if self._states[ab] == self._states[ba]:
                    self._joined[self.find(ab)] = self.find(ba)
                else:
                    self._apart.append((ab, ba))

    def follow_those_apart(self) -> None:
        followed = set()
        while self._apart:
            one, other = pair = tuple(map(self.find, self._apart.pop()))
            self._meter.tick(pair)
            if one != other and pair not in followed:
                followed.add(pair)
                self._meter.states += 1
                ours, theirs = self._edges[one], self._edges[other]
                self._apart += [(ours[move], theirs[move]) for move in ours.keys() & theirs]
                if not ours:
                    self._joined[one] = other
