"""Everything in a file is used, or known to mean nothing, or refused. A `|` is a line end."""

from random import Random

import pytest

from pipeline.inputs.files import Finder
from solver.puzzles import BUILT_IN
from tests.solver.reading.support import BOARD, GRID, TOWERS, entries, listed, read, refusal
from tests.support import ROOT

WATER, CLOCK = "water 4 5 3", "clock 15 2 14"
SQUARE = ". . . .|. R . N|B . . .|. P . .|"
SQUARE_BOARD, OTHER_BOARD = "chess 4/1R1N/B3/1P2", "chess N3/2B1/1Q2/R2P"
OTHER = "N . . .|. . B .|. Q . .|R . . P|"


def lines(text):
    return text.replace("|", "\n")


@pytest.mark.parametrize(
    ("text", "instance"),
    [
        ("Amount: 1|Number of jugs: 3|Capacities: 4 6 8", "water 1 4 6 8"),
        ("Amount: 4|Jugs: 2|Capacities: 5 3", WATER),
        ("Jugs: 2|Jug 1: 5|Jug 2: 3|Goal: 4", WATER),
        ("numJugs=2 capacities=5,3 target=4", WATER),
        ("Jug count: 2|Jug #1: 5|Jug #2: 3|Amount: 4", WATER),
        ("amount,n_jugs,jug 1,jug 2|4,2,5,3", WATER),
        ("amount,jugs,capacities|4,2,5 3", WATER),
        ("Amount,4|Jug 1,5|Jug 2,3", WATER),
        ("Two jugs|4 5 3", WATER),
        ("Title: Two jugs|4 5 3", WATER),
        ("Number of disks: 9|krf|uict|ae", TOWERS),
        ("amount,# of jugs,jug 1,jug 2|4,2,5,3", WATER),
        ("amount,#jugs,capacities|4,2,5 3", WATER),
        ("amount,j1,j2|4,5,3", WATER),
        ("# of jugs,amount,jug 1,jug 2|2,4,5,3", WATER),
        ("Jug 1 capacity: 5|Jug 2 capacity: 3|Target: 4", WATER),
        ("jug1Capacity = 5, jug2Capacity = 3, target = 4", WATER),
        ("Amount: 4|Jugs: 5 3|Initial state: (0, 0)|Moves: 6|Points: 10", WATER),
        ("puzzle,amount,jug1,jug2|water,4,5,3", WATER),
        ("# jugs, amount|4 5 3", WATER),
        ("hours,dest,src|15,14,2", CLOCK),
        ("Start  End  Clock hours|2  14  15", CLOCK),
        ("Goal: fruitcake|krf|uict|ae", TOWERS),
        ("4 . . . .|3 . R . N|2 B . . .|1 . P . .|  a b c d", SQUARE_BOARD),
        (". . . .|. R . N|# half way|B . . .|. P . .", SQUARE_BOARD),
        ('4/1R1N/B3/1P2 w - - c9 "1/2-1/2";', SQUARE_BOARD),
        ("Amount: 4|Jugs: 5 3|Start: 0 0", WATER),
        ("Level: 3|Amount: 4|Difficulty: 2|Jugs: 5 3|Author: Ann", WATER),
        ("Amount: 4|Jugs: 5 3|Levels: 0 0", WATER),
        (f"{SQUARE}Hint: Rb3", SQUARE_BOARD),
        ("index,target,big,small|1,4,5,3", WATER),
        (",amount,jug1,jug2|0,4,5,3", WATER),
        ("Unnamed: 0,amount,jug1,jug2|0,4,5,3", WATER),
        ("row,a,b,target|1,5,3,4", WATER),
        ("a b target|5 3 4", WATER),
        ("amount,jug #1,jug #2|4,5,3", WATER),
        ("amount,jugs,moves|4,5,3,6", WATER),
        ('name,amount,jugs|"No #2, easy",4,5,3 # mine, too', WATER),
        ("id,hours,start,goal|#7,15,2,14", CLOCK),
        ("Number of hours: 15|Start hour: 2|End hour: 14", CLOCK),
        ("Three towers, 9 letters|krf|uict|ae", TOWERS),
        ("krf|uict|ae|Goal: spell fruitcake", TOWERS),
        (f"{SQUARE}4 pieces, 3 moves", SQUARE_BOARD),
        (f"Puzzle 2 (4x4)|{SQUARE}", SQUARE_BOARD),
        (f"1|{SQUARE}", SQUARE_BOARD),
        (f"----|{SQUARE}----", SQUARE_BOARD),
        ("puzzle,jug1,jug2,amount|water,5,3,4", WATER),
        (f"4 4|----|{SQUARE}----", SQUARE_BOARD),
        (f"-------|{SQUARE}-------", SQUARE_BOARD),
        ("4x4|.....R.NB....P..", SQUARE_BOARD),
        ("  0 1 2 3|0 . . . .|1 . R . N|2 B . . .|3 . P . .", SQUARE_BOARD),
        (". . . .|. R . N||B . . .|. P . .", SQUARE_BOARD),
        ("4/1R1N/B3/1P2 w - - bm Rxb3;", SQUARE_BOARD),
        ('4/1R1N/B3/1P2 w - - 0 1 id "one"; c0 "easy";', SQUARE_BOARD),
        ("4/1R1N/B3/1P2;Rd3 Bb1 Bd3", SQUARE_BOARD),
        ("chess 4/1R1N/B3/1P2 w - - 0 1 ; ['Rd3']", SQUARE_BOARD),
        ("1. 4/1R1N/B3/1P2 w - - 0 1 rules=solo", f"{SQUARE_BOARD} rules=solo"),
    ],
)
def test_what_means_nothing_is_passed_over(text, instance):
    assert read(lines(text), "/water/a.csv") == instance


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Amount: 4|Jugs: 5 3|Start: 2 0", "Start: 2 0"),
        ("Initial amount: 2|Amount: 4|Jugs: 5 3", "Initial amount"),
        ("Amount: 4|Jugs: 5 3|Target jug: 2", "Target jug"),
        ("Amount: 4|Jugs: 5 3|Max jugs: 2", "Max jugs"),
        ("Amount: 4|Jugs: 5 3|Goal: 2", "Goal: 2"),
        ("Amount: 4|Number of jugs: 3|Capacities: 5 3", "Number of jugs: 3"),
        ("Amount: 4|Jugs: 7|Capacities: 5 3", "Jugs: 7"),
        ("Three jugs|4 5 3", "Three jugs"),
        ("Title: Three jugs|4 5 3", "Three jugs"),
        ("Number of disks: 8|krf|uict|ae", "which has 9"),
        ("jugs 5 amount: 4", "speaks of the instance"),
        ("tower b,tower a,tower c|krf,uict,ae", "the towers must hold"),
        ("Amount: 4|Jug 1: 5|Jug 2: 3|Water in jug 1: 2", "Water in jug 1"),
        ("Amount: 4|Jug 1: 5|Jug 2: 3|Capacity: 8", "Capacity: 8"),
        ("Amount: 4|Jug 1: 5|Jug 2: 3|Jug 1 level: 2", "Jug 1 level"),
        ("amount,jug1,jug2,level1,level2|4,5,3,1,2", "level1"),
        ("id,amount,jug A,level A,jug B,level B|7,4,5,1,3,2", "level A"),
        ("amount .5 jugs: 5 3", ".5"),
        ("amount .5 jugs 5 3", ".5"),
        ("amount: 4 jug .5 jug 3", ".5"),
        ("hours 12 start .3 goal 5", ".3"),
        ("Target in 2 jugs: 4", "Target in 2"),
        ("Note: tower: B|krf|uict|ae", "speaks of the instance"),
        ("Note: word: pudding|krf|uict|ae", "speaks of the instance"),
        ("Amount: 4|Jugs: 5 3|Levels: 1 2", "Levels"),
        (f"Extra Qa4|{SQUARE}", "Qa4"),
        (f"{SQUARE}and also Qa4", "Qa4"),
        ("amount,jug1,jug2,can_empty|4,5,3,false", "can_empty"),
        ("amount,jug1,jug2,goal jug|4,5,3,B", "goal jug"),
        ("amount,jug1,jug2,jug3|4,5,###,3", "###"),
        ("hours,start,step|15,2,3", "step"),
        ("hours,start,goal,direction|15,2,14,cw", "direction"),
        ("4 5 3|You may not empty a jug", "speaks of the instance"),
        ("4 5 3|At most 5 moves", "no place"),
        ("4 5 3|The first jug is full", "is full"),
        ("krf|uict|ae|Only adjacent moves", "speaks of the instance"),
        ("krf|uict|ae|Move all to rod C", "rod C"),
        ("krf|uict|ae|Make the word cakefruit", "cakefruit"),
        ("krf|uict|ae|Note: tower=B", "speaks of the instance"),
        (f"{SQUARE}2 moves each", "no place"),
        ("4 5 3|Start with 2 in the first jug", "Start with 2"),
        ("4 5 3|Measure two litres", "Measure two"),
        ("4 5 3|You may spill at most 7", "7"),
        ("4 5 3|The jugs start full", "start full"),
        ("water 4 5 3|Start: 2 0", "Start: 2 0"),
        ("water 4 5 3|limit=5", "limit"),
        ("amount,jug 1,jug 2,cost|4,5,3,9", "cost"),
        ("amount,jug 1,jug 2,cost|4,5,3,$9", "cost"),
        ("weight,amount,cost,depth|1,4,5,3", "weight"),
        ("hours,ziel,anfang|15,14,2", "ziel"),
        ("hours 15 start: 2 goal: 14", "hours 15 start"),
        ("Amount: 4|Second jug: 3|Jug one: 5", "labelled jug"),
        ("4|fünf|3", "fünf"),
        (f"N;.;.;oops|{SQUARE.replace(' ', ';')}", "unknown piece"),
        ("Ca Cb N|4 9 6", "Ca"),
        ("a,b,c|4,5,3", "a: 4"),
        ("No backward moves|clock 15 2 14", "'backward'"),
        ("Forward moves only|hours,start,goal|15,2,14", "'Forward'"),
        ("amount,a,b,n|4,5,3,2", "label it jug or note"),
        ("amount,jug 1,jug 2,start 1|4,5,3,2", "start 1"),
        ("hours,start,goal,step|15,2,14,2", "step"),
        ("Hours: 15|Start: 2|Goal: 14|Step: 2", "Step"),
        ("Hours: 15|Start: 2|Goal: 14|Direction: left", "Direction"),
        ("clock 15 2 14|Clockwise only", "Clockwise"),
        ("water 4,5 5 3", "'4,5' could be"),
        ("krf|uict|ae|The goal is tower B", "tower B"),
        ("Finish on C|krf|uict|ae", "Finish on C"),
        ("krf|uict|ae|Build it on the middle peg", "middle peg"),
        ("krf|uict|ae|Any tower will do", "Any tower"),
        ("krf|uict|ae|Goal: cakefruit", "cakefruit"),
        ("krf|uict|ae|Target peg: 2", "Target peg"),
        ("krf|uict|ae|2", "'2'"),
        ("Listed top to bottom|krf|uict|ae", "top to bottom"),
        ("A (top first): krf|B (top first): uict|C (top first): ae", "top first"),
        (f"{TOWERS}|End on tower C", "tower C"),
        (f"Solo Chess|{SQUARE}", "Solo"),
        (f"{SQUARE}5 pieces", "5 pieces"),
        (f"{SQUARE}Captures: 2", "Captures"),
        (f"{SQUARE}Pawns: down", "Pawns"),
        (f"Level 1, 5x4|{SQUARE}", "5 rows"),
        (f"{SQUARE}a b c d e", "unknown piece"),
        (f"{SQUARE}7", "'7'"),
        ("4/1R1N/B3/1P2 w - - 0 1 solo", "solo"),
        ("4/1R1N/B3/1P2 w - - 0 1 ; N3/2B1/1Q2/R2P", "N3/2B1"),
        ("8/8/8/N7/1B1R4/P7/8 w - - 0 1", "this has 7"),
        ("chess 8/8/8/N7/1B1R4/P7/8 w - - 0 1", "this has 7"),
        ("8/8/N7/1B1R4/P7/8 B - - 0 1", "this has 6"),
    ],
)
def test_what_cannot_be_used_is_refused_by_name(text, named):
    assert named in refusal(lines(text), "/water/a.csv")


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("n....b..p.....n.", "one row or a 4x4 board"),
        (".....R.NB....P..|N.....B..Q..R..P", "a row of one board, or a 4x4 board"),
        ("******|*....*|*.R.N*|*B...*|*.P..*|******", "a border or empty squares"),
        ("chess n....b..p.....n.", "one row or a 4x4 board"),
        ("N . . . . B . . P . . .", "one row or a 3x4 board"),
        (f"{SQUARE}____".replace(" ", ""), "an empty row or an underline"),
        (f"- - - -|{SQUARE}", "an empty row or an underline"),
        (f"{SQUARE}|N . . .", "a second board may start here, or this may be a gap"),
        (f"{SQUARE}. . . .|{OTHER}", "an empty row, or the gap between two boards"),
        (",,,|,R,,N|B,,,|,P,,|,,,|N,,,|,,B,|,Q,,|R,,,P", "or the gap between two boards"),
        ("N . .   . B .|. P .   . . R|. . K   Q . .", "one row, or rows of boards side by side"),
        ("N.. .B.|.P. ..R|..K Q..", "one row, or rows of boards side by side"),
        (f"{SQUARE}|rules=solo|{OTHER}", "for one board or for all"),
    ],
)
def test_two_readings_are_refused_with_both(text, readings):
    assert readings in refusal(lines(text))


