"""A plugin whose own attributes have names that a later release might want."""

from dataclasses import dataclass
from types import MappingProxyType

from solver import InvalidInstance, Option, Puzzle


@dataclass(frozen=True)
class Counter(Puzzle[int]):
    goal: int
    rules: str
    step: str

    name = "counter"
    extensions = (".count",)
    options = MappingProxyType(
        {"rules": Option("double", ("double", "triple")), "step": Option("1")}
    )

    reader = int
    notation = "at {}"
    parts = ("add", "times")

    @classmethod
    def parse(cls, words, options):
        if len(words) != 1:
            raise InvalidInstance("a counter has one goal")
        return cls(cls.reader(words[0]), options["rules"], options["step"])

    @staticmethod
    def generator(rng):
        return rng.randrange(2, 200)

    @classmethod
    def random(cls, rng, options):
        return cls(cls.generator(rng), options["rules"], options["step"])

    def arguments(self):
        return str(self.goal)

    def start(self):
        return 1

    def moves(self, state):
        results = state + int(self.step), state * (2 if self.rules == "double" else 3)
        return [move for move in zip(self.parts, results, strict=True) if move[1] <= self.goal]

    def is_goal(self, state):
        return state == self.goal

    def scene(self, state):
        return self.notation.format(state)

    def format_state(self, state):
        return self.scene(state)
