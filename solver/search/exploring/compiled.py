"""Choosing and running the compiled sweeps of one exploration.

A small space is simply listed. A big one goes in an array if it has dense keys that fit. Distances
to the goals come from a second sweep, from them, if the first shows that every move can be undone.
Otherwise they need a list, which can be swept back.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from solver import kernels
from solver.puzzle import AnyPuzzle
from solver.search.budget import Budget
from solver.search.exploring.exploration import SAMPLES, Origin, Survey, TooBig
from solver.search.searching import proof_against

if TYPE_CHECKING:
    from solver.kernels.kernel import Kernel

FEW_STATES = 1 << 16
# Listing a state takes about as long as clearing and scanning this many bytes of an array.
_BYTES_A_LISTING = 1024
_MOST_FOR_A_TRIAL = 1 / 16  # Of the memory.
_MOST_WASTE = 4  # How many times the size of a list an array may be.

_Space = Any
"""A `Dense` or a `Directed` of `solver.kernels`."""


class Surveyor:
    def __init__(self, puzzle: AnyPuzzle, kernel: Kernel, budget: Budget) -> None:
        """The kernel is an `exact` one."""
        self._puzzle, self._kernel, self._budget = puzzle, kernel, budget
        self._known_count, self._room = puzzle.known_state_count(), budget.room()
        self._bytes_a_state: int = kernels.module("listed").least_size(kernel.width)

    def survey(self, origin: Origin, wanted: int) -> Survey:
        findings, length, solutions = kernels.module("findings"), None, None
        if origin is Origin.START:
            space = self._list_if_few() or self._sweep(self._kernel.start, self._kernel)
            states = sum(space.layers)
        else:
            states, space = self._to_goals()
            if space is None:
                return Survey(states, [], None, 0, [], [])
            length, solutions = space.start_distance, findings.count_solutions(space)
        packed = findings.farthest(space, wanted)
        farthest = [state for each in packed for state in space.kernel.positions(each)]
        samples = []
        if farthest and self._puzzle._named_functions():
            goals = self._some_goals(space) if origin is Origin.GOAL else ()
            samples = [self._puzzle.start(), *goals, *farthest[:SAMPLES]]
        return Survey(states, space.layers, length, solutions, farthest, samples)

    def positions(self, origin: Origin) -> Iterator[tuple[Any, int | None]]:
        """From a list, since an array knows distances only modulo 3."""
        space = self._list_if_few() or self._sweep(self._kernel.start, None)
        if origin is Origin.GOAL:
            space.sweep_back()
        found, unpack = space.farthest_first(), self._kernel.positions
        return ((state, distance) for packed, distance in found for state in unpack(packed))

    def _some_goals(self, space: _Space) -> Iterator[Any]:
        words, width = kernels.module("findings").goal_states(space, SAMPLES), self._kernel.width
        for first in range(0, len(words), width)[:SAMPLES]:
            yield from space.kernel.positions(list(words[first : first + width]))

    def _to_goals(self) -> tuple[int, _Space | None]:
        """The number of states, and the space with its distances unless no goal is in reach."""
        kernel, space = self._kernel, self._list_if_few()
        keys = kernel if not space and self._seems_reversible() else None
        if keys and (space := self._in_one_sweep()):
            return sum(space.layers), space
        space = space or self._sweep(kernel.start, keys)
        states = sum(space.layers)
        if space.is_reversible:
            roots, space = kernels.module("findings").goal_states(space), None
            return states, self._sweep(roots, keys, states) if roots else None
        if keys and self._fits_array(keys):
            del space
            space = self._sweep(kernel.start, None, states)
        space.sweep_back()
        return states, space

    def _list_if_few(self) -> _Space | None:
        """The whole space, if it can be listed for little beside the cost of an array."""
        array = _array_size(self._kernel) if self._fits_array(self._kernel) else 0
        few = max(FEW_STATES, array // _BYTES_A_LISTING)
        few = min(few, int(self._room * _MOST_FOR_A_TRIAL) // self._bytes_a_state)
        if (self._known_count or 0) > few:
            return None
        space = kernels.module("directed").Directed(self._kernel, self._budget)
        return space if space.sweep(self._kernel.start, few) else None

    def _seems_reversible(self) -> bool:
        walks = kernels.module("walks")
        return not walks.meet_a_one_way_move(self._kernel, self._budget)

    def _in_one_sweep(self) -> _Space | None:
        """A sweep from the listed goals is the whole answer if it finds what the start would."""
        kernel = self._kernel
        is_one = len(kernel.goals) == kernel.width
        is_hopeless = proof_against(self._puzzle, self._puzzle.start())
        if is_hopeless or not (is_one or (kernel.goals and self._known_count)):
            return None
        # The goal's part may be far the bigger, which only an array takes in its stride.
        if not (self._known_count or self._fits_array(kernel)):
            return None
        space = self._sweep(kernel.goals, kernel.folded())
        is_whole = is_one or sum(space.layers) == self._known_count
        has_start = space.start_distance is not None
        return space if is_whole and has_start and space.is_reversible else None

    def _fits_array(self, keys: Kernel) -> bool:
        size, listed = _array_size(keys), (self._known_count or 0) * self._bytes_a_state
        return 0 < size <= self._room and not 0 < _MOST_WASTE * listed < size

    def _sweep(self, roots: Sequence[int], keys: Kernel | None, count: int | None = None) -> _Space:
        """In an array by that kernel's keys if it fits, and else in a list.

        No earlier space may be alive. `count` is the number of states, if a sweep has found it.
        """
        self._budget.held = 8 * len(roots) + self._kernel.remembered
        if keys and self._fits_array(keys):
            space = kernels.module("dense").Dense(keys, self._budget)
        else:
            self._refuse_if_too_big(count or self._known_count, _array_size(keys) if keys else 0)
            space = kernels.module("directed").Directed(self._kernel, self._budget)
        space.sweep(roots)
        return space

    def _refuse_if_too_big(self, count: int | None, array: int) -> None:
        """For a list. The size to name is the array's, if there is one that takes less."""
        most = self._room // self._bytes_a_state
        if count and count > most:
            listed = count * self._bytes_a_state
            raise TooBig(f"its {count:,} positions", min(array or listed, listed), self._budget)
        if count or self._budget.limits.memory is None:
            return
        if kernels.module("walks").has_more_states_than(self._kernel, most, self._budget):
            raise TooBig(f"its positions, which are over {most:,},", array, self._budget)


def _array_size(kernel: Kernel) -> int:
    """0 without dense keys."""
    size: int = kernel.key_range and kernels.module("dense").size(kernel.key_range)
    return size