@pytest.mark.parametrize(
    ("first", "between"),
    [
        ("", "|"),
        ("1|", "|2|"),
        ("3.|", "4.|"),
        ("4|", "|4|"),
        ("4 4|", "4 4|"),
        ("2|4 4|", "|4 4|"),
        ("4x4|", "|"),
        ("Level 1|", "Level 2|"),
        ("My deck||Card 1|", "|Card 2|"),
        ("", "1. Easy||"),
        ("", "|==========||"),
        ("", "----------|"),
        ("# one|", "|# two|"),
        ("# one|", "# two|"),
        ("", "---|"),
        ("", "====|"),
    ],
)
@pytest.mark.parametrize("spacing", ["", " ", ","])
def test_several_grids_are_an_instance_each(first, between, spacing):
    one, other = (grid.replace(" ", spacing) for grid in (SQUARE, OTHER))
    found = listed(lines(first + one + between + other))
    assert list(found.values()) == [SQUARE_BOARD, OTHER_BOARD]
    assert next(iter(found)) == first.count("|") + 1


def test_a_bad_board_of_a_deck_spoils_only_itself():
    deck = lines(f"{SQUARE}|{SQUARE.replace('R', 'X')}|5 4|{SQUARE}|") + GRID
    assert listed(deck) == {1: SQUARE_BOARD, 6: None, 12: None, 17: BOARD}


