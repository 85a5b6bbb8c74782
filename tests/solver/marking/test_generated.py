"""Solution files in random dress: every right one has its length, and no wrong one passes."""

from itertools import pairwise
from random import Random

import pytest

from pipeline.inputs.plugins import load_rulebook
from solver import parse, replay, solve
from solver.marking import mark
from tests.support import ROOT

CATALOG = load_rulebook(sorted((ROOT / "examples").glob("[a-z]*.py"))).catalog
WAYS = {"U": "Up", "D": "Down", "L": "Left", "R": "Right"}


def drawn(puzzle, state):
    return puzzle.draw_state(state)


def formatted(puzzle, state):
    return puzzle.format_state(state)


def rows_of(puzzle, state):
    return [row.split() for row in puzzle.draw_state(state).split("\n")]


def boxed(puzzle, state):
    rows = [
        "| " + " | ".join(cell.replace(".", " ").rjust(2) for cell in row) + " |"
        for row in rows_of(puzzle, state)
    ]
    border = "+" + "-" * (len(rows[0]) - 2) + "+"
    return "\n".join([border, *rows, border])


def jugs_as(name):
    def write(puzzle, move):
        verb, *jugs = move.replace("(", ",").strip(")").split(",")
        return f"{verb.title()} " + " into ".join(name(puzzle, int(jug) - 1) for jug in jugs)

    return write


def on_a_card(puzzle, move):
    is_across = puzzle.lanes[move[0]].step == 1
    return move[0] + ("LR" if is_across else "UD")[move[1] == "+"] + move[2]


# For each puzzle: instances, other ways to write a state, and other ways to write a move.
PUZZLES = {
    "clock": (
        ["15 2 14", "9 3 7", "12 11 2"],
        [lambda _, hour: f"Hour {hour}"],
        [lambda _, move: f"Move {move}"],
    ),
    "water": (
        ["4 5 3", "6 4 9", "1 4 6 9"],
        [
            lambda _, levels: str(levels),
            lambda _, levels: str(list(levels)),
            lambda _, levels: ", ".join(f"Jug {n}: {x}" for n, x in enumerate(levels, 1)),
        ],
        [
            jugs_as(lambda _, jug: f"jug {jug + 1}"),
            jugs_as(lambda _, jug: "ABC"[jug]),
            jugs_as(lambda puzzle, jug: str(puzzle.capacities[jug])),
            jugs_as(lambda puzzle, jug: f"the {puzzle.capacities[jug]}L jug"),
        ],
    ),
    "fruitcake": (
        ["frui ect ak", "- emit - word=time tower=C"],
        [
            lambda _, towers: str(list(towers)),
            lambda _, towers: str([list(tower) for tower in towers]),
            lambda _, towers: "\n".join(map("{}: {}".format, "ABC", towers)),
        ],
        [lambda _, move: f"{move[5]} -> {move[7]}", lambda _, move: move.replace(",", ", ")],
    ),
    "chess": (
        ["1RQ1/3P/BN2/P3", "N4/1B1R1/P4/5"],
        [boxed, lambda *shown: drawn(*shown).replace(".", "-")],
        [lambda _, move: move.replace("x", "-")],
    ),
    "tiles": (
        ["4,1,2/5,3,0", "1,2,3/7,4,6/0,5,8", "3,1/5,2/0,4", "2,8,3/1,0,4/7,6,5 goal=123804765"],
        [
            boxed,
            lambda *shown: drawn(*shown).replace(".", "0"),
            lambda *shown: drawn(*shown).replace(".", "_"),
            lambda _, board: str(list(board)),
            lambda *shown: str(rows_of(*shown)).replace("'", "").replace(".", "0"),
        ],
        [lambda _, move: WAYS[move], lambda _, move: move.lower()],
    ),
    "sokoban": (
        ["#######|#@----#|#--$--#|#----.#|#######", "-#####|##---#|#@$-.#|######"],
        [lambda *shown: drawn(*shown).replace(" ", "-")],
        [lambda _, move: move.lower(), lambda _, move: WAYS[move.upper()]],
    ),
    "rush-hour": (
        ["...B.....B..AA.B.C.....C.DDD........"],
        [lambda *shown: "\n".join(map(" ".join, drawn(*shown).split()))],
        [on_a_card],
    ),
    "pancakes": (
        ["3 1 4 2", "5 3 6 1 4 2"],
        [lambda _, stack: str(list(stack))],
        [lambda _, move: f"Flip {move[4:]}", lambda _, move: f"flip({move[4:]})"],
    ),
    "pegs": (["oo./..o/...", "oo.o"], [], []),
    "river": (["3 3 2"], [lambda _, state: " ".join(map(str, state))], []),
}
ABOVE = ["", "", "Name: R. Lee", "My solution", "Solving...", "Solution:", "Homework 3\n=========="]
BELOW = [
    "", "", "Done.", "Solved in {} moves", "Time: 0.012 s", "Nodes expanded: 1,204", "Moves: {}",
    "Depth  Nodes\n1  2\n2  7\n3  20", "Depth  Nodes  Repeats\n0:  1  0\n1:  2  1",
]  # fmt: skip


