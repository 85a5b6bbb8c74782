import pickle
import runpy

import pytest

import solver
from solver.testing import check_puzzle
from tests.released.observations import LINES, OBSERVATIONS, RUSH_HOUR, behaviour, set_up
from tests.released.support import HERE, changes, recorded
from tests.support import Cli, needs_kernels

pytestmark = needs_kernels


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        # A table that another test left in the cache would change the choice of engine.
        patch.setenv("PIPELINE_CACHE", str(tmp_path_factory.mktemp("cache")))
        cli = Cli(tmp_path_factory.mktemp("released").resolve())
        set_up(cli)
        yield cli
        cli.close()


@pytest.mark.parametrize("observe", OBSERVATIONS)
def test_what_the_release_did_is_still_done(solved, observe):
    assert list(changes(recorded(observe.__name__), observe(solved))) == []


@pytest.mark.parametrize("line", LINES)
def test_the_releases_pickles_of_instances_load_and_work(line):
    puzzle, start, result = pickle.loads(recorded("pickles")["instances"][line].encode("latin-1"))
    fresh = solver.parse(line)
    assert (puzzle, start, type(start)) == (fresh, fresh.start(), type(fresh.start()))
    assert list(changes(recorded("library")["instances"][line], behaviour(puzzle))) == []
    again = solver.solve(fresh, start=start)
    assert (type(result), result.status, result.moves) == (type(again), again.status, again.moves)


def test_the_releases_other_pickles_load():
    values, errors = pickle.loads(recorded("pickles")["others"].encode("latin-1"))
    assert values == (solver.Limits(1, 2), solver.Option("a"), solver.Style.STEPS)
    assert list(map(type, errors)) == [solver.InvalidInstance, solver.IllegalMove]


@pytest.mark.parametrize(
    ("file", "name", "line"),
    [("rush_hour.py", "RushHour", RUSH_HOUR), ("counter.py", "Counter", "counter 29 step=2")],
)
def test_old_plugins_pass_the_checks_until_they_are_broken(file, name, line):
    kind = runpy.run_path(str(HERE / "plugins" / file))[name]
    check_puzzle(kind, [line])
    kind.why_unsolvable = lambda self, state: "a false proof"
    with pytest.raises(AssertionError, match="a false proof"):
        check_puzzle(kind, [line])


def test_only_additions_go_unremarked():
    then = {"rows": [{"id": 1}]}
    assert not list(changes(then, {"rows": [{"id": 1, "new": 2}], "new": 3}))
    for rows in ([{"id": 2}], [{"id": True}], [{}], [], [{"id": 1}] * 2, None):
        assert list(changes(then, {"rows": rows}))
