"""The checks that the built-in puzzles pass, for a plugin's author to call from pytest.

>>> from solver import Water
>>> check_puzzle(Water, ["water 4 5 3", "water 1 4 6"])
"""

from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from math import inf
from random import Random
from typing import Any

from solver.errors import IllegalMove
from solver.limits import Limits
from solver.oneline import option_values, parse
from solver.puzzle import AnyPuzzle
from solver.result import Engine
from solver.search import solve
from solver.search.own_bound import has_own_bound
from solver.search.paths import replay
from solver.search.registry import algorithm
from solver.shortcuts import trusted, without

_RANDOM_INSTANCES = 20
_LIMITS = Limits(seconds=60)

_Graph = Mapping[Hashable, list[tuple[str, Any]]]
"""Some states, each with its moves."""


def check_puzzle(
    kind: type[AnyPuzzle], lines: Iterable[str], *, states: int = 500, limits: Limits = _LIMITS
) -> None:
    """Raise AssertionError, with the instance and the cause, if the puzzle breaks its contract.

    `lines` are one-line instances that plain breadth-first search settles within `limits`. Each is
    solved by every engine, and the rules are examined in the `states` nearest to its start,
    and as many nearest to any `goals`.
    """
    __tracebackhide__ = True
    lines = list(lines)
    _require(bool(lines), "give at least one instance to check")
    for line in lines:
        try:
            puzzle = parse(line, {kind.name: kind})
            _check_one_line_form(puzzle)
            puzzle = trusted(puzzle)
            graph = _explore(puzzle, [puzzle.start()], states)
            graph |= _explore(puzzle, puzzle.goals(), states) if puzzle.goals() else {}
            for check in (_check_moves, _check_drawings, _check_symmetry, _check_goals):
                check(puzzle, graph)
            _check_bound(puzzle, graph, limits)
            _check_engines(puzzle, limits)
        except AssertionError as fault:
            raise AssertionError(f"{line}: {fault}") from None
    with suppress(NotImplementedError):
        _check_generator(kind)


def _check_one_line_form(puzzle: AnyPuzzle) -> None:
    line = str(puzzle)
    _require(line.isprintable(), f"its one-line form {line!r} is not one printable line")
    try:
        again = parse(line, {puzzle.name: type(puzzle)})
    except ValueError as error:
        raise AssertionError(f"parse refuses its own one-line form {line!r}: {error}") from None
    same = str(again) == line and again.start() == puzzle.start()
    _require(same, f"its one-line form {line!r} reads back as another instance")


def _explore(puzzle: AnyPuzzle, roots: Iterable[Any], count: int) -> dict[Hashable, Any]:
    graph: dict[Hashable, list[tuple[str, Any]]] = {}
    queue = list(roots)
    for state in queue:
        try:
            hash(state)
        except TypeError:
            raise AssertionError(f"the state {state!r} is not hashable") from None
        if state not in graph and len(graph) < count:
            graph[state] = list(puzzle.moves(state))
            queue += [after for _, after in graph[state]]
    return graph


def _check_moves(puzzle: AnyPuzzle, graph: _Graph) -> None:
    seen = dict.fromkeys(move for moves in graph.values() for move, _ in moves)
    for move in seen:
        is_word = isinstance(move, str) and move.isprintable() and move.split() == [move]
        _require(is_word, f"the move {move!r} is not one printable word")
    for state, moves in graph.items():
        legal = dict(moves)
        _require(len(legal) == len(moves), f"two moves from {state!r} have one name")
        _require(list(puzzle.moves(state)) == moves, f"the moves from {state!r} vary between calls")
        for move in (*seen, "no-such-move"):
            try:
                # `apply` may allow a move that `moves` leaves out because it changes nothing.
                agrees = puzzle.apply(state, move) == legal.get(move, state)
            except IllegalMove:
                agrees = move not in legal
            _require(agrees, f"apply and moves disagree on {move} from {state!r}")


