"""The examples' files and solutions, as their communities write them. A `¶` is a line end."""

import pytest

from solver import parse, solve
from solver.marking import mark
from tests.pipeline.plugins.test_examples import CATALOG
from tests.solver.reading.support import listed, refusal

EIGHT, SPIRAL = "1,2,3/4,0,6/7,5,8", "2,8,3/1,6,4/7,0,5 goal=1,2,3/8,0,4/7,6,5"
ROOM, HALL = "#####|#@$.#|#####", "######|#@$-.#|######"


@pytest.mark.parametrize(
    ("name", "text", "instances"),
    [
        ("tiles", "The 8-puzzle¶3 x 3¶¶1 2 3¶4 x 6¶# last row¶7 5 8", [EIGHT]),
        ("tiles", "[[1 2 3]¶ [4 0 6]¶ [7 5 8]]", [EIGHT]),
        ("tiles", "((1,2,3),(4,0,6),(7,5,8))¶[[1, 2], [0, 3]]", [EIGHT, "1,2/0,3"]),
        ("tiles", "[¶  [1, 2, 3],¶  [4, 0, 6],¶  [7, 5, 8]¶]", [EIGHT]),
        ("tiles", "My first puzzle¶1 2 3¶4 0 6¶7 5 8", [EIGHT]),
        ("tiles", "1,2,3¶4,,6¶7,5,8", [EIGHT]),
        ("tiles", "3 2¶¶3 1¶5 2¶0 4", ["3,1/5,2/0,4"]),
        ("tiles", "Start:¶2 8 3¶1 6 4¶7 _ 5¶Target:¶1 2 3¶8 _ 4¶7 6 5", [SPIRAL]),
        ("tiles", "Goal: 1 2 3 8 0 4 7 6 5¶Start: 2 8 3 1 6 4 7 0 5", [SPIRAL]),
        ("tiles", "283164705 goal=123804765", [SPIRAL]),
        ("tiles", "1 2¶0 3¶Goal:¶0 1¶2 3", ["1,2/0,3 gap=first"]),
        ("pancakes", "3¶3 1 2¶4¶4 2 1 3", ["3 1 2", "4 2 1 3"]),
        ("pancakes", "Stack 1¶3 1 2¶Stack 2¶2 1", ["3 1 2", "2 1"]),
        ("sokoban", "#1¶#####¶#@$.#¶#####¶# Level two¶######¶#@$ .#¶######", [ROOM, HALL]),
        ("sokoban", "5#|#@$.#|5#¶2(3#)|#@$-.#|¶6#", [ROOM, HALL]),
        ("sokoban", "#####¶; a note¶#@$.#¶#####¶* 1 move¶Solution: R", [ROOM]),
        (
            "rush-hour",
            "Card 1¶......¶......¶RR....¶......¶......¶......",
            [f"{'RR':o^26}{'o' * 10}"],
        ),
        ("pegs", "Small¶ xx¶xxo", ["-oo/oo."]),
    ],
)
def test_an_ordinary_file_is_read(name, text, instances):
    found = listed(text.replace("¶", "\n"), f"/a.{name}", catalog=CATALOG)
    assert list(found.values()) == [f"{name} {words}" for words in instances]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("tiles", "Start¶1 2¶0 3¶¶Ziel¶1 2¶3 0", "headed Start"),
        ("tiles", "1 2¶0 3¶Goal:¶1 2 3¶4 5 0", "the shape of the board"),
        ("tiles", "1 2 a¶4 0 6¶7 5 8", "unknown piece 'a'"),
        ("tiles", "1 2 3 0¶4 5 6 7¶8 9 10 10", "each tile from 1 up once"),
        ("pancakes", "3¶1¶0¶2", "could be 'pancakes 4 2 1 3' or 'pancakes 2 1 3'"),
        ("pancakes", "3 x 1", "each size from 1 up once"),
        ("pancakes", "No flips of two¶3 1 2", "the word 'flips'"),
        ("river", "boat wolves sheep¶2 3 3", "may name the numbers below"),
        ("sokoban", "#####¶#pb.#¶#####", "'p' is none of the marks"),
        ("pegs", "o¶oo¶ooo¶o.oo", "a triangle"),
        ("pegs", " o o¶o . o¶ o o", "staggered"),
        ("rush-hour", "......¶......¶AA..RR¶......¶......¶......", "could be A or R"),
    ],
)
def test_a_doubtful_file_is_refused_by_cause(name, text, cause):
    assert cause in refusal(text.replace("¶", "\n"), f"/a.{name}", catalog=CATALOG)


TILES, CARD = "tiles 1,2,3/0,4,6/7,5,8", "rush-hour .........B..XX.B.C.....C............"


@pytest.mark.parametrize(
    ("instance", "text", "verdict"),
    [
        (TILES, "Ed Rudd¶Solution of length 3: RDR", "shortest"),
        (TILES, "path_to_goal: ['Right', 'Down', 'Right']¶nodes_expanded: 10", "shortest"),
        (TILES, "LUL", "unreadable"),
        (TILES, "123046758¶left¶123406758¶up¶123456708¶left¶123456780", "shortest"),
        (TILES, "RDXR", "unreadable"),
        (TILES, "RDD", "illegal"),
        ("sokoban ########|#@--$-.#|########", "2(r)2R (4 moves)", "shortest"),
        ("sokoban ########|#@--$-.#|########", "2r3R", "illegal"),
        (CARD, "BD2, CD1, XR6", "shortest"),
        (CARD, "BR2 CD1 XR4", "illegal"),
        ("pancakes 2 0 1", "2 0 1¶1 0 2¶0 1 2", "shortest"),
        ("pegs oo.o", "A1-C1¶D1-B1", "shortest"),
    ],
)
def test_a_solution_is_marked(instance, text, verdict):
    puzzle = parse(instance, CATALOG)
    assert mark(puzzle, text.replace("¶", "\n"), solve(puzzle)).verdict == verdict
