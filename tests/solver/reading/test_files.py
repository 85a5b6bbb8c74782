import pytest

from pipeline.inputs.files import Finder
from solver import InvalidInstance, solve
from solver.puzzles import BUILT_IN
from solver.reading import Context, read_one
from tests.solver.reading.support import BOARD, GRID, TOWERS, entries, listed, read, refusal
from tests.support import ROOT


def test_a_list_may_mix_puzzles():
    text = f"# all four\nclock 15 2 14\n\nWater: 4, 5, 3\n{TOWERS} tower=any\n{BOARD} # easy\n"
    assert listed(text) == {
        2: "clock 15 2 14",
        4: "water 4 5 3",
        5: f"{TOWERS} tower=any",
        6: BOARD,
    }


@pytest.mark.parametrize(
    "bad",
    [
        "watr 4 5 3", "Watr 4 5 3", "watr 4", "hanoi 3", "water 4 x", "water four five",
        "4 5 3", "frutcake krf uict ae", "ches N1/1B", "chess X", "fruitcake abc def ghi",
        "???", "water 4 5 \0", "rush-hour ooooooooooooAAoooooooooooooooooooooo",
    ],
)  # fmt: skip
def test_a_bad_line_spoils_only_itself_even_beside_one_good_line(bad):
    assert listed(f"water 4 5 3\n{bad}\n") == {1: "water 4 5 3", 2: None}
    assert listed(f"{bad}\nwater 4 5 3\n") == {1: None, 2: "water 4 5 3"}
    assert entries(f"\n\n{bad}\nwater 4 5 3\n")[0].error.line == 3


def test_a_list_has_no_captions():
    assert listed("My jugs\nwater 4 5 3\nwater 2 7 5") == {
        1: None,
        2: "water 4 5 3",
        3: "water 2 7 5",
    }


def test_an_invalid_entry_knows_its_puzzle():
    assert [entry.name for entry in entries("water 0 1\nwatr 4 5\nchess X")] == [
        "water",
        None,
        "chess",
    ]


@pytest.mark.parametrize("option", ["tower=B", "tower: b", "TOWER = B", "tower=B,,", "Tower:\tB"])
def test_an_option_may_stand_anywhere(option):
    for text in (
        f"{option}\nkrf\nuict\nae",
        f"krf\nuict\nae\n{option}",
        f"A: krf\nB: uict\nC: ae\n{option}",
        f"{TOWERS} {option}",
        f"krf uict ae {option}",
        f"{TOWERS}\n{option}",
    ):
        assert read(text) == f"{TOWERS} tower=B"


def test_the_line_beats_the_file_and_the_file_beats_set():
    options = {"tower": "C", "rules": "solo"}
    assert listed(
        f"{TOWERS} tower=A\n{TOWERS}\nwater 4 5 3\n{BOARD}\ntower=B", options=options
    ) == {
        1: TOWERS,
        2: f"{TOWERS} tower=B",
        3: "water 4 5 3",
        4: f"{BOARD} rules=solo",
    }
    assert read("krf\nuict\nae\n", options=options) == f"{TOWERS} tower=C"
    assert read(GRID, options=options) == f"{BOARD} rules=solo"


def test_an_option_at_the_end_of_a_long_list_holds_for_its_first_line():
    found = entries(f"{TOWERS}\n" * 4000 + "tower=any\n")
    assert [str(entry.puzzle) for entry in found] == [f"{TOWERS} tower=any"] * 4000


def test_a_bad_option_line_spoils_the_instances_that_rely_on_it():
    assert listed(f"tower=D\n{TOWERS}\n{TOWERS} tower=B\nwater 4 5 3") == {
        1: None,
        2: None,
        3: f"{TOWERS} tower=B",
        4: "water 4 5 3",
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("krf\nuict\nae\ntower=D", "f:4: tower must be one of A, B, C, any, got 'D'"),
        ("tower=B\nkrf\nuict\nae\ntower=C", "f:5: tower is already 'B'"),
        ("krf\nuict\nae\ntowr=B", "f:4: unknown option 'towr'"),
        ("towr: B\nkrf\nuict\nae", "f:1: unknown label 'towr'"),
        ("krf\nuict\nae\nGoal: tower B", "f:4: 'Goal: tower B' speaks of the instance"),
        ("rule: solo\n" + GRID, "f:1: 'rule: solo' speaks of"),
        (f"{TOWERS}\ntowr=B", "f:2: unknown option 'towr'"),
        (GRID + "rules solo", "f:5: "),
        (f"{TOWERS} tower=B tower=C", "two different values"),
        (f"{TOWERS} colour=red", "fruitcake has no option 'colour'"),
    ],
)
def test_a_faulty_option_is_never_ignored(text, message):
    assert message in refusal(text)


def test_read_one_wants_exactly_one():
    assert str(read_one(b"# one\nwater 4 5 3\n", "", Context(BUILT_IN))) == "water 4 5 3"
    with pytest.raises(InvalidInstance, match="several instances"):
        read_one(b"water 4 5 3\nwater 2 7 5\n", "", Context(BUILT_IN))
    with pytest.raises(InvalidInstance, match="must be positive"):
        read_one(b"water 4 0\n", "", Context(BUILT_IN))


def test_the_samples_are_valid_and_the_42nd_has_a_solution():
    found = [e for f in Finder([ROOT / "instances"], BUILT_IN) for e in entries(f.read(), f.path)]
    assert [entry.error for entry in found if entry.error] == []
    distinct = list(dict.fromkeys(entry.puzzle for entry in found))
    assert {puzzle.name for puzzle in distinct} == set(BUILT_IN)
    assert solve(distinct[41]).length > 3


@pytest.mark.parametrize(
    "note", ["Towers", "Towers of Fruitcake", "12 March 2024", "Mar 12, 2024", "Die Hard 3"]
)
@pytest.mark.parametrize(
    ("text", "instance"),
    [
        ("A: krf\nB: uict\nC: ae\n", TOWERS),
        (GRID, BOARD),
        ("water 4 5 3\n", "water 4 5 3"),
        ("hours;start;goal\n15;2;14\n", "clock 15 2 14"),
    ],
)
def test_a_note_is_no_label_and_no_row_of_numbers(note, text, instance):
    assert read(f"{note}\n{text}") == read(f"{text}{note}") == instance
