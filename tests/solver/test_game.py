import pytest

from solver import IllegalMove, Limits, Status, parse
from solver.game import Game
from tests.support import needs_kernels

LINE = parse("chess RR2PNN")


def test_advice_starts_from_the_current_position():
    assert list(Game(LINE, ["Rb1xe1", "Re1xf1"]).advise().moves) == ["Ra1xf1", "Rf1xg1"]


def test_a_lost_game_learns_how_far_back_it_could_be_won():
    board, moves = parse("chess RPQ/N2/1BP"), ["Ra3xb3", "Bb1xa2", "Rb3xc3"]
    assert [Game(board, moves[:count]).advise().back for count in range(4)] == [None, None, 1, 2]
    assert Game(board, moves).advise().status is Status.UNSOLVABLE


def test_a_board_that_was_never_winnable_is_hopeless():
    advice = Game(parse("chess RP/2/1N/2/P1"), ["Ra5xb5"]).advise()
    assert (advice.status, advice.back, advice.hopeless) == (Status.UNSOLVABLE, None, True)


def test_running_out_of_time_is_not_losing():
    endless = parse("chess P7" + "/1RRRRRRR" * 7)
    assert Game(endless).advise(Limits(seconds=0.01)).status is Status.TIMEOUT


@needs_kernels
def test_advice_has_the_tables_that_solve_has():
    puzzle = parse("fruitcake ch prgotl ebyaiun word=uncopyrightable")
    advice = Game(puzzle, ["move(A,B)"]).advise(Limits(memory=2**26))
    assert (advice.status, len(advice.moves)) == (Status.SOLVED, 33)


def test_illegal_moves_are_refused():
    with pytest.raises(IllegalMove):
        Game(LINE, ["Ra1xe1"])