class Dress:
    """One program's way to print a solution."""

    def __init__(self, rng, puzzle):
        _, states, moves = PUZZLES[puzzle.name]
        self.puzzle = puzzle
        self.state = rng.choice([drawn, formatted, *states])
        self.move = rng.choice([lambda _, move: move, *moves])
        self.layout = rng.choice(["moves", "states", "both"])
        self.label = rng.choice(["", "", "Step {}: ", "Step {}:\n"])
        self.between = rng.choice(["\n", "\n\n"])
        self.joint = rng.choice(["\n", "\n", " ", ", ", " -> "])
        self.above, self.below = rng.choice(ABOVE), rng.choice(BELOW)

    def __call__(self, moves, states):
        moves = [self.move(self.puzzle, move) for move in moves]
        states = [self.state(self.puzzle, state) for state in states]
        if self.layout == "moves" and not self.label:
            steps = [self.joint.join(moves)]
        elif self.layout == "moves":
            steps = [self.label.format(n) + move for n, move in enumerate(moves, 1)]
        else:
            if self.layout == "both":
                states[1:] = map("{}\n{}".format, moves, states[1:])
            label = self.label if "\n" not in states[0] else self.label.replace(": ", ":\n")
            steps = [label.format(n) + state for n, state in enumerate(states)]
        return self.between.join([self.above, *steps, self.below.format(len(moves))])


def wandering(rng, puzzle, best):
    """The shortest solution, or one that first goes a step and back."""
    start = puzzle.start()
    detours = [
        [out, back]
        for out, state in puzzle.moves(start)
        for back, home in puzzle.moves(state)
        if home == start
    ]
    return [*(rng.choice(detours) if detours and rng.random() < 0.3 else []), *best.moves]


def reaches_a_goal(puzzle, moves):
    try:
        return puzzle.is_goal(list(replay(puzzle, moves))[-1])
    except ValueError:
        return False


def spoilt(rng, dress, moves, states):
    """The moves and states with one fault, or None if they are right by chance."""
    puzzle, at = dress.puzzle, rng.randrange(len(moves))
    moves, states = list(moves), list(states)
    other, elsewhere = rng.choice(list(puzzle.moves(rng.choice(states[:-1]))))
    fault = rng.choice(["short", "lost", "changed"])
    if fault == "short":
        del moves[-1], states[-1]
    elif fault == "lost":
        del moves[at], states[at + 1]
    elif dress.layout == "states" or (dress.layout == "both" and rng.random() < 0.5):
        states[at + 1] = elsewhere
    else:
        moves[at] = other.lower() if puzzle.name == "sokoban" else other
    if puzzle.name == "sokoban":  # Either letter case will do for a push.
        moves, is_right = [move.lower() for move in moves], fault == "changed"
    elif dress.layout == "moves":
        is_right = reaches_a_goal(puzzle, moves)
    else:
        steps = pairwise(states)
        is_right = all(b == a or b in dict(puzzle.moves(a)).values() for a, b in steps)
        is_right &= dress.layout == "states" or reaches_a_goal(puzzle, moves)
        is_right &= puzzle.is_goal(states[-1])
    return None if is_right else (moves, states)


@pytest.mark.parametrize("name", PUZZLES)
def test_right_files_pass_and_wrong_files_fail(name):
    rng = Random(name)
    puzzles = [parse(f"{name} {words}", CATALOG) for words in PUZZLES[name][0]]
    solved = [(puzzle, solve(puzzle)) for puzzle in puzzles]
    for _ in range(120):
        puzzle, best = rng.choice(solved)
        dress, moves = Dress(rng, puzzle), wandering(rng, puzzle, best)
        states = list(replay(puzzle, moves))
        right = mark(puzzle, text := dress(moves, states), best)
        assert (right.verdict.passes, right.length) == (True, len(moves)), f"{right}\n{text}"
        if wrong := spoilt(rng, dress, moves, states):
            assert not mark(puzzle, text := dress(*wrong), best).verdict.passes, text
