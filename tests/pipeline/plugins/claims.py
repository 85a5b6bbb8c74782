"""Walks from 0 by ones and twos. Most make a false claim, which only a long walk can hide."""

from dataclasses import dataclass

from solver import Puzzle
from solver.puzzles.clock import Clock


@dataclass(frozen=True)
class Walk(Puzzle):
    name = "walk"
    end: int

    @classmethod
    def parse(cls, words, options):
        return cls(int(words[0]))

    def arguments(self):
        return str(self.end)

    def start(self):
        return 0

    def moves(self, state):
        steps = ("one", state + 1), ("two", state + 2)
        return [(move, after) for move, after in steps if after <= abs(self.end)]

    def is_goal(self, state):
        return state == self.end


class Proof(Walk):
    name = "proof"

    def why_unsolvable(self, state):
        return "so I say"


class Obvious(Walk):
    name = "obvious"

    def obvious_path(self, state):
        return ["two"] * (self.end // 2) + ["one"] * (self.end % 2)


class Mirror(Walk):
    name = "mirror"

    def canonical(self, state):
        return state % 2


class Fast(Clock):
    """Its kernel is that of a clock with more hours, which misses the short way round."""

    name = "fast"

    def kernel(self, start):
        return Clock(self.hours * 9, start, self.goal_hour).kernel(start)


class Hasty(Walk):
    name = "hasty"

    def fewest_moves_left(self, state):
        return self.end if state == 2 else 0
