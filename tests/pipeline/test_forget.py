import shutil
from datetime import UTC, datetime

import pytest

from models.database import Access, open_store
from models.queries.deletion import Counts
from pipeline.errors import CommandError
from pipeline.inputs.plugins import load_rulebook
from pipeline.results import forgetting
from pipeline.results.checking import Audit
from tests.pipeline.faults.support import (
    SOLVE,
    await_trouble,
    clocks,
    count,
    finish,
    query,
    statuses,
    write_batch,
)
from tests.support import Cli

WHOLE = Counts(runs=2, sources=5, instances=4, attempts=5, solutions=4)


@pytest.fixture(scope="module")
def two_runs(tmp_path_factory):
    """Run 1 read old/, and run 2 new/. Both solved instance 2. No file holds instance 3 now."""
    cli = Cli(tmp_path_factory.mktemp("store"))
    one, both, retired, last = clocks(4)
    cli.write("old/a.txt", f"{one}\n{both}\nwatr 1\n")
    cli.write("old/b.txt", retired)
    cli.write("new/c.txt", f"{both}\n{last}\n")
    cli("solve", "old", "--label", "first", code=1)
    cli("solve", "new", "--force")
    query(cli, "DELETE FROM sources WHERE instance_id = 3")
    query(cli, "UPDATE runs SET started_at = '2020-06-01 12:00:00.000000' WHERE id = 1")
    return cli.folder / "results.db"


@pytest.fixture
def store(cli, two_runs):
    with open_store(shutil.copy(two_runs, cli.folder), Access.WRITE) as store:
        yield store
        assert list(Audit(store, load_rulebook())) == []


def rows(cli):
    return Counts(*(count(cli, table) for table in Counts._fields[:-1]))


@pytest.mark.parametrize(
    ("planner", "choice", "doomed", "ids_left"),
    [
        (forgetting.plan_for_runs, ["first"], (1, 1, 1, 3, 2), [1, 2, 4]),
        (forgetting.plan_for_runs, ["2", "2"], (1, 0, 0, 2, 1), [1, 2, 3, 4]),
        (forgetting.plan_for_runs, ["1", "2"], (2, 1, 1, 5, 4), [1, 2, 4]),
        (forgetting.plan_for_time, datetime(2020, 6, 2, tzinfo=UTC), (1, 1, 1, 3, 2), [1, 2, 4]),
        (forgetting.plan_for_time, datetime(2020, 6, 1, tzinfo=UTC), (0,) * 5, [1, 2, 3, 4]),
        (forgetting.plan_for_sources, ["old"], (0, 3, 2, 2, 2), [2, 4]),
        (forgetting.plan_for_sources, ["a.txt:2"], (0, 1, 0, 0, 0), [1, 2, 3, 4]),
        (forgetting.plan_for_sources, ["a.txt:2", "c.*"], (0, 3, 2, 3, 2), [1, 3]),
        (forgetting.plan_for_sources, ["%"], (0,) * 5, [1, 2, 3, 4]),
    ],
)
def test_just_what_was_announced_is_deleted(cli, store, planner, choice, doomed, ids_left):
    plan, doomed = planner(store, choice), Counts(*doomed)
    assert rows(cli) == WHOLE
    assert plan.counts == forgetting.carry_out(store, plan, exactly=True)
    assert plan.counts._replace(readings=0) == doomed
    assert rows(cli) == tuple(had - gone for had, gone in zip(WHOLE, doomed, strict=True))
    assert [id for (id,) in query(cli, "SELECT id FROM instances ORDER BY id")] == ids_left


def test_an_earlier_result_shows_again_once_the_later_is_forgotten(cli, store):
    forgetting.carry_out(store, forgetting.plan_for_runs(store, ["2"]), exactly=True)
    assert query(cli, "SELECT DISTINCT run, length FROM results WHERE id = 2") == [(1, 2)]


def test_consent_does_not_cover_what_came_after_the_question(cli, store):
    plan = forgetting.plan_for_sources(store, ["new"])
    cli("solve", cli.write("new/d.txt", "clock 99 1 2"))
    before = rows(cli)
    with pytest.raises(CommandError, match="nothing was deleted"):
        forgetting.carry_out(store, plan, exactly=True)
    assert rows(cli) == before


@pytest.mark.parametrize(
    ("flags", "answer", "code"),
    [((), "", 2), ((), "\n", 1), ((), "yes please don't\n", 1), (("--dry-run", "--yes"), "y\n", 0)],
)
def test_nothing_is_deleted_without_consent(cli, store, flags, answer, code):
    said = cli("forget", "--run", "first", *flags, input=answer, code=code).stdout
    assert "delete 1 run, 1 source, 1 instance, 3 attempts and 2 solutions" in said
    assert "run 1 (first)" in said
    assert rows(cli) == WHOLE


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "just one of"),
        (("--run", 1, "--source", "old"), "just one of"),
        (("--run", 1, "--run", 9), "no run has"),
        (("--source", ""), "empty"),
        (("--before", "soon"), "not a date"),
    ],
)
def test_an_unclear_request_is_refused(cli, store, arguments, cause):
    assert cause in cli("forget", *arguments, "--yes", code=2).stderr
    assert rows(cli) == WHOLE


def test_a_date_is_in_local_time(cli, store):
    cli.env["TZ"] = "EAST-10"
    assert "Nothing matches" in cli("forget", "--before", "2020-06-01 21:59", "--yes").stdout
    assert "Deleted 1 run" in cli("forget", "--before", "2020-06-01 22:01", input="y\n").stdout


def test_no_id_is_given_out_twice(cli, store):
    cli("forget", "--source", "*", "--yes")
    cli("forget", "--before", "0d", "--yes")
    assert not any(rows(cli))
    cli("solve", cli.write("again.txt", clocks(1)[0]))
    assert query(cli, "SELECT id, instance_id, run_id FROM attempts") == [(6, 5, 3)]


def test_a_running_batch_keeps_its_run_and_survives_losing_sources(cli, store):
    write_batch(cli, "trouble wait 1", "water 1 2 3", "water 1 3 4")
    batch = cli.start(*SOLVE, "-j1")
    await_trouble(cli, "wait")
    assert "run 3 is still running" in cli("forget", "--run", 3, "--yes", code=2).stderr
    assert forgetting.plan_for_time(store, datetime.now(UTC)).target.run_ids == [1, 2]
    cli("forget", "--source", "batch.txt:[12]", "--yes")
    cli.write("go", "")
    finish(batch, 0)
    assert statuses(cli)["water 1 3 4"] == "solved"
    assert query(cli, "SELECT count(*) FROM attempts WHERE run_id = 3") == [(1,)]
