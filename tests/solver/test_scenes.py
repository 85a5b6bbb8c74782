"""The pieces and gestures that a board gets with no code of its own."""

import re
from dataclasses import dataclass
from itertools import islice

import pytest

from examples.lunar_lockout import LunarLockout
from examples.pegs import Pegs
from examples.rush_hour import RushHour
from examples.sokoban import Sokoban
from examples.tiles import Tiles
from pipeline.inputs.plugins import load_rulebook
from solver import CellPuzzle, Rule, parse
from solver.scenes import scene_of
from solver.scenes.pictures import RED
from tests.support import ROOT


class BareRushHour(RushHour):
    """Parts are not inherited, so this has no scene."""


CATALOG = {kind.name: kind for kind in (LunarLockout, Pegs, BareRushHour, Sokoban, Tiles)}


@dataclass
class Board(CellPuzzle):
    cells: str
    width: int
    listed: list

    def start(self):
        return self.cells

    def rules(self):
        return self.listed

    def goal_patterns(self):
        return [{0: "?"}, {1: "?"}]

    def cell_places(self):
        return [divmod(cell, self.width) for cell in range(len(self.cells))]


def gestures(puzzle):
    """Such as `L 12>11 12 ArrowLeft`: the move, a drag, a tap and a key."""

    def short(name):
        return re.sub("row | column ", "", name or "")

    return [
        " ".join(
            filter(
                None,
                [*g.moves, f"{short(g.source)}>{short(g.target)}".strip(">"), short(g.tap), g.key],
            )
        )
        for g in scene_of(puzzle).all_gestures(puzzle.start())
    ]


def picture(puzzle):
    return scene_of(puzzle).picture(puzzle.start())


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("pegs oo.oo", ["a1-c1 a1>c1", "e1-c1 e1>c1"]),
        ("lunar-lockout X..o.....................", ["d5L d5>b5", "a5R a5>c5"]),
        ("tiles 1,2/3,0", ["U 12>22 12 ArrowUp", "L 21>22 21 ArrowLeft"]),
        ("sokoban ######|#-@$.#|######", ["l 23>22 22 ArrowLeft", "R 23>24 24 ArrowRight"]),
        (f"rush-hour {'o' * 12}oAAoox{'o' * 18}", ["A-1 32>31", "A+1 33>34", "A+2 33>35"]),
    ],
)
def test_a_gesture_follows_the_piece_that_made_the_move(line, expected):
    assert gestures(parse(line, CATALOG)) == expected


def test_a_light_is_tapped_even_where_lights_seem_to_slide():
    def toggle(*lights):
        return tuple("#."[light == "#"] for light in lights)

    def cross(y, x):
        return tuple(n for n in range(9) if abs(n // 3 - y) + abs(n % 3 - x) < 2)

    places = [divmod(cell, 3) for cell in range(9)]
    rules = [Rule(f"press{y}{x}", changes={cross(y, x): toggle}) for y, x in places]
    lights = Board("##.......", 3, rules)
    assert gestures(lights) == [f"press{y}{x} {y + 1}{x + 1}" for y, x in places]
    assert [piece.kind for piece in picture(lights).pieces] == ["#", "#"]


def test_a_turn_is_made_by_dragging_any_of_its_pieces_and_takes_no_arrow_key():
    rules = [Rule("R", copies={0: 2, 1: 0, 2: 1}), Rule("F", copies={0: 1, 1: 0})]
    expected = ["R 11>12", "R 12>13", "R 13>11", "F 11>12", "F 12>11"]
    assert gestures(Board("abc", 3, rules)) == expected


def test_a_block_is_one_piece_and_either_square_ahead_of_it_is_a_target():
    slide = Rule("on", {0: "A", 2: "."}, {0: ".", 3: ".", 2: "A", 5: "A"})
    block = Board("AA.AA.", 3, [slide])
    assert gestures(block) == ["on 12>13", "on 22>23"]
    assert [len(piece.spots) for piece in picture(block).pieces] == [4]


def test_the_car_with_the_goal_is_the_only_red_one_and_all_colours_differ():
    puzzle = parse("rush-hour DoFoGGDoFCCIXXBEHIKKBEHJLLBooJxooooJ", CATALOG)
    pieces = picture(puzzle).pieces
    assert [piece.kind for piece in pieces if piece.colour == RED] == ["X"]
    assert len({piece.colour for piece in pieces}) == len(pieces) == 12


def test_sokoban_marks_its_goals_keeps_boxes_apart_and_has_no_floor_outside():
    drawn = picture(parse("sokoban -######|##----#|#@-..-#|#---$$#|#######", CATALOG))
    spots = [spot for row in drawn.spots for spot in row]
    assert spots[0].name == "row 1 column 2"
    assert [spot.name for spot in spots if spot.note] == ["row 3 column 4", "row 3 column 5"]
    assert [piece.kind for piece in drawn.pieces] == ["@", "$", "$"]


@pytest.mark.parametrize(
    "line",
    [
        *("chess RB1/2B/3 rules=solo", "clock 360 1 9", "water 4 5 3 2", "fruitcake krf uict ae"),
        *(
            "ballsort abab baba - -",
            "cube F R",
            "lightsout 010 111",
            "pancakes 3 1 2",
            "river 3 3 2",
        ),
        *("pegs oo.oo/ooooo", "tiles 1,2/3,0", "sokoban ######|#-@$.#|######"),
        "lunar-lockout o...o..X.......o......o.o",
        "rush-hour DoFoGGDoFCCIAABEHIKKBEHJLLBooJxooooJ",
    ],
)
def test_every_legal_move_can_be_made_on_the_picture(line):
    scene = scene_of(parse(line, load_rulebook(ROOT.glob("examples/[a-z]*.py")).catalog))
    for state, _, _ in islice(scene.walk(), 30):
        spots = {spot.name for row in scene.picture(state).spots for spot in row}
        made = {
            gesture.moves[0]
            for gesture in scene.all_gestures(state)
            if gesture.moves and (gesture.tap in spots or {gesture.source, gesture.target} <= spots)
        }
        assert made == {move for move, _ in scene.puzzle.moves(state)}
