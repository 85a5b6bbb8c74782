"""Checking an answer: by replay and, where it rests on an author's claims, by what is cheap.

No cheap check proves a claim. But most false ones show on the path that was found, or in a *glance*
by the bare rules. That settles the small instances that an author tries first, and all that a table
of distances covers.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, takewhile
from typing import TYPE_CHECKING, Any

from solver.errors import FalseClaim, IllegalMove
from solver.limits import Limits
from solver.puzzle import AnyPuzzle, Puzzle, State
from solver.result import Engine, Result, Status
from solver.search.bidirectional import irreversible
from solver.search.paths import check_path
from solver.search.searching import proof_against, search
from solver.shortcuts import trusted, without

if TYPE_CHECKING:
    from solver.search.distance_tables import Table

_MOST_CLEARED = 100_000
_GLANCE = Limits(seconds=0.25, memory=2**16)
_NEVER_BELIEVED = {"goals", "known_state_count"}
"""No answer rests on these alone, so they are not worth holding every state of a long path for."""
_BELIEVED_BY = {
    "equal_lengths": Engine.DFS,
    "fewest_moves_left": Engine.HEURISTIC,
    "reversible": Engine.BIDIRECTIONAL,
}


def checked(
    puzzle: Puzzle[State], start: State, result: Result, tables: Mapping[str, Table]
) -> Result:
    """The result, unless the Python rules show it or a shortcut to be wrong: then a crash."""
    try:
        if puzzle._claims - _NEVER_BELIEVED and result.status.settled:
            _check_claims(puzzle, start, result, tables)
        elif result.status is Status.SOLVED:
            check_path(puzzle, start, result.moves)
    except IllegalMove as fault:
        message = f"the {result.engine} engine's path fails replay: {fault}"
        if functions := puzzle._named_functions(set(result.moves)):
            message += f"; a function must give the same answer each time: {'; '.join(functions)}"
    except FalseClaim as claim:
        message = str(claim)
    else:
        return result
    return result._replace(status=Status.CRASHED, moves=(), message=message)


def _check_claims(
    puzzle: AnyPuzzle, start: Any, result: Result, tables: Mapping[str, Table]
) -> None:
    kind, puzzle = type(puzzle), trusted(puzzle)
    believed = list(_believed(puzzle, start, result))
    if result.status is Status.SOLVED:
        try:
            path = list(accumulate(result.moves, puzzle.apply, initial=start))
            check_path(puzzle, path[-1], ())
        except IllegalMove as fault:
            if believed == ["obvious_path"]:
                raise _one_is_false(believed, f"it fails replay: {fault}") from None
            raise
        by_table = result.engine is Engine.TABLE
        _check_estimates(
            puzzle, path, _cleared(kind, puzzle.goal_key(start)) if by_table else set()
        )
        if believed or "apply" in puzzle._claims:
            _check_moves(puzzle, path, result.moves, believed)
    if believed:
        bare = search(
            without(puzzle), start, Engine.TABLE if tables else Engine.BFS, _GLANCE, tables
        )
        if bare.status.settled and bare.length != result.length:
            raise _one_is_false(believed, f"the bare rules give {_in_words(bare)}")


def _believed(puzzle: AnyPuzzle, start: Any, result: Result) -> Iterator[str]:
    """The claims that the answer rests on."""
    claims = puzzle._claims
    if result.status is Status.UNSOLVABLE and proof_against(puzzle, start):
        yield from claims & {"why_unsolvable"}
    elif puzzle.obvious_path(start):
        yield from claims & {"obvious_path"}
    else:
        yield from (n for n, by in _BELIEVED_BY.items() if n in claims and by is result.engine)
        yield from claims & {"canonical"}


@lru_cache(maxsize=1)
def _cleared(kind: type, goal_key: str | None) -> set[int]:
    """The hashes of states that have passed. A table's paths soon meet, and then go on alike."""
    return set()


def _check_estimates(puzzle: AnyPuzzle, path: Sequence[Any], cleared: set[int]) -> None:
    fresh = list(takewhile(lambda state: hash(state) not in cleared, path[:-1]))
    for left, state in enumerate(reversed(fresh), start=len(path) - len(fresh)):
        if state is not path[0] and (reason := puzzle.why_unsolvable(state)):  # The search asked.
            raise _overestimate("why_unsolvable", reason, state, left)
        if (bound := puzzle.fewest_moves_left(state)) > left:
            raise _overestimate("fewest_moves_left", bound, state, left)
    if len(cleared) < _MOST_CLEARED:
        cleared.update(map(hash, fresh))


def _check_moves(
    puzzle: AnyPuzzle, path: Sequence[Hashable], moves: Sequence[str], believed: list[str]
) -> None:
    places = {state: place for place, state in enumerate(path)}
    for place, (state, move) in enumerate(zip(path, moves, strict=False)):
        legal = [(name, child) for name, child in puzzle.moves(state)]
        if (move, path[place + 1]) not in legal:
            raise FalseClaim(f"`apply` and `moves` disagree about {move} from {state!r}")
        for name, child in legal:
            if "reversible" in believed and child != state and not _leads(puzzle, child, state):
                raise irreversible(state, child)
            if believed and places.get(child, 0) > place + 1:
                raise _one_is_false(believed, f"{name} from {state!r} would shorten the path found")


def _leads(puzzle: AnyPuzzle, state: Any, to: Any) -> bool:
    return any(child == to for _, child in puzzle.moves(state))


def _overestimate(name: str, said: object, state: object, left: int) -> FalseClaim:
    return FalseClaim(
        f"`{name}` says {said!r} of {state!r}, whose path to a goal has length {left}"
    )


def _one_is_false(claims: list[str], evidence: str) -> FalseClaim:
    return FalseClaim(f"{' or '.join(f'`{name}`' for name in claims)} is false: {evidence}")


def _in_words(result: Result) -> str:
    return "no path" if result.length is None else f"a path of length {result.length}"
