import pytest

from tests.solver.reading.support import listed, read, refusal


@pytest.mark.parametrize(
    "text",
    [
        "Water: 4, 5, 3", "water,4,5,3", "water;4;5;3;;", "water(4, 5, 3)", "water 4 [5,3]",
        '"water","4","5","3"', '"water 4 5 3"', "water\t4\t5\t3", "water\n4 5 3",
        "water \uff14 5 3", "% java Water 4 5 3", "$ pipeline water 4 5 3", "./water 4 5 3",
        "java -cp clock puzzles.water.Water 4 5 3", "python3 water.py 4 5 3",
        "ann@lab:~/clock$ java Water 4 5 3", "C:\\cs2> java Water 4 5 3", "- water 4 5 3",
        "$ pipeline water 4 5 3\nStep 0: 0 0\nStep 1: 5 0",
        "% java Water 4 5 3\nAmount: 4, Buckets: [5, 3]\nStep 0: [0, 0]",
        "amount,jug1,jug2\n4,5,3", "amount;jugs\n4;5;3", "Jug 2,Jug 1,Amount\n3,5,4",
        "id,amount,jug 1,jug 2\n7,4,5,3", "sep=;\namount;jugs\n4;5 3\n;;",
        "Amount: 4\nJugs: 5, 3", "Jugs: 5 3\nGoal: 4", "amount=4 jugs=5,3",
        "Amount: 4\nJug B: 3\nJug A: 5",
    ],
)  # fmt: skip
def test_water_that_names_itself(text):
    assert read(text) == read(text, "/clock/a.txt") == "water 4 5 3"


@pytest.mark.parametrize(
    "text",
    [
        "hours;start;goal\n15;2;14", "Hours Start Goal\n15 2 14", "goal,start,hours\n14,2,15",
        "Week 1\n\nhours,start,goal,who\n15,2,14,Ann", '"hours","start","goal"\n"15","2","14"',
        "| hours | start | goal |\n|---|---|---|\n| 15 | 2 | 14 |",
        "Hours: 15\nStart: 2\nEnd: 14", "clock hours=15 start=2 goal=14", "pipeline clock 15 2 14",
    ],
)  # fmt: skip
def test_a_clock_that_names_itself(text):
    assert read(text) == read(text, "/water/a.txt") == "clock 15 2 14"


@pytest.mark.parametrize(
    "text",
    [
        "5,4,3", "5; 4; 3", "[5, 4, 3]", "(5 4 3)", "5\n4\n3", "5\n4 3",
        "Level 2\n5 4 3\n1. Easy", "5,4,3,\n,,,",
    ],
)  # fmt: skip
def test_bare_numbers_follow_the_hint_and_are_refused_without_one(text):
    assert read(text, puzzle="clock") == "clock 5 4 3"
    assert read(text, puzzle="water") == "water 5 4 3"
    assert "--puzzle" in refusal(text)


@pytest.mark.parametrize(
    ("path", "puzzle"),
    [
        ("/water/water.clock", "clock"),
        ("/water/a.CLOCK", "clock"),
        ("/water/clock.txt", "clock"),
        ("/water/clock7.txt", "clock"),
        ("/clock/myWaterJugs.txt", "water"),
        ("/clock/Water_jugs/easy/a.txt", "water"),
        ("/clock/waterloo/o'clocks.txt", "clock"),
    ],
)
def test_the_nearest_hint_wins(path, puzzle):
    assert read("5 4 3", path) == f"{puzzle} 5 4 3"
    assert read("5 4 3", path, puzzle="water") == "water 5 4 3"


@pytest.mark.parametrize(
    "path", ["/waterloo/a.txt", "/a/clockwise.txt", "/water/clock-or-water.txt", "/a/wateré.txt"]
)
def test_a_doubtful_path_is_no_hint(path):
    assert refusal("5 4 3", path).startswith("f:1: bare numbers could be clock or water")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("water 4.5 5 3", "f:1: the amount must be a whole number, got '4.5'"),
        ("# jugs\nwater 4 5 -3", "f:2: capacity must be positive, got -3"),
        ("4 5 \u22123", "f:1: capacity must be positive, got -3"),
        ("Title\n4 5 3.0", "f:2: capacity must be a whole number, got '3.0'"),
        ("4\n5\n-3", "f:3: capacity must be positive, got -3"),
        ("4 5 10\xb2", "'10\xb2'"),
        ("4 five 3", "'five'"),
        ("4\n5\n3 litres", "write each instance on one line"),
        ("Amount: 4 litres\n5 3", "'Amount: 4 litres' speaks of the instance"),
        ("Goal: 4\n5 3", "no label"),
        ("Water 4\n5 3", "'Water 4' speaks of the instance"),
        ("clock 12 13 1", "f:1: the start must be an hour in 1..12, got 13"),
        ("clock 12 1", "three numbers"),
        ("water 1,000 3 5", "'1,000' could be one number or several"),
        ("water 1,500, 3, 5", "'1,500' could be"),
        ('"1,500",3,5', "'1,500' could be"),
        ('amount,jugs\n4,"1,500"', "'1,500' could be"),
        ("4,5;7;3", "'4,5' could be"),
        ("1'500 3 5", "1'500"),
        ("1) 4 5 3", "got '1)'"),
        ("4\n5\nthree", "f:3: 'three' is neither"),
        ("4\n5\n\n2\n7", "one instance or several"),
        ("4,5,#N/A", "got '#N/A'"),
        ("hours,start,goal\nn/a,2,14", "f:2: the number of hours must be a whole number"),
        ("4,,3", "a number is missing"),
        ("4 5\n3", "f:2: these lines could be one instance or several"),
        ("amount,jug,cost\n4,5,6", "label it jug or note"),
        ("hours,start,goal\n15,2", "the header has 3 columns, but this row has 2"),
        ("hours,start,goal\n15,n/a,14", "f:2: the start must be a whole number, got 'n/a'"),
        ("hours,start,goal", "speaks of the instance"),
        ("watr 4 5 3", "f:1: unknown puzzle 'watr'"),
        ("water 4 5 3 tower=B", "water has no option 'tower'"),
    ],
)
def test_bad_numbers_are_refused_by_name(text, message):
    assert message in refusal(text, "/water/a.txt")


def test_commas_alone_are_separators():
    assert read("water 100,250,350") == "water 100 250 350"


def test_rows_of_numbers_are_an_instance_each():
    assert listed("4 5 3\n17 19 31\n4 x\n", "/a.water") == {
        1: "water 4 5 3",
        2: "water 17 19 31",
        3: None,
    }
    assert listed("Week 1\ngoal;start;hours\n14;2;15\n1;2;3\n") == {
        3: "clock 15 2 14",
        4: "clock 3 2 1",
    }
