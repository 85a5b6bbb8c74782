from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solver import Chess, Clock, Fruitcake, Water, parse
from solver.puzzles import BUILT_IN
from solver.reading import Context
from solver.reading.fast_path import read_tidy
from solver.reading.files import read_file
from tests.solver.reading.support import GRID, entries, listed, read
from tests.solver.reading.test_boards import GRIDS
from tests.solver.reading.test_plugins import CATALOG

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

FRAGMENTS = [
    *'\n\n\n\r\t   ,;|/.-_*+=:#[]()"%\0x0145NBKkrfé♘│²٣\xa0',
    *("water", "clock", "chess", "fruitcake", "water-sort", "java", "Level", "Tower A:", "B:"),
    *("krf", "uict", "ae", "tower=", "word=", "hours", "start", "goal", "amount", "jugs", "4x4"),
    *("N . .\n", "+---+\n", "----\n", "Bc4", "a b c\n", "1,000", "4 5 3\n"),
]
PATHS = ["", "/a.water", "/clock/a", "/a.fen", "/fruitcake.txt", "/water-sort/a"]

numbers = st.integers(1, 10**30)
waters = st.builds(Water, numbers, st.lists(numbers, min_size=1, max_size=6).map(tuple))
clocks = st.integers(1, 10**6).flatmap(
    lambda hours: st.builds(Clock, st.just(hours), st.integers(1, hours), st.integers(1, hours))
)


@st.composite
def fruitcakes(draw):
    word = draw(
        st.sampled_from(["fruitcake", "pudding"]) | st.text("abcknrp", min_size=1, max_size=9)
    )
    letters = "".join(draw(st.permutations(word)))
    low, high = sorted(draw(st.integers(0, len(word))) for _ in range(2))
    towers = letters[:low], letters[low:high], letters[high:]
    return Fruitcake(towers, draw(st.sampled_from(["A", "B", "C", "any"])), word)


@st.composite
def boards(draw, smallest=1):
    width = draw(st.integers(smallest, 8))
    row = st.text(st.sampled_from("......KQRBNP"), min_size=width, max_size=width)
    rows = st.lists(row, min_size=smallest, max_size=8).filter(
        lambda rows: "".join(rows).strip(".")
    )
    return Chess(tuple(draw(rows)), draw(st.sampled_from(["standard", "solo"])))


@st.composite
def damaged_grids(draw):
    grid = draw(st.sampled_from(GRIDS))
    place = draw(st.integers(0, len(grid)))
    return grid[:place] + draw(st.sampled_from(FRAGMENTS)) + grid[place + draw(st.integers(0, 3)) :]


puzzles = waters | clocks | fruitcakes() | boards()
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join) | damaged_grids()


@settings(seeded, max_examples=1000)
@given(st.binary() | texts.map(str.encode), st.sampled_from(PATHS))
def test_any_bytes_give_an_instance_or_a_located_error(data, path):
    found = entries(data, path, catalog=CATALOG)
    lines = [entry.line for entry in found]
    assert lines == [0] or (lines == sorted(set(lines)) and lines[0] > 0)
    for entry in found:
        if entry.puzzle is None:
            assert entry.error.cause.isprintable()
            assert entry.error.line or entry.error.cause.startswith(
                ("the file holds", "not a plain")
            )
        else:
            assert parse(str(entry.puzzle), CATALOG) == entry.puzzle


@seeded
@given(st.lists(puzzles, min_size=2, max_size=4), st.sampled_from(PATHS))
def test_printing_then_reading_changes_nothing(puzzles, path):
    lines = [str(puzzle) for puzzle in puzzles]
    assert listed("\n".join(lines), path) == dict(enumerate(lines, start=1))
    for line in lines:
        assert read(line, path) == read(f"Level 1\n{line.upper()}\n", path) == line


@seeded
@given(fruitcakes() | boards())
def test_drawing_then_reading_changes_nothing(puzzle):
    options = "".join(f"{name}={getattr(puzzle, name)}\n" for name in puzzle.options)
    assert read(options + puzzle.draw_state(puzzle.start())) == str(puzzle)


@seeded
@given(boards(smallest=3), st.sampled_from(["", " ", ",", "|"]), st.data())
def test_an_unknown_letter_on_a_board_is_named(board, between, data):
    cells = [list(row) for row in board.rows]
    row = data.draw(st.integers(0, len(cells) - 1))
    letter = data.draw(st.sampled_from("ACEFOSTXaeilox0?é"))
    cells[row][data.draw(st.integers(0, len(cells[0]) - 1))] = letter
    (entry,) = entries("\n".join(between.join(row) for row in cells))
    assert entry.error.located("f").startswith(f"f:{row + 1}: unknown piece {letter!r}")


@pytest.mark.parametrize(
    "tidy",
    ["# my\nwater 4 5 3\n", "15 2 14", "fruit\n-\ncake", "4 5\n" + GRID, "clock 9 1 2\nwater 4 5"],
)
def test_the_shortcuts_agree_with_the_full_readers(tidy):
    assert read_tidy(tidy.encode(), "/clock/a", Context(BUILT_IN))
    for place, fragment, cut in product(range(len(tidy) + 1), FRAGMENTS, (0, 1)):
        data = (tidy[:place] + fragment + tidy[place + cut :]).encode()
        if tidy_entries := read_tidy(data, "/clock/a", Context(BUILT_IN)):
            careful = read_file(data, "/clock/a", Context(BUILT_IN))
            assert [entry[:2] for entry in careful] == [entry[:2] for entry in tidy_entries], data
