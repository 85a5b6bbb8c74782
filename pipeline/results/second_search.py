"""A worker's second search of an instance, which shares as little as it can with the first."""

from models.records import Outcome
from pipeline.workers.attempt import Attempter
from pipeline.workers.executor import Task
from solver import Engine, Limits, Result
from solver.puzzle import AnyPuzzle
from solver.search import search
from solver.search.algorithm import Problem
from solver.search.registry import algorithm
from solver.search.searching import proof_against
from solver.shortcuts import is_given, trusted, without
from solver.variants import CLAIMS

NO_OTHER_ENGINE = "no other engine"
"""The message of a search that could only repeat the first."""

_BLIND = (Engine.DFS, Engine.BIDIRECTIONAL, Engine.BFS, Engine.PYTHON)
# Fastest first, but an engine that trusts a bound is the last resort.
_ENGINES = [each for each in dict.fromkeys((*_BLIND, *Engine)) if each is not Engine.AUTO]
_PROOFS = "why_unsolvable", "obvious_path"
_FEW_STATES = 2000
_SMALL_SEARCH = Limits(seconds=0.25, memory=2**20)


def task_for(id: int, instance: str, first_engine: str | None) -> Task:
    return id, f"{first_engine}\n{instance}"


class SecondSearcher(Attempter):
    def attempt(self, task: Task) -> Outcome:
        self._first_engine, _, instance = task[1].partition("\n")
        return super().attempt((task[0], instance))

    def search(self, puzzle: AnyPuzzle) -> Result:
        puzzle, start = trusted(puzzle), puzzle.start()
        problem = Problem(puzzle, start, puzzle.kernel(start), tables={})
        has_kernel = problem.kernel is not None
        # Without a kernel every engine relies on `canonical`, and only `python` can do without.
        other = self._other_engine(problem) if has_kernel or not _has_symmetry(puzzle) else None
        result = self._search(puzzle, other or Engine.PYTHON, self.job.limits)
        if result.engine == self._first_engine:
            is_repeat = result.status.settled and not _took_shortcut(puzzle)
            return result._replace(message=NO_OTHER_ENGINE) if is_repeat else result
        shared_kernel = has_kernel and Engine.PYTHON not in (result.engine, self._first_engine)
        if shared_kernel and result.status.settled and result.states <= _FEW_STATES:
            plain = self._search(puzzle, Engine.PYTHON, _SMALL_SEARCH)
            if plain.status.settled and _answer(plain) != _answer(result):
                return plain
        return result

    def check(self, puzzle: AnyPuzzle, result: Result) -> Result:
        return super().check(without(puzzle), result)

    def _other_engine(self, problem: Problem) -> Engine | None:
        others = (each for each in _ENGINES if each != self._first_engine)
        return next((each for each in others if algorithm(each).objection(problem) is None), None)

    def _search(self, puzzle: AnyPuzzle, engine: Engine, limits: Limits) -> Result:
        doubted, gauge = without(puzzle, CLAIMS if engine is Engine.PYTHON else _PROOFS), self.gauge
        return search(doubted, puzzle.start(), engine, limits, {}, gauge.progress, gauge.announce)


def _took_shortcut(puzzle: AnyPuzzle) -> bool:
    """Whether the `python` engine's answer rested on more than the bare rules."""
    start = puzzle.start()
    return bool(_has_symmetry(puzzle) or proof_against(puzzle, start) or puzzle.obvious_path(start))


def _has_symmetry(puzzle: AnyPuzzle) -> bool:
    return is_given(puzzle.canonical)


def _answer(result: Result) -> tuple[str, list[str]]:
    return result.status, list(result.moves)
