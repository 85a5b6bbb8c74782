"""Several processes at one store."""

import pytest

from models.database import Access, open_store
from models.errors import StoreError
from models.queries.runs import RunStatus, update_run
from pipeline.errors import CommandError
from pipeline.results.forgetting import carry_out, plan_for_runs
from tests.models.support import add_run, query, results


def test_batches_that_start_together_on_a_new_store_lose_nothing(cli, location):
    batches = [[f"clock {hours} 1 3" for hours in range(at, at + 600)] for at in (5, 205, 405)]
    files = [cli.write(f"{at}.txt", "\n".join(lines)) for at, lines in enumerate(batches)]
    processes = [cli.start("solve", file, "-j", 1, "--db", location) for file in files]
    for process in processes:
        _, errors = process.communicate(timeout=120)
        assert process.returncode == 0, errors
    with open_store(location) as store:
        assert results(store, "length") == [2] * 1800
        assert set(results(store, "id")) == set(range(1, 1001))
        assert query(store, "SELECT count(*) FROM solutions") == [(1000,)]
        assert query(store, "SELECT status FROM runs") == [("finished",)] * 3


def test_a_reader_sees_one_state_while_another_writes(store):
    with store.reading() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM runs").scalar() == 0
        add_run(store)
        assert connection.exec_driver_sql("SELECT count(*) FROM runs").scalar() == 0
    assert query(store, "SELECT count(*) FROM runs") == [(1,)]


def test_a_writer_waits_its_turn_until_told_to_give_up(store, location):
    with open_store(location, Access.WRITE) as other:
        other.backend.keep_waiting = iter([True, False]).__next__
        with store.writing(), pytest.raises(StoreError, match="is using it"):
            add_run(other)
        assert add_run(other) == 1


def test_a_run_that_was_taken_for_dead_is_spared_if_it_speaks_in_time(store):
    run = add_run(store)
    store.write(update_run, run, RunStatus.ABANDONED)
    plan = plan_for_runs(store, ["1"])
    store.write(update_run, run)
    with pytest.raises(CommandError, match="run 1 is still running"):
        carry_out(store, plan, exactly=False)

    store.write(update_run, run, RunStatus.ABANDONED)
    assert carry_out(store, plan, exactly=False).runs == 1
    with pytest.raises(StoreError, match="run 1 was forgotten"):
        store.write(update_run, run)
