from dataclasses import dataclass

from solver import Puzzle


@dataclass
class Doubling(Puzzle):
    """Add one or double, with moves written in Python."""

    text: str
    name = "doubling"

    @classmethod
    def parse(cls, words, options):
        return cls(" ".join(words))

    def arguments(self):
        return self.text

    def start(self):
        return 1

    def moves(self, state):
        return [
            (move, to)
            for move, to in (("add", state + 1), ("double", 2 * state))
            if to <= int(self.text)
        ]

    def is_goal(self, state):
        return state == int(self.text)

    def goals(self):
        return [int(self.text)]
