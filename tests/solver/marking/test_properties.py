"""Right files always pass, and no damage to one leaves it passing."""

from dataclasses import dataclass
from itertools import chain
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pipeline.inputs.plugins import load_rulebook
from solver import Puzzle, Style, parse, replay, solution_text, solve
from solver.marking import mark
from tests.support import DATA, ROOT, read_tsv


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


def steps_of(puzzle, style):
    """An export as its moves and states, each of which may be several lines."""
    best = solve(puzzle)
    states = list(replay(puzzle, best.moves))
    if style is Style.STEPS:
        return [f"Step {n}: {puzzle.format_state(state)}" for n, state in enumerate(states)], best
    drawings = [puzzle.draw_state(state) for state in states]
    return [drawings[0], *chain(*zip(best.moves, drawings[1:], strict=True))], best


@pytest.mark.parametrize("style", Style)
@pytest.mark.parametrize("puzzle", PUZZLES[:-1], ids=str)
def test_no_lost_line_passes(puzzle, style):
    text, best = exported(puzzle, style)
    lines = text.splitlines()
    first = len(puzzle.draw_state(puzzle.start()).splitlines()) if style is Style.MOVES else 1
    for index in range(first, len(lines)):
        above, below = lines[:index], lines[index + 1 :]
        assert not mark(puzzle, "\n".join(above), best).verdict.passes or index == first + 1
        assert not mark(puzzle, "\n".join(above + below), best).verdict.passes, lines[index]


@settings(max_examples=400)
@given(st.sampled_from(PUZZLES[:-1]), st.sampled_from(Style), st.data())
def test_no_state_with_a_mark_changed_passes_as_it_was(puzzle, style, data):
    parts, best = steps_of(puzzle, style)
    index = data.draw(st.sampled_from(range(0, len(parts), 2 if style is Style.MOVES else 1)))
    state = parts[index]
    begins = state.find(": ") + 2 if style is Style.STEPS else 0
    place = data.draw(st.sampled_from([n for n in range(begins, len(state)) if state[n].isalnum()]))
    other = data.draw(st.sampled_from("0123456789eiktxKNR?"))
    assume(other.lower() != state[place].lower())
    assume(other not in map(puzzle.format_state, replay(puzzle, best.moves)))  # That is no damage.
    parts[index] = state[:place] + other + state[place + 1 :]
    assert not mark(puzzle, "\n".join(parts), best).verdict.passes, parts


CHATTER = st.sampled_from(
    ["oops", "STEP: 7", "[step,hint,solve,exit]>", "Press Enter to go on", "Iterations: 1", "Trace",
     "DEBUG queue=12", "Thinking...", "===", "Elapsed: 1,200 ms", "id: kQ7bAAxc", "Board: a.txt"]
)  # fmt: skip


@settings(max_examples=400)
@given(st.sampled_from(PUZZLES[:-1]), st.sampled_from(Style), st.data())
def test_other_lines_between_states_change_nothing(puzzle, style, data):
    parts, best = steps_of(puzzle, style)
    for _ in range(3):
        parts.insert(data.draw(st.integers(1, len(parts) - 1)), data.draw(CHATTER))
    assert mark(puzzle, "\n".join(parts), best)[:2] == ("shortest", best.length), parts


@settings(max_examples=600)
@given(st.sampled_from(PUZZLES[:-1]), st.sampled_from([*Style, None]), st.data())
def test_a_move_inserted_anywhere_changes_the_length_or_the_verdict(puzzle, style, data):
    parts, best = steps_of(puzzle, style) if style else (None, solve(puzzle))
    lines = "\n".join(parts or best.moves).split("\n")
    near = [move for state in replay(puzzle, best.moves) for move, _ in puzzle.moves(state)]
    dress = data.draw(st.sampled_from(["{}", "{} cost=1", "Move 2: {}", "{} (again)"]))
    move = dress.format(data.draw(st.sampled_from(near)))
    assume(not isinstance(puzzle, Corridor) or dress == "{}")  # Its moves are labels' words.
    lines.insert(data.draw(st.integers(0, len(lines))), move)
    assert mark(puzzle, "\n".join(lines), best)[:2] != ("shortest", best.length), lines


