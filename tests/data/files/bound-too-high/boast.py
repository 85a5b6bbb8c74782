from dataclasses import dataclass

from solver import Puzzle


@dataclass
class Boast(Puzzle):
    """A lower bound that says too much, as the path found then shows."""

    text: str
    name = "boast"

    @classmethod
    def parse(cls, words, options):
        return cls(" ".join(words))

    def arguments(self):
        return self.text

    def start(self):
        return 0

    def moves(self, state):
        return [
            (move, state + step)
            for move, step in (("step", 1), ("leap", 5))
            if state + step <= int(self.text)
        ]

    def is_goal(self, state):
        return state == int(self.text)

    def fewest_moves_left(self, state):
        return 0 if self.is_goal(state) else 40 if state % 5 == 0 else int(self.text) - state
