"""`report`, `export` and `show`, on one small store."""

import csv
import io
import os
import shutil

import pytest

from models.database import open_store
from models.filters import FIELDS, Filters, Order
from models.queries.results import list_results
from tests.support import Cli

FILES = {
    "in/ann/initial_state.txt": "fruitca\nk\ne\n",
    "in/board.chess": "N . . . .\n. B . R .\nP . . . .\n. . . . .\n",
    "in/board.txt": "clock 15 2 14",
    "in/jugs [old].txt": "water 4 5 3\nwater 3 6 4\nwater 4 5 -3\n",
    f"in/{'long-' * 20}name.txt": "water 1" + " 1000001" * 8 + " 1",
}


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("solved"))
    for name, text in FILES.items():
        cli.write(name, text)
    cli("solve", "in", code=1)
    return cli


@pytest.fixture
def cli(cli, solved):
    """A folder of its own, with a copy of the store."""
    shutil.copy(solved.folder / "results.db", cli.folder)
    return cli


def ids(solved, order=("id", False), **filters):
    with open_store(str(solved.folder / "results.db")) as store, store.reading() as connection:
        return [row.id for row in list_results(connection, Filters(**filters), Order(*order))]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, [1, 2, 3, 4, 5, 6, None]),
        ({"puzzle": "water"}, [4, 5, 6, None]),
        ({"statuses": ("invalid", "unsolvable")}, [5, None]),
        ({"min_length": 3, "max_length": 3}, [2, 3]),
        ({"run": 1}, [1, 2, 3, 4, 5, 6, None]),
        ({"source": "board.*"}, [2, 3]),
        ({"source": "in/ann"}, [1]),
        ({"source": "**/*.chess"}, [2]),
        ({"source": "jugs [old].txt"}, [4, 5, None]),
        ({"source": "*s [old].txt"}, [4, 5, None]),
        ({"source": "jugs*:2"}, [5]),
        ({"source": "oard.txt"}, []),
        ({"source": "%' OR ''='"}, []),
    ],
)
def test_filters(solved, filters, expected):
    assert ids(solved, **filters) == expected


def test_rows_without_a_length_sort_last_either_way(solved):
    assert ids(solved, ("length", False)) == [6, 1, 2, 3, 4, 5, None]
    assert ids(solved, ("length", True)) == [4, 2, 3, 1, 6, 5, None]


def test_machine_formats_agree(cli):
    rows = cli.json("report", "--sort", "-length", "--limit", 5)
    assert [tuple(row) for row in rows] == [FIELDS] * 5
    text = cli("report", "--sort", "length", "--reverse", "--limit", 5, "--format", "csv").stdout
    assert list(csv.DictReader(io.StringIO(text))) == [
        {field: "" if value is None else str(value) for field, value in row.items()} for row in rows
    ]


def test_a_piped_table_is_not_cut(solved):
    table = solved("report").stdout
    assert "…" not in table
    assert all(row["instance"] in table for row in solved.json("report") if row["id"])


def test_the_table_fits_a_terminal_and_gives_the_causes(solved):
    screen, terminal = os.openpty()
    assert solved.start("report", stdout=terminal).wait() == 0
    table, causes = os.read(screen, 4096).decode().replace("\r", "").split("\n\n")
    os.close(screen)
    os.close(terminal)
    assert max(map(len, table.splitlines())) <= 80
    assert "water 4 5 3" in table
    assert causes == "in/jugs [old].txt:3: capacity must be positive, got -3\n"


def test_the_summary_is_by_puzzle(cli):
    (water,) = cli.json("report", "--summary", "--puzzle", "Water")
    counts = [water[field] for field in ("count", "solved", "unsolvable", "invalid", "timeout")]
    assert counts == [4, 2, 1, 1, 0]
    assert (water["min_length"], water["max_length"]) == (1, 6)
    assert 0 < water["p50_seconds"] <= water["max_seconds"] < water["total_seconds"]
    assert max(map(len, cli("report", "--summary").stdout.splitlines())) <= 80


