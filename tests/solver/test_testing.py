"""The checks for plugin authors: our puzzles pass them, and each kind of fault fails them."""

from dataclasses import dataclass
from itertools import count

import pytest

from solver import Limits, Puzzle
from solver.puzzles import BUILT_IN
from solver.testing import check_puzzle

SAMPLES = {
    "clock": ["clock 15 2 14", "clock 2 1 2", "clock 1 1 1"],
    "water": ["water 4 5 3", "water 2 3 3 7", "water 1 4 6"],
    "fruitcake": ["fruitcake ta r t word=tart", "fruitcake ac ek - tower=any word=cake"],
    "chess": ["chess N4/1B1R1/P4/5", "chess 2PQ/1N2/N1B1/1K2 rules=solo", "chess P1P"],
}


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_built_in_puzzles_pass(name):
    check_puzzle(BUILT_IN[name], SAMPLES[name])


@dataclass
class Stairs(Puzzle):
    """Climb to the top, one step or two at a time."""

    top: int
    name = "stairs"

    @classmethod
    def parse(cls, words, options):
        return cls(int(words[0]))

    def arguments(self):
        return str(self.top)

    def start(self):
        return 0

    def moves(self, state):
        return [(f"+{rise}", state + rise) for rise in (1, 2) if state + rise <= self.top]

    def is_goal(self, state):
        return state == self.top


CALLS = count()


@pytest.mark.parametrize(
    ("member", "fault", "cause"),
    [
        ("arguments", lambda self: "five", "refuses its own"),
        ("arguments", lambda self: str(self.top + 1), "reads back as another"),
        ("start", lambda self: [0], "not hashable"),
        ("moves", lambda self, state: [("go up", 5)], "not one printable word"),
        ("moves", lambda self, state: [("up", 4), ("up", 5)], "have one name"),
        ("moves", lambda self, state: [(str(next(CALLS)), 5)], "vary between calls"),
        ("apply", lambda self, state, move: state + 1, "apply and moves disagree"),
        ("format_state", lambda self, state: "a\nb", "format_state"),
        ("draw_state", lambda self, state: "a\n\nb", "blank"),
        ("canonical", lambda self, state: state % 2, "canonical joins"),
        ("goals", lambda self: [3], "no goal"),
        ("reversible", True, "reversible is false"),
        ("why_unsolvable", lambda self, state: "too steep", "`why_unsolvable` is false"),
        ("equal_lengths", True, "`equal_lengths` is false"),
        ("random", classmethod(lambda cls, rng, options: cls(next(CALLS))), "one seed"),
    ],
)
def test_a_fault_is_named(member, fault, cause):
    check_puzzle(Stairs, ["stairs 5"])
    with pytest.raises(AssertionError, match=cause):
        check_puzzle(type("Faulty", (Stairs,), {member: fault}), ["stairs 5"])


def test_nothing_passes_for_want_of_checking():
    with pytest.raises(AssertionError, match="at least one"):
        check_puzzle(Stairs, [])
    with pytest.raises(AssertionError, match="too hard to check"):
        check_puzzle(Stairs, ["stairs 1000000"], states=5, limits=Limits(memory=10_000))
