"""The rules and the one-line forms."""

import pytest
from hypothesis import given, settings

from solver import IllegalMove, InvalidInstance, Status, Style, parse, solution_text, solve
from tests.solver.strategies import instances


def legal_moves(line, *played):
    puzzle = parse(line)
    state = puzzle.start()
    for move in played:
        state = puzzle.apply(state, move)
    return " ".join(move for move, _ in puzzle.moves(state))


@settings(max_examples=200)
@given(instances)
def test_printing_and_reading_changes_nothing(puzzle):
    assert parse(str(puzzle)) == puzzle


@given(instances)
def test_applying_a_move_gives_the_state_that_it_was_listed_with(puzzle):
    for _, state in puzzle.moves(puzzle.start()):
        for move, child in puzzle.moves(state):
            assert puzzle.apply(state, move) == child


def test_options_print_in_order_and_only_when_they_differ():
    assert str(parse("Fruitcake E i P WORD=Pie tower=b")) == "fruitcake e i p tower=B word=pie"
    assert str(parse("fruitcake krf uict ae tower=A word=fruitcake")) == "fruitcake krf uict ae"


@pytest.mark.parametrize(
    ("line", "played", "expected"),
    [
        ("clock 3 1 2", [], "forward backward"),
        ("water 1 5 3 2", ["fill(2)"], "fill(1) fill(3) empty(2) pour(2,1) pour(2,3)"),
        ("fruitcake fruit - cake", [], "move(A,B) move(A,C) move(C,A) move(C,B)"),
        ("chess RPN", [], "Ra1xb1"),
        ("chess P1P/1P1/P1P", [], "Pb2xa3 Pb2xc3 Pa1xb2 Pc1xb2"),
        ("chess RK", [], "Ra1xb1 Kb1xa1"),
        ("chess RK rules=solo", [], "Kb1xa1"),
        ("chess RPPP rules=solo", ["Ra1xb1"], "Rb1xc1"),
        ("chess RPPP rules=solo", ["Ra1xb1", "Rb1xc1"], ""),
        ("chess 22RRR1", ["Rx1xy1"], "Rw1xy1 Ry1xw1"),
    ],
)
def test_legal_moves_in_order(line, played, expected):
    assert legal_moves(line, *played) == expected


@pytest.mark.parametrize(
    ("line", "move"),
    [
        ("clock 3 1 2", "sideways"),
        ("water 4 5 3", "fill(3)"),
        ("water 4 5 3", "fill(0)"),
        ("water 4 5 3", "pour(1,1)"),
        ("water 4 5 3", "fill(1,2)"),
        ("fruitcake krf uict ae", "move(A,A)"),
        ("chess RPN", "Ra1xc1"),
        ("chess RPN", "Qa1xb1"),
        ("chess R1N", "Ra1xb1"),
        ("chess RPN", ""),
    ],
)
def test_illegal_moves_are_refused(line, move):
    with pytest.raises(IllegalMove):
        legal_moves(line, move)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("water 3 6 4", "multiple of 2"),
        ("water 7 5 3", "does not fit the largest jug"),
        (f"water 1 {2 * 10**40} {4 * 10**40 + 2}", "multiple of 2"),
        ("chess KQK rules=solo", "more than one"),
        ("chess BB/2", "a2 and b2"),
    ],
)
def test_a_proof_comes_before_any_search(line, reason):
    result = solve(line)
    assert (result.status, result.states) == (Status.UNSOLVABLE, 0)
    assert reason in result.message


def test_equal_jugs_count_as_one():
    assert solve("water 4" + " 3" * 12 + " 5", "python").states < 100


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("watr 4 5 3", "unknown puzzle 'watr'"),
        ("clock 12 13 1", "1..12, got 13"),
        ("clock 20000002 1 10000002", "10,000,000 moves"),
        ("water 4 5 -3", "capacity must be positive, got -3"),
        ("water 4.5 5 3", "4.5"),
        ("water 4 1_0", "1_0"),
        ("water 4", "at least one jug"),
        ("water 4 " + "9" * 101, "100 digits"),
        ("water 4 5 3 tower=B", "no option 'tower'"),
        ("fruitcake krf uict ax", "missing 'e'; extra 'x'"),
        ("fruitcake krf uict ae tower=D", "A, B, C, any"),
        (f"fruitcake {'a' * 27} - - word={'a' * 27}", "26 letters"),
        ("chess N3/1X2", "'X'"),
        ("chess N3/1B", "row 2"),
        ("chess N26", "26 x 26"),
        ("chess 4/4", "no pieces"),
    ],
)
def test_a_bad_instance_gets_its_cause(line, cause):
    with pytest.raises(InvalidInstance) as refusal:
        parse(line)
    assert cause in refusal.value.cause


@pytest.mark.parametrize(
    ("line", "style", "expected"),
    [
        ("clock 15 2 15", Style.MOVES, "2\nbackward\n1\nbackward\n15\n"),
        ("water 2 5 3", Style.STEPS, "Step 0: 0 0\nStep 1: 5 0\nStep 2: 2 3\n"),
        ("fruitcake fruitcak - e", Style.MOVES, "fruitcak\n-\ne\nmove(C,A)\nfruitcake\n-\n-\n"),
        ("chess R1/P1", Style.MOVES, "R .\nP .\nRa2xa1\n. .\nR .\n"),
        ("chess R1/P1", Style.STEPS, "Step 0: R1/P1\nStep 1: 2/R1\n"),
        ("clock 1 1 1", Style.MOVES, "1\n"),
    ],
)
def test_solution_text(line, style, expected):
    assert "".join(solution_text(parse(line), solve(line).moves, style)) == expected
