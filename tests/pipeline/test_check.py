import shutil
import zlib

import pytest

from models.database import open_store
from pipeline.inputs.plugins import load_rulebook
from pipeline.results.checking import Audit
from tests.pipeline.faults.support import SOLVE, TROUBLE, query, write_batch
from tests.support import Cli

SECOND = "WHERE instance_id = 1 AND run_id = 2"


@pytest.fixture(scope="module")
def solved_twice(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("sound"))
    write_batch(cli, "clock 4 1 3", "clock 2001 1 1000", "water 3 2 4", "trouble fine 1", "watr 1")
    cli(*SOLVE, code=1)
    cli(*SOLVE, "--force", "--engine", "python", code=1)
    return cli.folder / "results.db"


@pytest.fixture
def cli(cli, solved_twice):
    shutil.copy(solved_twice, cli.folder)
    return cli


def findings(cli, plugin=TROUBLE):
    with open_store(str(cli.folder / "results.db")) as store:
        return list(Audit(store, load_rulebook([plugin])))


def test_a_sound_store_passes_and_is_not_changed(cli, solved_twice):
    assert (
        cli("check", "--plugin", TROUBLE).stdout == "results.db is sound; 3 solutions replayed.\n"
    )
    assert (cli.folder / "results.db").read_bytes() == solved_twice.read_bytes()


@pytest.mark.parametrize(
    ("change", "check", "id", "words"),
    [
        ("UPDATE solutions SET moves = 'forward up' WHERE instance_id = 1", "replay", 1, "move 2"),
        ("UPDATE solutions SET moves = 'forward' WHERE instance_id = 1", "replay", 1, "goal"),
        ("UPDATE solutions SET moves = NULL WHERE instance_id = 1", "replay", 1, "empty"),
        ("UPDATE solutions SET moves_zlib = x'0102' WHERE instance_id = 2", "replay", 2, "damaged"),
        ("UPDATE solutions SET moves = 'step' WHERE instance_id = 4", "replay", 4, "goal"),
        (f"UPDATE attempts SET length = 9 {SECOND}", "replay", 1, "length is 9"),
        ("UPDATE instances SET text = 'water 5 2 4' WHERE id = 3", "rows", 3, "has changed"),
        (f"UPDATE attempts SET status = 'done' {SECOND}", "rows", 1, "unknown status"),
        (f"UPDATE attempts SET solution_number = NULL {SECOND}", "rows", 1, "has no solution"),
        (f"UPDATE attempts SET status = 'unsolvable' {SECOND}", "rows", 1, "is not solved"),
        (f"UPDATE attempts SET standing = 1 {SECOND}", "rows", 1, "standing"),
        ("UPDATE counters SET last_id = 1 WHERE name = 'runs'", "rows", None, "reused"),
        ("DELETE FROM solutions WHERE instance_id = 1", "database", None, "row of solutions"),
        ("DROP TABLE counters; CREATE TABLE counters (a)", "database", None, "damaged"),
        (
            f"UPDATE attempts SET status = 'unsolvable', solution_number = NULL {SECOND}",
            *("contradiction", 1, "run 1 found a path of length 2; run 2 found unsolvable"),
        ),
        (
            "INSERT INTO solutions VALUES (1, 2, 'backward backward', NULL);"
            f"UPDATE attempts SET solution_number = 2 {SECOND}",
            *("contradiction", 1, "run 2 found a different path of length 2"),
        ),
    ],
)
def test_each_kind_of_fault_is_found(cli, change, check, id, words):
    for statement in change.split(";"):
        query(cli, statement)
    first = findings(cli)[0]
    assert (first.check, first.id) == (check, id)
    assert words in first.message


def test_one_path_packed_in_two_ways_is_no_contradiction(cli):
    packed = zlib.compress(b"forward forward").hex()
    query(cli, f"INSERT INTO solutions VALUES (1, 2, NULL, x'{packed}')")
    query(cli, f"UPDATE attempts SET solution_number = 2 {SECOND}")
    assert findings(cli) == []


def test_a_damaged_page_is_found(cli):
    ((root,),) = query(cli, "SELECT rootpage FROM sqlite_master WHERE name = 'ix_attempts_run_id'")
    ((page,),) = query(cli, "PRAGMA page_size")
    with (cli.folder / "results.db").open("r+b") as file:
        file.seek(root * page - 64)
        file.write(bytes(64))
    assert cli("check", "--plugin", TROUBLE, code=1).stdout.startswith("database: ")


def test_solutions_whose_rules_are_missing_do_not_pass_for_checked(cli):
    (finding,) = cli.json("check", code=1)
    assert "1 solution of trouble could not be replayed" in finding["message"]
    assert "--plugin" in finding["message"]


def test_answers_under_a_plugins_earlier_rules_are_no_fault(cli):
    cli.write("edited.py", TROUBLE.read_text().replace("return state == 3", "return state == 2"))
    cli("solve", write_batch(cli, "trouble fine 1"), "--plugin", "edited.py")
    assert "1 solution found under other rules" in cli("check", "--plugin", "edited.py").stderr


def test_bad_news_survives_a_closed_pipe(cli):
    check = cli.start("check")
    check.stdout.close()
    assert (check.stderr.read(), check.wait()) == ("", 1)