def test_export_writes_solution_txt(cli):
    cli("export", 1)
    assert (cli.folder / "solution.txt").read_bytes() == (
        b"fruitca\nk\ne\nmove(B,A)\nfruitcak\n-\ne\nmove(C,A)\nfruitcake\n-\n-\n"
    )
    steps = cli("export", 3, "-", "--style", "steps", "--run", 1).stdout
    assert steps == "Step 0: 2\nStep 1: 1\nStep 2: 15\nStep 3: 14\n"


def test_export_leaves_a_file_alone_when_there_is_no_solution(cli):
    old = cli.write("solution.txt", "precious")
    assert "unsolvable" in cli("export", 5, code=1).stderr
    assert old.read_text() == "precious"


def test_export_writes_over_neither_the_store_nor_an_input(cli, solved):
    source = solved.folder / "in/board.txt"
    (cli.folder / "link.txt").symlink_to(source)
    for target in ("results.db", "results.db-wal", "link.txt", solved.folder / "in/board.chess"):
        assert "choose another file" in cli("export", 3, target, code=2).stderr
    assert source.read_text() == "clock 15 2 14"


def written(folder):
    return sorted(str(path.parent.relative_to(folder)) for path in folder.rglob("solution.txt"))


def test_export_all(cli):
    cli("export", "--all", "ids", "--min-length", 3)
    assert written(cli.folder / "ids") == ["2", "3", "4"]
    cli("export", "--all", "tree", "--by-source", "--min-length", 2)
    assert written(cli.folder / "tree") == ["ann", "board.chess", "board.txt", "jugs [old]/line-1"]


def test_export_by_source_writes_both_of_two_that_want_one_place(cli):
    cli.write("new/jugs.txt", "water 4 5 3\nwater 1 5 3\n")
    cli.write("new/jugs/line-1.txt", "clock 15 2 14")
    cli("solve", "new")
    cli("export", "--all", "out", "--by-source", "--source", "new")
    assert written(cli.folder / "out") == ["jugs.txt/line-1", "jugs/line-1.txt", "jugs/line-2"]
    assert (cli.folder / "out/jugs/line-1.txt/solution.txt").read_text().startswith("2\n")


def test_show_draws_the_solution_and_lists_files_and_attempts(solved):
    shown = solved("show", 2).stdout
    for expected in ("chess N4/1B1R1/P4/5", "Rd3xb3", ". B . R .", "in/board.chess", "random play"):
        assert expected in shown
    assert shown.splitlines()[-3].split()[:2] == ["1", "solved"]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["report", "--puzzle", "watr"], "no puzzle 'watr'"),
        (["report", "--run", "nightly"], "no run has the id or label 'nightly'"),
        (["report", "--sort", "colour"], "cannot sort by 'colour'"),
        (["report", "--db", "missing.db"], "no store at missing.db"),
        (["export"], "either an ID or --all"),
        (["export", 99], "no instance 99"),
        (["export", 1, "no/such/folder.txt"], "cannot write"),
        (["show", 10**30], "Invalid value"),
    ],
)
def test_a_mistake_is_named(cli, args, cause):
    assert cause in cli(*args, code=2).stderr
    assert [path.name for path in cli.folder.iterdir()] == ["results.db"]


def test_an_empty_report_says_what_the_store_holds_instead(tmp_path):
    cli = Cli(tmp_path)
    cli("explore", cli.write("c.txt", "clock 6 1 4"))
    cli("bench", "c.txt", "--engine", "python", "--repeat", 1)
    for options in [], ["--summary"]:
        said = cli("report", *options).stderr
        assert "`pipeline report --run 2`" in said
        assert "`pipeline explore` on the same files" in said


def test_a_bad_choice_is_refused_in_plain_words(cli):
    assert "'--format': 'x' is not one of" in cli("report", "--format", "x", code=2).stderr


def test_a_run_that_only_reused_results_says_where_they_are(tmp_path):
    cli = Cli(tmp_path)
    for _ in range(2):
        cli("solve", cli.write("c.txt", "clock 6 1 4"))
    assert "reuses those that `pipeline report` lists" in cli("report", "--run", 2).stderr