def test_boxed_boards_may_touch():
    assert list(listed("+--+--+\n|N| |\n| |B|\n+--+--+\n" * 2).values()) == ["chess N1/1B"] * 2


def test_lines_of_fen_may_have_their_answers_and_titles():
    text = "Easy\n4/1R1N/B3/1P2 w - - 0 1 ; ['Rd3', 'Bb1']\nHard\nN3/2B1/1Q2/R2P w - - 0 1 ; []\n"
    assert listed(text) == {2: SQUARE_BOARD, 4: OTHER_BOARD}


@pytest.mark.parametrize(
    "text",
    [
        "#,amount,jug 1,jug 2|1,4,5,3|2,2,7,5",
        "#;amount;jug 1;jug 2|#1;4;5;3|#2;2;7;5",
        "amount,#,jug 1,jug 2|4,1,5,3|2,2,7,5",
        "Puzzle #,amount,jug 1,jug 2|1,4,5,3|2,2,7,5",
        "#id,amount,jug 1,jug 2|1,4,5,3|2,2,7,5",
        "# jug1,jug2,target|5,3,4|7,5,2",
        "Jug A  Jug B  Target|5  3  4|7  5  2",
        "Target,Jug A,Jug B|4,5,3||Jug A,Jug B,Target|7,5,2",
        "name,amount,jug 1,jug 2|Easy,4,5,3|Puzzle #2,2,7,5",
        "who,amount,jug 1,jug 2|C# fan,4,5,3|#Hidden,9,9,9|Bob,2,7,5",
        "Week 1,,|amount,jug 1,jug 2|4,5,3|,,|2,7,5|Source: my book,,",
        "amount=4 jugs=5,3|amount=2 jugs=7,5",
    ],
)
def test_a_table_is_split_into_cells_before_comments(text):
    assert list(listed(lines(text)).values()) == [WATER, "water 2 7 5"]


