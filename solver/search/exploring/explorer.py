"""Exploring one instance within limits."""

from __future__ import annotations

from contextlib import suppress
from time import perf_counter
from typing import TYPE_CHECKING, Any

from solver.limits import UNLIMITED, Limits, machine_cores, machine_memory
from solver.puzzle import AnyPuzzle
from solver.result import Status
from solver.search.budget import Budget, LimitReached, Watcher, limit_message
from solver.search.exploring import python
from solver.search.exploring.compiled import Surveyor
from solver.search.exploring.exploration import Exploration, ExplorationStatus, Origin
from solver.shortcuts import trusted

if TYPE_CHECKING:
    from solver.kernels.kernel import Kernel

# Examples are the first by their text among this many, so that all sweeps choose alike.
_SORTED = 4096


def exact_kernel(puzzle: AnyPuzzle) -> Kernel | None:
    """What a compiled sweep runs on. Without one, the sweep is in Python and on one thread."""
    kernel = trusted(puzzle).kernel(puzzle.start())
    return kernel and kernel.exact()


def explore_with(
    kernel: Kernel | None,
    puzzle: AnyPuzzle,
    origin: Origin,
    limits: Limits,
    examples: int,
    threads: int | None,
    watcher: Watcher | None,
) -> Exploration:
    """Visit every position that the start can reach. The kernel is the puzzle's `exact_kernel`."""
    instance, wanted = trusted(puzzle), examples and max(examples, _SORTED)
    memory = machine_memory() if limits.memory is None else limits.memory
    budget = Budget(Limits(limits.seconds, memory), watcher, threads or machine_cores())
    try:
        if kernel:
            found = kernel.run(lambda *on: Surveyor(instance, *on).survey(origin, wanted), budget)
        else:
            found = python.survey(instance, origin, wanted, budget)
    except LimitReached as limit:
        return _stopped(limit.status, str(limit), budget)
    except MemoryError:
        cause = limit_message(Status.OUT_OF_MEMORY, UNLIMITED, budget.states, budget.depth)
        return _stopped(Status.OUT_OF_MEMORY, cause, budget)
    if (count := instance.known_state_count()) and count != found.states:
        cause = f"`known_state_count` says {count:,}, but the start reaches {found.states:,}"
        return _stopped(Status.CRASHED, cause, budget)
    first = sorted(found.farthest[:_SORTED], key=lambda state: sort_key(instance, state))
    farthest = (first + found.farthest[_SORTED:])[:examples]
    return Exploration(
        ExplorationStatus.EXPLORED,
        found.states,
        found.layers,
        found.states - sum(found.layers) if origin is Origin.GOAL else None,
        found.solutions,
        [str(instance.format_state(state)) for state in farthest],
        _instances_at(instance, farthest, found.samples),
        [str(instance.draw_state(state)) for state in farthest],
        found.length,
        perf_counter() - budget.started,
    )


def _stopped(status: Status, message: str, budget: Budget) -> Exploration:
    seconds = perf_counter() - budget.started
    return Exploration(ExplorationStatus(status), seconds=seconds, message=message)


def sort_key(puzzle: AnyPuzzle, state: object) -> str:
    """A set of strings prints in another order in each process."""
    text = str(puzzle.format_state(state))
    return "".join(sorted(text)) if "frozenset" in text else text


def _instances_at(puzzle: AnyPuzzle, states: list[Any], samples: list[Any]) -> list[str]:
    others = [puzzle.starting_at(state) for state in states]
    if all(other is not None and agree(puzzle, other, samples) for other in others):
        return list(map(str, others))
    return []


def agree(one: AnyPuzzle, other: AnyPuzzle, states: list[Any]) -> bool:
    """The goal or the moves may follow from the start, as in "reverse the row"."""
    with suppress(Exception):  # To the other, this may be no state at all.
        return all(
            (one.is_goal(state), dict(one.moves(state)))
            == (other.is_goal(state), dict(other.moves(state)))
            for state in states
        )
    return False