def _check_drawings(puzzle: AnyPuzzle, graph: _Graph) -> None:
    for state in graph:
        line, rows = puzzle.format_state(state), puzzle.draw_state(state).split("\n")
        _require(_is_line(line), f"format_state gives {line!r}, which is not one printable line")
        _require(all(map(_is_line, rows)), f"draw_state has a blank or unprintable line: {rows}")


def _check_symmetry(puzzle: AnyPuzzle, graph: _Graph) -> None:
    twins: dict[Hashable, tuple[Any, object]] = {}
    for state, moves in graph.items():
        key = puzzle.canonical(state)
        future = puzzle.is_goal(state), {puzzle.canonical(after) for _, after in moves} - {key}
        twin, its_future = twins.setdefault(key, (state, future))
        _require(future == its_future, f"canonical joins {twin!r} and {state!r}, which differ")


def _check_goals(puzzle: AnyPuzzle, graph: _Graph) -> None:
    goals = tuple(puzzle.goals())
    _require(all(map(puzzle.is_goal, goals)), "goals lists a state that is no goal")
    listed = set(map(puzzle.canonical, goals))
    for state, moves in graph.items():
        missing = goals and puzzle.is_goal(state) and puzzle.canonical(state) not in listed
        _require(not missing, f"goals leaves out {state!r}")
        for move, after in moves if puzzle.reversible else ():
            undone = any(back == state for _, back in puzzle.moves(after))
            _require(undone, f"reversible is false: nothing undoes {move} from {state!r}")


def _check_bound(puzzle: AnyPuzzle, graph: _Graph, limits: Limits) -> None:
    """Against real paths: along one solution, and back through the graph from it and the goals."""
    if not has_own_bound(puzzle):
        return
    answer = solve(without(puzzle), Engine.PYTHON, limits)
    path = list(replay(puzzle, answer.moves)) if answer.length is not None else []
    distances = {state: 0 for state in graph if puzzle.is_goal(state)}
    distances |= {state: left for left, state in enumerate(reversed(path))}
    parents: dict[Hashable, list[Hashable]] = {}
    for state, moves in graph.items():
        for _, after in moves:
            parents.setdefault(after, []).append(state)
    queue = list(distances)
    for state in queue:
        for parent in parents.get(state, ()):
            if distances[state] + 1 < distances.get(parent, inf):
                distances[parent] = distances[state] + 1
                queue.append(parent)
    for state, left in distances.items():
        bound = puzzle.fewest_moves_left(state)
        cause = f"fewest_moves_left says {bound} of {state!r}, which is {left} moves from a goal"
        _require(bound <= left, cause)


def _check_engines(puzzle: AnyPuzzle, limits: Limits) -> None:
    """No shortcut may change the answer. Those that need tables are left to `auto`."""
    plain = solve(without(puzzle), Engine.PYTHON, limits)
    _require(plain.status.settled, f"too hard to check: {plain.message}")
    for engine in Engine:
        if engine is not Engine.AUTO and algorithm(engine).recipes(puzzle):
            continue
        result = solve(puzzle, engine, limits)
        _require(
            (result.status, list(result.moves)) == (plain.status, list(plain.moves)),
            f"the {result.engine} engine says {result.message or ' '.join(result.moves)}, "
            f"but the bare rules say {plain.message or ' '.join(plain.moves)}",
        )


def _check_generator(kind: type[AnyPuzzle]) -> None:
    for seed in range(_RANDOM_INSTANCES):
        first, second = (kind.random(Random(seed), option_values(kind, {})) for _ in range(2))
        _require(str(first) == str(second), "random gives two instances for one seed")
        _check_one_line_form(first)


def _is_line(text: str) -> bool:
    return text.isprintable() and bool(text.strip())


def _require(condition: bool, fault: str) -> None:
    """Unlike `assert`, this holds under `python -O`."""
    if not condition:
        raise AssertionError(fault)
