"""Right files always pass, and no damage to one leaves it passing."""

from dataclasses import dataclass
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from solver import Puzzle, Style, parse, replay, solution_text, solve
from solver.marking import mark
from tests.support import DATA, read_tsv


@dataclass(frozen=True)
class Corridor(Puzzle):
    """A drawing with comment marks, rules and indents in it, and moves that look like labels."""

    def start(self):
        return 0

    def moves(self, state):
        yield from [("End", state + 1), ("end", 0), ("step1", state)]

    def is_goal(self, state):
        return state == 3

    def draw_state(self, state):
        return f"#####\n{' ' * state}x\n-----"


@dataclass(frozen=True)
class Countdown(Puzzle):
    """Moves and states are both bare numbers."""

    def start(self):
        return 8

    def moves(self, state):
        return [(str(step), state - step) for step in (2, 3) if step <= state]

    def is_goal(self, state):
        return state == 0


PUZZLES = [
    *map(
        parse,
        [
            "clock 15 2 14",
            "water 4 5 3",
            "fruitcake frui ect ak",
            "fruitcake - emit - word=time tower=C",
            "chess 1RQ1/3P/BN2/P3",
            "chess RRRRK rules=solo",
            "chess R/R/1/N",
            "chess 23R1R/23N2",
        ],
    ),
    Corridor(),
    Countdown(),
]


def exported(puzzle, style):
    best = solve(puzzle)
    return "".join(solution_text(puzzle, best.moves, style)), best


@pytest.mark.parametrize("style", Style)
def test_every_export_is_shortest(style):
    known = [parse(row["instance"]) for row in read_tsv(DATA / "generated.tsv")[::3]]
    for puzzle in [*PUZZLES, *known]:
        text, best = exported(puzzle, style)
        if best.length is not None:
            assert mark(puzzle, text, best) == ("shortest", best.length, best.length, None), puzzle


@pytest.mark.parametrize("puzzle", PUZZLES, ids=str)
def test_states_alone_and_moves_alone_are_enough(puzzle):
    best = solve(puzzle)
    for lines in (best.moves, map(puzzle.draw_state, replay(puzzle, best.moves))):
        assert mark(puzzle, "\n\n".join(lines), best)[:2] == ("shortest", best.length)


@pytest.mark.parametrize("style", Style)
@pytest.mark.parametrize("puzzle", PUZZLES[:-1], ids=str)
def test_no_lost_or_damaged_line_passes(puzzle, style):
    text, best = exported(puzzle, style)
    lines = text.splitlines()
    first = len(puzzle.draw_state(puzzle.start()).splitlines()) if style is Style.MOVES else 1
    for index in range(first, len(lines)):
        above, line, below = lines[:index], lines[index], lines[index + 1 :]
        assert not mark(puzzle, "\n".join(above), best).verdict.passes or index == first + 1
        assert not mark(puzzle, "\n".join(above + below), best).verdict.passes, line
        for damaged in ([f"{line}z"], [line, "oops"]):
            result = mark(puzzle, "\n".join(above + damaged + below), best)
            assert result.verdict == "illegal"
            assert result.message.startswith(f"line {index + len(damaged)}:"), (damaged, result)


@pytest.mark.parametrize("gap", ["", "\n", "\n\n"])
@pytest.mark.parametrize("with_moves", [False, True])
def test_blank_towers_are_told_from_blank_lines_between_steps(gap, with_moves):
    rng = Random(1)
    for _ in range(60):
        letters = "".join(rng.sample("abcd  ", 6)).split(" ")
        puzzle = parse(f"fruitcake {' '.join(t or '-' for t in letters)} word=abcd tower=any")
        best = solve(puzzle)
        drawings = ["\n".join(state) + "\n" for state in replay(puzzle, best.moves)]
        headings = [""] + [f"{gap}{move}\n" if with_moves else gap for move in best.moves]
        text = "".join(map(str.__add__, headings, drawings))
        assert mark(puzzle, text, best)[:2] == ("shortest", best.length), text


@pytest.mark.parametrize("style", Style)
def test_a_fault_deep_in_a_long_file_has_its_line(style):
    puzzle = parse("clock 100000 1 50000")
    text, best = exported(puzzle, style)
    lines = text.splitlines()
    lines[40_000] += "0"
    assert mark(puzzle, text, best).verdict == "shortest"
    assert mark(puzzle, "\n".join(lines), best).message.startswith("line 40001: expected")


FRAGMENTS = ["\n", "\n\n", " ", "-", "|", "Step 0:", "Goal:", "move(A,B)", "frui", "0 0", "2", "R"]


@given(st.sampled_from(PUZZLES), st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=5)))
def test_any_text_gets_a_verdict(puzzle, fragments):
    result = mark(puzzle, "".join(fragments), solve(puzzle))
    assert result.message or result.verdict.passes
