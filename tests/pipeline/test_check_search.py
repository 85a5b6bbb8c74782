import signal
from pathlib import Path

import pytest

from models.database import open_store
from models.queries.audit import claims_of
from pipeline.results.confirming import choose_answers
from tests.pipeline.faults.support import SOLVE, TROUBLE, clocks, query, write_batch
from tests.support import needs_kernels, wait_for

CLAIMS = Path(__file__).parent / "plugins" / "claims.py"
ALL = ("check", "--search", "all")


def solve(cli, *lines):
    cli("solve", write_batch(cli, *lines), "--plugin", CLAIMS)


def contradictions(cli):
    findings = cli.json(*ALL, "--plugin", CLAIMS, code=1)
    return [each["message"] for each in findings if each["check"] == "search"]


def test_right_answers_are_confirmed_and_the_store_is_not_changed(cli):
    built_in = "clock 2001 1 1000", "water 4 5 3", "water 3 2 4", "chess RB1/2B/3", "chess R1/1R"
    solve(cli, *built_in, "fruitcake ba c - word=abc", "proof -4", "obvious 2", "walk 4")
    before = (cli.folder / "results.db").read_bytes()
    assert cli(*ALL, "--plugin", CLAIMS).stdout.splitlines()[1:] == [
        "Searched again for 9 answers: 8 confirmed, 0 contradicted, 1 not reached.",
        "  1 not reached: no other engine",
    ]
    assert (cli.folder / "results.db").read_bytes() == before


def test_a_false_claim_does_not_confirm_itself(cli):
    solve(cli, "proof 4000", "obvious 4001", "mirror 4000", "hasty 4000")
    again = "but python on the bare rules finds"
    assert contradictions(cli) == [
        f"proof 4000: python stored unsolvable, {again} a path of length 2000",
        f"obvious 4001: python stored a path of length 2001, {again} another path of that length, "
        "so one of them is not the first shortest path",
        f"mirror 4000: python stored unsolvable, {again} a path of length 2000",
        f"hasty 4000: heuristic stored a path of length 2001, {again} a path of length 2000",
    ]


@needs_kernels
def test_a_faulty_kernel_does_not_confirm_itself(cli):
    solve(cli, "fast 12 2 11")
    assert contradictions(cli) == [
        "fast 12 2 11: bfs stored a path of length 9, "
        "but python on the bare rules finds a path of length 3"
    ]


@needs_kernels
def test_edited_rows_are_contradicted_by_the_fastest_other_engine(cli):
    solve(cli, "clock 9 1 3", "chess RB1/2B/3", "walk 4")
    query(cli, "UPDATE attempts SET status = 'unsolvable', length = NULL, solution_number = NULL")
    clock, chess, walk = contradictions(cli)
    assert clock == "clock 9 1 3: bfs stored unsolvable, but bidirectional finds a path of length 2"
    assert "dfs stored unsolvable, but bfs finds" in chess
    assert "python stored unsolvable, but python on the bare rules finds" in walk


def test_the_choice_repeats_and_takes_unsolvable_answers_first(cli):
    solve(cli, *clocks(30), "water 3 2 4")
    with open_store(str(cli.folder / "results.db")) as store:
        chosen = store.read(choose_answers, 5, 0)
        assert chosen == store.read(choose_answers, 99, 0)[:5] != store.read(choose_answers, 5, 1)
        statuses = [each.status for each in store.read(claims_of, chosen)]
    assert statuses == ["unsolvable", *["solved"] * 4]
    assert "5 answers: 5 confirmed" in cli("check", "--search", "5").stdout


def test_answers_without_their_rules_are_not_reached(cli):
    solve(cli, "proof -4")
    assert "1 not reached: no rules for proof; pass" in cli(*ALL).stdout
    cli.write("edited.py", CLAIMS.read_text() + "# Edited.\n")
    assert "1 not reached: found under other rules" in cli(*ALL, "--plugin", "edited.py").stdout


def test_a_stuck_plugin_is_stopped_by_the_limit_or_by_ctrl_c(cli):
    write_batch(cli, "trouble wait 1", "clock 9 1 3")
    cli.write("go", "")
    cli(*SOLVE)
    for name in ("go", "wait.pids"):
        (cli.folder / name).unlink()
    check = cli.start(*ALL, "--plugin", TROUBLE, "--timeout", "600")
    wait_for((cli.folder / "wait.pids").exists)
    check.send_signal(signal.SIGINT)
    assert "not reached: interrupted" in check.communicate()[0]
    assert check.returncode == 130
    said = cli(*ALL, "--plugin", TROUBLE, "--timeout", "0.2").stdout
    assert "1 confirmed, 0 contradicted, 1 not reached.\n  1 not reached: out of time" in said


@pytest.mark.parametrize("count", ["0", "-1", "some"])
def test_a_bad_count_is_refused(cli, count):
    assert "positive whole number" in cli("check", "--search", count, code=2).stderr
