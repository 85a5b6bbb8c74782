"""What programs really print, right and wrong. A `|` stands for a line end."""

import pytest

from solver import Limits, Status, parse, solve
from solver.marking import mark

CLOCK = "clock 15 2 14"
WATER = "water 2 5 3"
TOWERS = "fruitcake fruitca e k"
SHORT_WORD = "fruitcake - a b word=ba"
BOARD = "chess R1R/3/2N"
NESTED = "(('f', 'r', 'u', 'i', 't', 'c', 'a'), ('e',), ('k',))|((f,r,u,i,t,c,a,k), (e,), ())|"


def marked(instance, text):
    puzzle = parse(instance)
    return mark(puzzle, text.replace("|", "\n").replace("!", "|"), solve(puzzle))


@pytest.mark.parametrize(
    ("instance", "text"),
    [
        (CLOCK, "2|1|15|14"),
        (CLOCK, "backward|Backward|move backwards|"),
        (CLOCK, "Step 0: 2|Step 1: 1|Step 2: 15|Step 3: 14|Solution: [2, 1, 15, 14]"),
        (CLOCK, "backward|backward|backward|Path: ['backward', 'backward', 'backward']"),
        (WATER, "0 0|5 0|2 3|Path: [(0, 0), (5, 0), (2, 3)]|Time: 1 ms"),
        (CLOCK, "2 -> 1 -> 15 -> 14"),
        (CLOCK, "['backward', 'backward', 'backward']"),
        (CLOCK, "Hours: 15, Start: 2, End: 14|Total configs: 9|Step 0: 2|Step 1: 1|15|14|"),
        (CLOCK, "Start: 2|Goal: 14|Legal moves are forward and backward|2|1|15|14|Moves: 3"),
        (CLOCK, "15|2|14|Step 0: 2|Step 1: 1|Step 2: 15|Step 3: 14"),
        (CLOCK, "1. 2|2. 1|3. 15|4. 14||Solved in 3 moves.|Time: 0.01 s"),
        (CLOCK, "\x1b[1m2\x1b[0m|1|15|14"),
        (TOWERS, "Tower of Fruitcake|2|C -> A|B -> A"),
        ("clock 12 3 3", "3"),
        (WATER, "Amount: 2, Buckets: [5, 3]|Step 0: [0, 0]|Step 1: [5, 0]|Step 2: [2, 3]"),
        (WATER, "% java Water 2 5 3|2 5 3|(0,0)||(5,0)||(2,3)||"),
        (WATER, "0 0|fill 1|5 0|Pour jug 1 into jug 2|2 3"),
        (WATER, "Step 0: [0, 0]|Step 1: fill(1) -> [5, 0]|Step 2: pour(1, 2) -> [2, 3]"),
        (WATER, "Initial state: 0 0|Move 1: fill(1)|Move 2: pour(1,2)|Final state: 2 3"),
        (WATER, "0 0|5 0|2 3|Final state:|2 3"),
        (WATER, "fill(1)|5 0|pour(1,2)|2 3  # done"),
        (WATER, "Solution: fill(1), pour(1,2)"),
        (TOWERS, "move(C, A)|move(B, A)"),
        (TOWERS, "fruitca|e|k|MOVE(c,a)|move('B', 'A')|fruitcake|-|-"),
        (TOWERS, "C -> A|Move e from B to A"),
        (TOWERS, "Fruitcake|=========|FRUITCA|E|K||FRUITCAK|E|-||FRUITCAKE|-|-"),
        (TOWERS, "fruitca|e|k|move(C, A)|fruitcak|e||move(B, A)|fruitcake|||"),
        (TOWERS, "fruitca|e|k|move(C, A)|fruitcak|e||move(B, A)|fruitcake"),
        (TOWERS, "fruitca|e|k||move(C, A)||fruitcak|e|||move(B, A)||fruitcake||||"),
        (TOWERS, "fruitca|e|k|fruitcak|e||fruitcake|||"),
        (TOWERS, "Step 0:|A: fruitca|B: e|C: k|Step 1:|A: fruitcak|B: e|C:|A: fruitcake|B:|C:"),
        (TOWERS, "['fruitca', 'e', 'k']|['fruitcak', 'e', '']|['fruitcake', '', '']"),
        (TOWERS, "fruitca ! e ! k|fruitcak ! e ! |fruitcake !  ! "),
        (TOWERS, "[f, r, u, i, t, c, a]|[e]|[k]|---|f r u i t c a k|e|[]|---|fruitcake|[]|[]"),
        (TOWERS, "Goal:|fruitcake|-|-|Initial state:|fruitca|e|k|Searching|C -> A|B -> A|Done"),
        (TOWERS, "True|fruitca|e|k|C -> A|B -> A"),
        (BOARD, "Thinking|.....|Rank|Ra3xc3|Rc3xc1"),
        (SHORT_WORD, "|a|b|move(C,A)|b|a||move(B,A)|ba|||"),
        (SHORT_WORD, "|a|b||b|a|||ba||||"),
        ("fruitcake ab - - word=ab tower=C", "ab|||a|b|||b|a|||ab|"),
        (BOARD, "Ra3xc3|Rc3xc1"),
        (BOARD, "1. Rxc3|2. Rxc1#"),
        (BOARD, "a3-c3|\N{WHITE CHESS ROOK}c3 x c1"),
        (BOARD, "3 3|R.R|...|..N||..R|...|..N||...|...|..R"),
        (BOARD, "r-r|---|--n|a3 to c3|--r|---|--n|c3 to c1|---|---|--r"),
        (
            BOARD,
            "3 R . R|2 . . .|1 . . N|  a b c|Ra3xc3|3 . . R|2 . . .|1 . . N|  a b c|c3c1|3/3/2R",
        ),
        (BOARD, "+-+-+-+|!R! !R!|+-+-+-+|! ! ! !|+-+-+-+|! ! !N!|+-+-+-+|2R/3/2N|3/3/2R"),
        ("water 4 6 15", "Amount: 4, Buckets: [6, 15]|Total configs: 14|No solution"),
        ("water 4 6 15", "Step 0: [0, 0]|No solution found.|Bye"),
        ("water 4 6 15", "No solution: 4 is no multiple of 3"),
        (WATER, "No solution at depth 1|fill(1)|pour(1,2)"),
        ("water 4 6 15", "Could not find a solution."),
        ("water 4 6 15", "Solution not found"),
        (CLOCK, "2|1|15|14|You win|Explored 7 positions|Runtime: 2 ms|Goodbye"),
        (TOWERS, "(C,A)|(B, A)"),
        (TOWERS, "[('C', 'A'), ('B', 'A')]"),
        ("fruitcake a b - word=ab", "Tower 1: a|Tower 2: b|Tower 3:|Peg 1: ab|Peg 2:|Peg 3:"),
        ("chess PP", "P P|There is no solution."),
        (TOWERS, "C -> A|B -> A|Max queue size: 4000|Peak heap (MB) = 1,200.5|Move count: 2"),
        (CLOCK, "2|1|15|14|Iterations: 7|Hit rate: 40%|Final state: 14"),
        (WATER, "0 0|fill(1)|5 0|pour(1,2)|2 3|Iterations: 7"),
        (BOARD, "Ra3xc3|Rc3xc1|Backtracks: 0"),
        (TOWERS, NESTED + "(('f', 'r', 'u', 'i', 't', 'c', 'a', 'k', 'e'), (), ())"),
        (TOWERS, "[fruitca, e, k]|[fruitcak, e, ]|[fruitcake, , ]"),
        (TOWERS, "('C', 'A')|(\"B\", \"A\")"),
        (TOWERS, "move(3,1)|Move 2 to 1"),
        (TOWERS, "[(3, 1), (2, 1)]"),
        (TOWERS, "1. Move disk k from C to A|2. Move the top letter from peg 2 to peg 1"),
        ("fruitcake a b - word=ab", "Step 0:|Tower 1: [a]|Tower 2: [b]|Tower 3: []|B -> A"),
        (
            TOWERS,
            "State[a=fruitca, b=e, c=k]|State[a=fruitcak, b=e, c=]|State[a=fruitcake, b=, c=]",
        ),
        (WATER, "State[a=0, b=0]|JugState(jugs=[5, 0])|State{jug1=2, jug2=3}"),
        (CLOCK, "[2, 1, 15, 14]"),
        (CLOCK, "['15', '2', '14']|Path: [2, 1, 15, 14]"),
        (WATER, "[(0, 0), (5, 0), (2, 3)]"),
        (TOWERS, "[('fruitca', 'e', 'k'), ('fruitcak', 'e', ''), ('fruitcake', '', '')]"),
        (TOWERS, f"[{NESTED.replace('|', ', ')}((f,r,u,i,t,c,a,k,e), (), ())]"),
        (BOARD, "['R1R/3/2N', '2R/3/2N', '3/3/2R']"),
        (CLOCK, "2|1|Iterations: 7|15|thinking|14|xyzzy"),
        (CLOCK, "2|STEP: 1|1|STEP: 2|15|STEP: 3|14"),
        (CLOCK, "Step 0: Hour 2|Step 1: Hour 1|Step 2: Hour 15|Step 3: Hour 14"),
        (CLOCK, "Hour: 2|Hour: 1|Hour: 15|Hour: 14|Total configs: 13"),
        (CLOCK, "Step 0: it is 2|Step 1: we see 1|Step 2: we see 15|Step 3: we see 14"),
        (CLOCK, "2 o'clock|1 o'clock|15 o'clock|14 o'clock|13 ms"),
        (CLOCK, "2 (start)|1|15|14 (goal)"),
        (CLOCK, "2, 1, 15, 14"),
        (CLOCK, "2|Goal: 14|1|15|14|Reached it:|14"),
        (CLOCK, "2 -> 1|1 -> 15|15 -> 14"),
        (CLOCK, "2|Solution:|2|1|15|14"),
        (CLOCK, "backward|backward|backward|Step 0: 2|Step 1: 1|Step 2: 15|Step 3: 14"),
        (WATER, "{(0, 0), (5, 0), (2, 3)}"),
        (WATER, "(0, 0) (5, 0) (2, 3)"),
        (WATER, "Shortest path: [(0, 0), (5, 0), (2, 3)]"),
        (WATER, "Jugs: 5 3|Jug 1: 0, Jug 2: 0|Jug 1: 5, Jug 2: 0|Jug 1: 2, Jug 2: 3"),
        (WATER, "0L 0L|5L 0L|2L 3L|Explored 1,234 states"),
        (WATER, "0 0|Fill the big one|5 0|Tip it into the small one|2 3"),
        (WATER, "0 0|fill(1) cost=1|5 0|and now pour(1,2)|2 3"),
        (WATER, "0 0|fill(1)|press enter|5 0|tip it over|2 3"),
        (WATER, "0 0 -> fill(1) -> 5 0|5 0 -> pour(1,2) -> 2 3"),
        (WATER, "0 0|5 0|2 3|Moves:|fill(1)|pour(1,2)"),
        (WATER, "My solution|Name: Ann|water 2 5 3|1. fill(1) 2. pour(1,2)|Solved in 2 moves"),
        (TOWERS, "fruitca|e|k|Trace|fruitcak|e|-|next>|fruitcake|-|-"),
        (BOARD, "R . R|. . .|. . N||id: kQ7bAAxc||Ra3xc3|Rc3xc1"),
        (BOARD, "Board: a1.txt|R-R|---|--N|[step,quit]> STEP 1|--R|---|--N|STEP 2|---|---|--R"),
        (BOARD, "R . R|. . .|. . N|> . . R|. . .|. . N|STEP: 2|. . .|. . .|. . R"),
        (BOARD, "[['R', '.', 'R'], ['.', '.', '.'], ['.', '.', 'N']]|Ra3xc3|Rc3xc1"),
        (BOARD, "1. RxRc3|2. Rc3xNc1"),
        (BOARD, "['Rc3', 'Rc1']"),
        (BOARD, "PA1|Raxc3 R3xc1"),
        ("chess 1N/P1", "axb2"),
        ("chess RNR", "R N R|Rxb1|. R R|Rxb1|. R ."),
        (
            BOARD,
            "  0 1 2| ------|0! R . R|1! . . .|2! . . N|  0 1 2|0! . . R|1! . . .|2! . . N|3/3/2R",
        ),
        ("water 4 6 15", "Error: no solution"),
        (CLOCK, "[0] 02|[1] 01|[2] 15|[3] 14"),
        (CLOCK, "State 0 of 3|2|State 1 of 3|1|State 2 of 3|15|State 3 of 3|14"),
        (CLOCK, "Moves: backward, backward, backward|2|1|15|14"),
        (WATER, "0 0|5 0 via fill(1)|2 3 via pour(1,2)"),
        (WATER, "Fill 5|Pour 5 into 3"),
        (WATER, "Fill the 5-litre jug|Pour the 5-litre jug into the 3-litre jug"),
        (WATER, "fill A|pour A B|success"),
        (WATER, "(0, 0)|Fill A: (5, 0)|A->B: (2, 3)"),
        (WATER, "0 0|Fill B|5 0|Pour B into A|2 3"),
        (WATER, "Fill A (0, 0) -> (5, 0)|Pour A B (5, 0) -> (2, 3)"),
        (WATER, "Solved in 2 moves: fill(1), pour(1,2)"),
        (WATER, "0 0|5 0|2 3|Depth  Nodes|1  2|2  3"),
        (WATER, "BFS|#1 fill(1)|#2: pour(1,2)|BUILD SUCCESSFUL in 1s"),
        (WATER, "0 0|fill(1)|5 0|transfer(1, 2)|2 3"),
        (WATER, "Step 1/2: fill(1)|Step 2/2: pour(1,2)"),
        (WATER, "Solution (2 moves): fill(1), pour(1,2)"),
        (WATER, '[| "fill(1)",| "pour(1,2)"|]'),
        (WATER, "g=0, h=2|0 0|g=1, h=1|5 0|g=2, h=0|2 3"),
        (WATER, "Start:|0 0|Goal:|2 3|Solution:|0 0|5 0|2 3"),
        (WATER, "(0, 0)|Fill 5L jug: (5, 0)|Pour 5L into 3L: (2, 3)"),
        (BOARD, "Initial state:|R.R|...|..N|Final state:|...|...|..R|Moves:|Ra3xc3|Rc3xc1"),
    ],
)
def test_shortest_solutions_pass_in_any_dress(instance, text):
    result = marked(instance, text)
    assert result.verdict == "shortest", result.message
    assert result.length == result.shortest == solve(instance).length


