from dataclasses import dataclass

from solver import CellPuzzle, Option, Rule


@dataclass
class Track(CellPuzzle):
    """Walk to square 0. `parse` forgets to keep its option."""

    text: str
    name = "track"

    @classmethod
    def parse(cls, words, options):
        return cls(" ".join(words))

    def arguments(self):
        return self.text

    options = {"wrap": Option("off", ("on", "off"))}  # noqa: RUF012
    wrap: str = "off"

    def start(self):
        return (int(self.text),)

    def rules(self):
        for square in range(9 + (self.wrap == "on")):
            yield Rule("right", {0: square}, {0: (square + 1) % 10})
            yield Rule("left", {0: (square + 1) % 10}, {0: square})

    def goal_patterns(self):
        return [{0: 0}]