RUSH_HOUR = "rush-hour ...B.....B..AA.B.C.....C.DDD........"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("C-2 D-1 B+3 A+4", "shortest"),
        ("Solution: C-2, D-1, B+3, A+4", "shortest"),
        ("['C-2', 'D-1', 'B+3', 'A+4']", "shortest"),
        ("My answer\n1. C-2\n2. D-1\n3. B+3\n4. A+4\nSolved in 4 moves", "shortest"),
        ("A+4\nC-2\nD-1\nB+3\nA+4", "illegal"),
        ("Z-9\nC-2\nD-1\nB+3\nA+4", "illegal"),
        ("C-2 D-1 B+3 A+4 A+1", "illegal"),
        ("C-2 D-1 B+3", "incomplete"),
        ("A right\nC-2\nD-1\nB+3\nA+4", "unreadable"),
        ("C-2\nslide D\nD-1\nB+3\nA+4", "unreadable"),
        ("C-2 twice\nD-1\nB+3\nA+4", "unreadable"),
    ],
)
def test_a_plugin_is_marked_as_strictly(text, verdict):
    puzzle = parse(RUSH_HOUR, load_rulebook([ROOT / "examples" / "rush_hour.py"]).catalog)
    assert mark(puzzle, text, solve(puzzle)).verdict == verdict


@dataclass(frozen=True)
class Tiles(Puzzle):
    """Words for moves, a tuple for a state, and a drawing whose numbers are lined up."""

    def start(self):
        return 0, 10, 2, 3

    def moves(self, state):
        gap = state.index(0)
        for move, place in [
            ("left" if gap % 2 else "right", gap ^ 1),
            ("up" if gap > 1 else "down", gap ^ 2),
        ]:
            yield move, tuple({0: state[place], state[place]: 0}.get(tile, tile) for tile in state)

    def is_goal(self, state):
        return state == (10, 3, 2, 0)

    def draw_state(self, state):
        return "{:2} {:2}\n{:2} {:2}".format(*state)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Right|DOWN", "shortest"),
        ("Move right|Move down", "shortest"),
        ("0 10|2 3||10 0|2 3||10 3|2 0", "shortest"),
        ("[0, 10]|[2, 3]||[10, 0]|[2, 3]||[10, 3]|[2, 0]", "shortest"),
        ("[[0, 10], [2, 3]]|[10,0,2,3]|We get (10, 3, 2, 0)", "shortest"),
        ("Start:|0 10|2 3|Goal:|10 3|2 0|right|down", "shortest"),
        ("0 10|2 3||10 0|2 3||10 3|2 0||[3, 10]|[2, 0]", "illegal"),
        ("0 10|2 3||10 0|2 3||10 3|2 0|Final state = 10 0 2 3", "incomplete"),
        ("0 10|3 2|right|down", "wrong-start"),
        ("0 10|two three|right|down", "unreadable"),
        ("Left|Down", "illegal"),
    ],
)
def test_a_plugin_may_be_written_as_freely(text, verdict):
    assert mark(Tiles(), text.replace("|", "\n"), solve(Tiles())).verdict == verdict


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


def test_a_fault_deep_among_moves_alone_has_its_line():
    puzzle = parse("clock 100000 1 50000")
    best = solve(puzzle)
    lines = list(best.moves)
    lines[40_000] = "forwrd"
    assert mark(puzzle, "\n".join(lines), best).message.startswith("line 40001: expected")


FRAGMENTS = ["\n", "\n\n", " ", "-", "|", "Step 0:", "Goal:", "move(A,B)", "frui", "0 0", "2", "R"]


@given(st.sampled_from(PUZZLES), st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=5)))
def test_any_text_gets_a_verdict(puzzle, fragments):
    result = mark(puzzle, "".join(fragments), solve(puzzle))
    assert result.message or result.verdict.passes


@pytest.mark.parametrize("style", Style)
@pytest.mark.parametrize(
    "line",
    ["water 2 5 3" + " 9" * 20_000, "chess " + "/".join(["Q" * 12] * 12)],
    ids=["jugs", "queens"],
)
def test_a_big_instance_is_marked_without_listing_its_moves(line, style, monkeypatch):
    puzzle = parse(line)
    text, best = exported(puzzle, style)
    monkeypatch.setattr(type(puzzle), "moves", None)
    for written in (text, "\n".join(best.moves)):
        assert mark(puzzle, written, best).verdict == "shortest"


@dataclass(frozen=True)
class WordLadder(Puzzle):
    """A move is the next word, and so is a state."""

    def start(self):
        return "cold"

    def moves(self, state):
        words = ["cord", "card", "ward", "warm", "word", "worm"]
        return [(word, word) for word in words if sum(map(str.__ne__, word, state)) == 1]

    def is_goal(self, state):
        return state == "warm"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("cord\nword\nworm\nwarm", "shortest"),
        ("cold -> cord -> word -> worm -> warm", "shortest"),
        ("cold\ncard\nward\nwarm", "illegal"),
    ],
)
def test_moves_that_look_like_states_are_told_by_the_layout(text, verdict):
    assert mark(WordLadder(), text, solve(WordLadder())).verdict == verdict