@pytest.mark.parametrize(
    ("instance", "text", "length"),
    [
        (CLOCK, "2|1|15|14|13|14", 5),
        (WATER, "empty(1)|fill(1)|pour(1,2)", 3),
        (WATER, "0 0|0 0|5 0|2 3", 3),
        (TOWERS, "move(C,A)|move(C,B)|move(B,A)", 3),
        (TOWERS, "fruitca e k|fruitcak e -|fruitcak e -|fruitcake - -", 3),
    ],
)
def test_detours_and_moves_without_effect_count(instance, text, length):
    assert marked(instance, text)[:2] == ("longer", length)


@pytest.mark.parametrize(
    ("instance", "text", "verdict", "message"),
    [
        (CLOCK, " |", "unreadable", "the file is empty"),
        (CLOCK, "|Segmentation fault", "unreadable", "line 2: expected the state '2' or a move"),
        (CLOCK, "PK\3\4\0\0|7", "unreadable", "not a plain text file"),
        (CLOCK, "2x|backward|1|backward|15|backward|14", "unreadable", "line 1"),
        (WATER, "0 O|fill(1)|5 0|pour(1,2)|2 3", "unreadable", "line 1"),
        (CLOCK, "3|2|1|15|14", "wrong-start", "line 1: expected the state '2', got '3'"),
        (CLOCK, "Step 0: ?|backward|backward|backward", "unreadable", "line 1"),
        (CLOCK, "2|1|15|14|13", "incomplete", "line 5: the file ends at '13', which is not"),
        (CLOCK, "2|1|15|1", "incomplete", "line 4"),
        (WATER, "0 0|5 0|2 3|Tiefe Knoten|0 1|1 2", "unreadable", "line 5"),
        (WATER, "0 0|5 0|2 3|Step 3: tip it out", "unreadable", "line 4"),
        (WATER, "Fill B|Pour B into A", "unreadable", "letters from the last jug"),
        ("water 3 3 5 9", "Fill 3", "unreadable", "with numbers as sizes"),
        (WATER, "1 2", "unreadable", "line 1: expected the state '0 0'"),
        (CLOCK, "3|backward|backward|backward", "unreadable", "line 1"),
        (CLOCK, "2|1|15|14|Step 4:", "incomplete", "line 5: the file ends within a step"),
        (CLOCK, "2|1|15|14|Final state: 9", "illegal", "line 5"),
        (CLOCK, "2|1|15|14|No solution", "illegal", "line 5: says that there is no solution"),
        (CLOCK, "backward|backwrd|backward", "unreadable", "line 2: expected"),
        (WATER, "0 0|fill(1)|5 0|pour(1,2)|2 2", "illegal", "line 5: expected the state '2 3'"),
        (WATER, "0 0|fill(1)|5 0|pour(1,2)|2", "incomplete", "the state '2 3'"),
        (WATER, "0 0|fill(1)|5 0|pour(1,2)|", "incomplete", "ends before the state '2 3'"),
        (WATER, "0 0|2 3", "illegal", "line 2: expected a state one move after '0 0'"),
        (WATER, "fill(1)|pour(1,3)", "illegal", "line 2: '3' names a jug outside 1..2"),
        (WATER, "0 0|5 0|2.5 3", "unreadable", "line 3"),
        (WATER, "0 0|5 0|-2 3", "illegal", "line 3"),
        (WATER, "No solution.", "illegal", "line 1: says that there is no solution, but"),
        ("water 4 6 15", "No solution|fill(1)", "illegal", "line 2"),
        (TOWERS, "fruitca|k|e|move(C,A)|move(B,A)", "wrong-start", "line 2: expected the state"),
        (TOWERS, "fruitcx|e|k|move(C,A)|move(B,A)", "wrong-start", "line 1"),
        (TOWERS, "move(C,A)|move(B,D)", "illegal", "line 2: expected a legal move"),
        (TOWERS, "move(C,A)|move(B,A)|move(A,", "unreadable", "line 3"),
        (TOWERS, "move(C,A)|move k from B to A", "illegal", "line 2: 'k' is not on top"),
        (TOWERS, "fruitca e k|fruitca e k|fruitcak e -|fruitcake - -", "illegal", "line 2"),
        (TOWERS, "fruitca|e|k|fruitcak|e|-|fruitcake|", "incomplete", "line 7: the file ends"),
        (TOWERS, "fruitca|e|k|C -> A|fruitcak||e|B -> A|fruitcake|||", "illegal", "line 5"),
        (TOWERS, "fruitca|e|k|C -> A|fruitcak|e||B -> A||fruitcake||", "illegal", "line 10"),
        (TOWERS, "fruitca|e|k|C -> A|fruitcak|e||B -> A||fruitcake|||", "illegal", "line 10"),
        (TOWERS, "A: fruitca|C: e|B: k|C -> A|B -> A", "wrong-start", "got"),
        (BOARD, "Ra3xc3|Nc1xc3", "illegal", "line 2: expected a legal move (Rc3xc1)"),
        (TOWERS, "fruitc|e|ka|fruitca|e|k|fruitcak|e|-|fruitcake|-|-", "wrong-start", "line 1"),
        (BOARD, "R.R|...|.N.|Ra3xc3|Rc3xc1", "wrong-start", "line 3"),
        (BOARD, "Qa3xc3|Rc3xc1", "illegal", "line 1"),
        (BOARD, "R.R|...|..N|Ra3xc3|..R|.x.|..N", "illegal", "line 6: expected the state"),
        ("chess RNR", "Rxb1|Rxb1", "unreadable", "line 1: expected a move that can mean only one"),
        (CLOCK, "2|1|15|14|Now at: 13", "incomplete", "line 5"),
        (CLOCK, "2|1|15|14|Final hour: 9", "illegal", "line 5"),
        (CLOCK, "2|1|15|14|Stap 4: 9", "unreadable", "line 5"),
        (WATER, "fill(1)|pour(1,2)|Empty jug: 1", "unreadable", "line 3"),
        (WATER, "0 0|5 0|2 3|Jugs: 0,3", "incomplete", "line 4"),
        (WATER, "0 0|fill(1)|5 0|pour(1,2)|Iterations: 7", "incomplete", "line 6"),
        (
            TOWERS,
            NESTED + "((), ('f', 'r', 'u', 'i', 't', 'c', 'a', 'k', 'e'), ())",
            "illegal",
            "3",
        ),
        (TOWERS, "fruitca e k|fruitcak e -|['', 'fruitcake', '']", "illegal", "line 3"),
        (TOWERS, "((f,r,u,i,t,c,a), (k,), (e,))|C -> A|B -> A", "wrong-start", "line 1"),
        (TOWERS, "State[a=fruitca, c=e, b=k]|C -> A|B -> A", "wrong-start", "line 1"),
        (TOWERS, "move(2,0)|move(1,0)", "unreadable", "towers count from 1"),
        (TOWERS, "Move disk e from C to A|B -> A", "illegal", "'e' is not on top of tower C"),
        (TOWERS, NESTED + "((), (f,r,u,i,t,c,a,k,e), (", "unreadable", "line 3"),
        (CLOCK, "[2, 1, 14]", "illegal", "one move after '1', got '14'"),
        (CLOCK, "[2, 1, 15]", "incomplete", "ends at '15'"),
        (CLOCK, "[1, 15, 14]", "wrong-start", "got '1'"),
        (CLOCK, "[2, 1, 15, 14", "unreadable", "line 1"),
        (CLOCK, "[2, 1, 15, 14, x]", "unreadable", "line 1"),
        (TOWERS, "true|move(C,A)|move(B,A)", "unreadable", "got 'true'"),
        (CLOCK, "Solution path:|-----|Step 0:|<Node at 0x7f>", "unreadable", "line 4"),
        (CLOCK, "forward 3 times|backward|backward|backward", "unreadable", "line 1"),
        (CLOCK, "First go on forward|backward|backward|backward", "unreadable", "line 1"),
        (CLOCK, "jump|backward|backward|backward", "unreadable", "line 1"),
        (CLOCK, "Backwrd|backward|backward|backward", "unreadable", "line 1"),
        (CLOCK, "backward|backward|backward|and one more", "unreadable", "line 4"),
        (CLOCK, "backward|backward|backward|Solved, then forward", "unreadable", "line 4"),
        (CLOCK, "2|1|15|14|13 12", "incomplete", "ends at '12'"),
        (CLOCK, "2|1|15|14|Path: [2, 3, 14]", "illegal", "line 5"),
        (CLOCK, "Hour 3|Hour 2|Hour 1|Hour 15|Hour 14", "wrong-start", "line 1"),
        (CLOCK, "2|Final state: 9|1|15|14", "illegal", "line 2"),
        (CLOCK, "2|<Node at 0x7f>|<Node at 0x8f>", "unreadable", "line 2"),
        (WATER, "fill(1)|fill(2) cost=1|empty(2) cost=2|pour(1,2)", "unreadable", "line 2"),
        (WATER, "Fill the small jug|fill(1)|pour(1,2)", "unreadable", "line 1"),
        (WATER, "fill(1)|pour everything, cost 2|pour(1,2)", "unreadable", "line 2"),
        (WATER, "0 0|fill(1)|5 0|2 3", "unreadable", "line 4"),
        (WATER, "0 0|fill(1)|5 0|0 3", "illegal", "line 4"),
        (WATER, "0 0|fill(1)|well|4 0", "illegal", "line 4"),
        (WATER, "0 0|5 0|We now have 1 1|2 3", "unreadable", "line 3"),
        (WATER, "0 0|5 0 via fill(2)|2 3 via pour(1,2)", "unreadable", "line 2"),
        (BOARD, "RxNc3|Rc3xc1", "illegal", "takes a N, but none is on c3"),
        (BOARD, "Rb2|Rc3|Rc1", "illegal", "line 1"),
        (
            "water 3 6 4",
            "Traceback (most recent call last):|ValueError: no path set",
            "unreadable",
            "",
        ),
        (
            "water 3 6 4",
            "Traceback (most recent call last):|Exception: No solution",
            "unreadable",
            "crashed",
        ),
        (
            "water 3 6 4",
            "java.lang.IllegalStateException: x|\tat A.b(A.java:3)|No solution",
            "unreadable",
            "crashed",
        ),
        ("water 3 6 4", "Error: no path specified", "unreadable", "line 1"),
        (WATER, "fill(1)|fill(1,2)|pour(1,2)", "unreadable", "line 2"),
        ("water 3 6 4", "No solution: out of memory", "unreadable", "line 1"),
        ("water 3 6 4", "Impossible to open input.txt", "unreadable", "line 1"),
        ("water 3 6 4", "Caught java.lang.NullPointerException|No solution", "unreadable", "crash"),
        (CLOCK, "backward|backward|backward|#4 forward", "incomplete", "ends at '15'"),
        (CLOCK, "Goal: backward|backward|backward|backward", "incomplete", "ends at '13'"),
        (CLOCK, "backward|backward|backward|2|3|14", "illegal", "line 6"),
        (CLOCK, "2|1|15|14|Ended at 15", "incomplete", "ends at '15'"),
        (WATER, "(0, 0)|(5, 0)|(2, 3)|Tip out the 5L jug: (0, 3)", "incomplete", "ends at '0 3'"),
    ],
)
def test_wrong_files_fail_at_their_first_bad_line(instance, text, verdict, message):
    result = marked(instance, text)
    assert result.verdict == verdict, result.message
    assert message in result.message


@pytest.mark.parametrize(
    ("instance", "text", "verdict"),
    [
        (WATER, "fill(1)\npour(1,2)", "legal"),
        (WATER, "No solution", "illegal"),
        (BOARD, "No solution", "legal"),
    ],
)
def test_a_search_that_gave_up_proves_nothing_shortest(instance, text, verdict):
    puzzle = parse(instance)
    result = mark(puzzle, text, solve(puzzle, limits=Limits(memory=1)))
    assert (result.verdict, result.shortest) == (verdict, None)


@pytest.mark.parametrize("status", [Status.SOLVED, Status.UNSOLVABLE])
def test_a_file_that_beats_the_solver_disproves_it(status):
    puzzle = parse(WATER)
    detour = ("fill(2)", "empty(2)", "fill(1)", "pour(1,2)") * (status is Status.SOLVED)
    result = mark(puzzle, "fill(1)\npour(1,2)", solve(puzzle)._replace(status=status, moves=detour))
    assert (result.verdict.passes, result.length, result.shortest) == (False, 2, None)
    assert "disproves the solver" in result.message