@pytest.mark.parametrize("name", ["Total", "TOTALS:", "Sum", "Average", "Summe", ""])
def test_a_row_of_totals_is_no_instance(name):
    text = f"name,amount,jug 1,jug 2\nEasy,4,5,3\nHard,2,7,5\n{name},6,12,8\n"
    assert listed(text) == {2: WATER, 3: "water 2 7 5", 4: None}


@pytest.mark.parametrize("last", [",3,6,4,Average", "Total (2),6,12,8,"])
def test_a_summary_may_be_named_in_any_column(last):
    text = f"id,amount,jug 1,jug 2,note\n1,4,5,3,\n2,2,7,5,\n{last}\n"
    assert listed(text) == {2: WATER, 3: "water 2 7 5", 4: None}


def test_a_caption_above_a_table_speaks_of_every_row():
    assert "Start: 2 0" in refusal("Start: 2 0\namount,jugs\n4,5,3\n2,7,5\n")


SAMPLES = [(file.path, file.read().decode()) for file in Finder([ROOT / "instances"], BUILT_IN)]
LABELS = [
    "Start", "Goal", "Amount", "Jug", "Jug 3", "Hours", "Limit", "Extra", "Max moves", "Depth",
    "Capacity", "Step", "Cost", "Captures", "Target tower", "weight", "k", "Gewicht", "Time",
]  # fmt: skip


def test_a_labelled_number_changes_the_instance_or_is_refused():
    rng = Random(1)
    for path, text in SAMPLES:
        before = [entry.puzzle for entry in entries(text, path)]
        for label in LABELS:
            rows, number = text.splitlines(), rng.randint(101, 999)
            sign = rng.choice([": ", "=", " = ", ":\t", ","])
            rows.insert(rng.randint(0, len(rows)), f"{label}{sign}{number}")
            after = [entry.puzzle for entry in entries("\n".join(rows), path)]
            assert after != before or f" {number} " in f"{before[0]} ", (path, rows)


def test_a_row_that_starts_with_a_spreadsheets_error_is_no_comment():
    assert listed("amount,jug\n#DIV/0!,5\n3,3\n") == {2: None, 3: "water 3 3"}


def test_rows_of_decimals_are_not_taken_for_totals():
    rows = entries("name,amount,jug\n" + "Easy,4.0,5.0\n" * 3)
    assert ["whole number" in row.error.cause for row in rows] == [True] * 3
