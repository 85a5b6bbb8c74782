"""Depth-first search, for puzzles whose solutions all have one length.

Any solution is then a shortest one, and trying moves in order finds the first. A state met again
is dead: had it led to a goal, the search would have ended there.
"""

from solver.puzzle import Puzzle, State
from solver.search.algorithm import Algorithm, Problem
from solver.search.budget import Meter


class DepthFirst(Algorithm):
    preference = 30

    def objection(self, problem: Problem) -> str | None:
        return None if problem.puzzle.equal_lengths else "the puzzle's solutions differ in length"

    def in_python(self, problem: Problem, meter: Meter) -> list[str] | None:
        return search(problem.puzzle, problem.start, meter)


def search(puzzle: Puzzle[State], start: State, meter: Meter) -> list[str] | None:
    seen = {puzzle.canonical(start)}
    path: list[str] = []
    untried = [iter(puzzle.moves(start))]
    meter.states = 1
    solved = puzzle.is_goal(start)
    while untried and not solved:
        for move, child in untried[-1]:
            meter.countdown = meter.countdown - 1 or meter.check(child)
            if (key := puzzle.canonical(child)) not in seen:
                seen.add(key)
                path.append(move)
                meter.states, meter.depth = len(seen), len(path)
                untried.append(iter(puzzle.moves(child)))
                solved = puzzle.is_goal(child)
                break
        else:
            untried.pop()
            del path[-1:]
    return path if solved else None
