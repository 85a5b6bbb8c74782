import os
import shutil
import subprocess
import sys

import pytest

from solver import Engine, Limits, parse, solve
from solver.search import distance_tables
from solver.search.budget import LimitReached
from solver.search.distance_tables import goal_table, load_table, prepare_tables, sample_at
from solver.search.registry import algorithm
from solver.sources import tables_hash
from tests.support import DATA, ROOT, needs_kernels, read_tsv

pytestmark = needs_kernels

SMALL = parse("fruitcake ip d gnud word=pudding")
NINE = parse("fruitcake krf uict ae")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PIPELINE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def table_for(puzzle):
    return prepare_tables(goal_table(puzzle), Limits())[puzzle.goal_key(puzzle.start())]


def test_layer_sizes_are_the_known_ones():
    known = [int(row["states"]) for row in read_tsv(DATA / "fruitcake-depths.tsv")]
    assert table_for(NINE).layer_sizes == known


@pytest.mark.parametrize("tower", ["B", "any"])
def test_layers_count_every_state_once(tower):
    table = table_for(parse(f"fruitcake ip d gnud word=pudding tower={tower}"))
    assert sum(table.layer_sizes) == 5040 // 2 * 36  # Orders of the letters, times ways to cut.


def test_one_table_serves_every_renaming(cache):
    for line in ("fruitcake ip d gnud word=pudding", "fruitcake tub et rs word=butters tower=C"):
        result = solve(line, Engine.TABLE)
        assert (result.engine, result.moves) == (Engine.TABLE, solve(line, Engine.BFS).moves)
    assert len(list(cache.iterdir())) == 1


def test_a_cached_table_is_not_built_again(cache):
    before = table_for(SMALL).path.stat()
    assert table_for(SMALL).path.stat().st_ino == before.st_ino


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-1],
        lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:],
        lambda data: data.replace(b"[1, 2", b"[1, 3"),
        lambda data: b"\xff" * 100,
    ],
)
def test_a_damaged_table_is_rebuilt(cache, damage):
    path = table_for(SMALL).path
    sound = path.read_bytes()
    path.unlink()
    path.write_bytes(damage(sound))
    assert load_table(SMALL.goal_key(SMALL.start()), cache) is None
    assert table_for(SMALL).path.read_bytes() == sound


def test_a_table_from_other_code_is_replaced(cache, monkeypatch):
    old = table_for(SMALL).path
    monkeypatch.setattr(distance_tables, "tables_hash", lambda: "edited")
    assert list(cache.iterdir()) == [old]
    assert [table_for(SMALL).path] == list(cache.iterdir()) != [old]


def test_saving_a_table_deletes_those_that_are_long_unused(cache):
    used, unused = (table_for(parse(f"fruitcake {w} - - word={w}")).path for w in ("ab", "abc"))
    (foreign := cache / "mine.table").touch()
    for path in used, unused, foreign:
        os.utime(path, (0, 0))
    table_for(parse("fruitcake ab - - word=ab"))
    assert {table_for(SMALL).path, used, foreign} == set(cache.iterdir())


@pytest.mark.parametrize(
    ("edited", "is_kept"),
    [
        ("errors.py", True),
        ("reading/text.py", True),
        ("rules/faults.py", True),
        ("puzzles/fruitcake/reading.py", True),
        ("cell_puzzle.py", False),
        ("kernels/dense.py", False),
        ("kernels/native.h", False),
        ("puzzles/fruitcake/bound.py", False),
        ("puzzles/fruitcake/kernel.py", False),
        ("puzzles/fruitcake/rules.py", False),
        ("puzzles/fruitcake/words.py", False),
        ("rules/backwards.py", False),
        ("search/distance_tables.py", False),
        ("search/groups.py", False),
        ("search/ruleset.py", False),
    ],
)
def test_tables_outlive_only_the_edits_that_cannot_change_them(tmp_path, edited, is_kept):
    copy = tmp_path / "solver"
    shutil.copytree(ROOT / "solver", copy, ignore=shutil.ignore_patterns("*.so", "__pycache__"))
    (copy / edited).write_bytes((copy / edited).read_bytes() + b"\n")
    assert (tables_hash(str(copy)) == tables_hash()) == is_kept


def die_while_saving(word):
    code = "import os, solver; os.replace = lambda *_: os._exit(9); solver.solve(%r, 'table')"
    line = f"fruitcake {word} - - word={word}"
    assert subprocess.run([sys.executable, "-c", code % line], cwd=ROOT).returncode == 9


def test_what_a_killed_process_was_saving_is_deleted(cache):
    die_while_saving("ab")
    (old,) = cache.iterdir()
    os.utime(old, (0, 0))
    die_while_saving("abc")
    (recent,) = set(cache.iterdir()) - {old}
    die_while_saving("pudding")
    saved = table_for(SMALL).path
    assert set(cache.iterdir()) == {saved, recent}  # That one may still be being written.


def test_an_unwritable_cache_is_no_error(cache):
    cache.write_text("a file where the folder should be")
    assert solve(SMALL, Engine.TABLE).engine is Engine.TABLE


def test_no_table_is_built_beyond_the_memory_limit(cache):
    result = solve("fruitcake fruitca ek -", Engine.TABLE, Limits(memory=4 * 2**20))
    assert (result.engine, result.length) == (Engine.BFS, 2)
    assert not cache.exists()


def test_a_table_that_cannot_be_built_in_time_is_not_begun(cache):
    reports = []
    eleven = parse("fruitcake abcdefghijk - - word=abcdefghijk")
    recipes, limits = goal_table(eleven), Limits(seconds=15)
    with pytest.raises(LimitReached, match="they would take over 15 s"):
        prepare_tables(recipes, limits, lambda *r: reports.append(r), threads=2)
    assert reports == []


def test_a_table_is_worth_building_only_for_many(cache):
    worth_a_table = algorithm(Engine.TABLE).repays
    assert not worth_a_table(NINE, 30, workers=2)
    assert worth_a_table(NINE, 5000, workers=2)
    assert not worth_a_table(parse("water 4 5 3"), 5000, workers=2)


def test_samples_lie_at_the_distance_asked_for():
    states = sample_at(SMALL, 12, Limits(), count=5, seed=1)
    assert [solve(SMALL, start=state).length for state in states] == [12] * 5
    assert sample_at(SMALL, 99, Limits(), count=5, seed=1) == []
