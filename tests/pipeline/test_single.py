"""The commands that need no store. Calls with and without options take different ways in."""

import pytest

STYLES = [[], ["--timeout", "60"]]


@pytest.mark.parametrize("options", STYLES)
def test_clock_and_water_print_steps(cli, options):
    assert cli("clock", 15, 2, 14, *options).stdout == (
        "Step 0: 2\nStep 1: 1\nStep 2: 15\nStep 3: 14\n"
    )
    assert cli("water", 4, 5, 3, *options).stdout.splitlines()[-2:] == [
        "Step 5: 5 2",
        "Step 6: 4 3",
    ]
    assert cli("water", 3, 6, 4, *options, code=1).stdout == "No solution.\n"
    assert list(cli.folder.iterdir()) == []


@pytest.mark.parametrize("options", STYLES)
def test_fruitcake_goes_from_initial_state_to_solution(cli, options):
    start = cli.write("initial_state.txt", "fruitcak\n\ne\n")
    cli("fruitcake", *options)
    assert (cli.folder / "solution.txt").read_text() == (
        "fruitcak\n-\ne\nmove(C,A)\nfruitcake\n-\n-\n"
    )
    assert "is an input" in cli("fruitcake", start, start, *options, code=2).stderr


@pytest.mark.parametrize("options", STYLES)
def test_fruitcake_writes_over_an_answer_but_not_over_another_instance(cli, options):
    cli.write("a.txt", "fruitcak\n-\ne\n")
    solved = cli.write("b.txt", "fruitcake\n-\n-\n")
    for start in "b.txt", "a.txt", "b.txt":
        cli("fruitcake", start, "out.txt", *options)
    assert "holds an instance" in cli("fruitcake", solved, "a.txt", *options, code=2).stderr
    assert (cli.folder / "a.txt").read_text() == "fruitcak\n-\ne\n"


def test_hint_names_the_first_move(cli):
    assert cli("hint", cli.write("a.txt", "chess N4/1B1R1/P4/5")).stdout == "Rd3xb3\n"
    assert cli("hint", cli.write("b.txt", "chess RK"), "--set", "rules=solo").stdout == "Kb1xa1\n"
    assert cli("hint", cli.write("c.txt", "chess PP"), code=1).stdout == "No solution.\n"


@pytest.mark.parametrize(
    ("args", "code", "cause"),
    [
        (["water", 4, 5, -3], 2, "capacity must be positive, got -3"),
        (["water", 4, 5, "--fast"], 2, "no such option: --fast"),
        (["clock", 12, 13, 1], 2, "1..12, got 13"),
        (["clock", 12, 1], 2, "GOAL"),
        (["fruitcake"], 2, "initial_state.txt: no such file"),
        (["fruitcake", "bad.txt"], 1, "missing 'e'"),
        (["water", 127, 200, 201, 202, 203, "--memory", "1M"], 1, "out-of-memory"),
        (["solv"], 2, "solve"),
    ],
)
def test_a_mistake_is_named(cli, args, code, cause):
    cli.write("bad.txt", "krf\nuict\na\n")
    assert cause in cli(*args, code=code).stderr
