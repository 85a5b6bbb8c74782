"""The manual says what the product does."""

import doctest
import re
import shlex
import shutil
import sqlite3
from contextlib import closing

import pytest

import solver
from models.tables import metadata
from solver.search.algorithm import Problem
from solver.search.budget import Budget, Meter
from tests.reference import commands, reference
from tests.support import ROOT, needs_kernels

README = ROOT / "README.md"
PAGES = [README, ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def steady(output):
    """Without the times, which differ from run to run, or the padding that follows from them."""
    return re.sub(" +", " ", re.sub(r"[\d.,]+ (µs|ms|s)\b", "TIME", output))


@needs_kernels
def test_the_readmes_commands_and_the_stores_queries(cli):
    shutil.copytree(ROOT / "instances", cli.folder / "instances")
    cli.write("flip.py", *blocks(README, "python"))
    cli.write("word.txt", "flip computer")
    calls = re.findall(
        r"^\$ pipeline (.*)\n((?:[^$].*\n)*)", "".join(blocks(README, "console")), re.M
    )
    assert len(calls) >= 5
    for command, shown in calls:
        done = cli(*shlex.split(command))
        printed = steady(done.stdout + done.stderr)
        assert doctest.OutputChecker().check_output(steady(shown), printed, doctest.ELLIPSIS), (
            printed
        )

    with closing(sqlite3.connect(cli.folder / "results.db")) as store:
        answers = [
            store.execute(query).fetchall() for query in blocks(ROOT / "docs/store.md", "sql")
        ]
    assert len(answers) == 4
    assert all(answers)


def test_the_manuals_class_is_set_and_marked(cli):
    cli.write("roster.txt", "first\nsecond\n")
    (recipe,) = blocks(ROOT / "docs/classes.md", "sh")
    generate, verify = (shlex.split(line.partition(">")[0])[1:] for line in recipe.splitlines())
    cli(*generate)
    cli.write("submissions/first/solution.txt", "")
    cli("fruitcake", "handouts/first/initial_state.txt", "submissions/first/solution.txt")
    marks = cli(*verify, code=1).stdout.splitlines()
    assert [row.split(",")[2:4] for row in marks[1:]] == [["shortest", "18"], ["missing", ""]]


def test_the_first_plugin_of_the_manual_is_solved_and_passes_its_test(cli):
    plugin, *_, test = blocks(ROOT / "docs/adding-a-puzzle.md", "python")
    cli.write("row.py", plugin)
    cli("solve", cli.write("first.txt", "row oo.o"), "--plugin", "row.py")
    assert cli("export", 1, "-", "--plugin", "row.py").stdout.split()[1::2] == ["0to2", "3to1"]
    names = {"__name__": __name__}
    exec(plugin + test.replace("from row import Row", ""), names)
    names["test_row"]()


def test_the_manuals_engine_finds_the_same_path():
    names = {}
    exec(*blocks(ROOT / "docs/architecture.md", "python"), names)
    puzzle = solver.parse("water 4 5 3")
    problem = Problem(puzzle, puzzle.start(), None, {})
    path = names["Layers"](solver.Engine.PYTHON).in_python(problem, Meter(Budget(solver.Limits())))
    assert path == solver.solve(puzzle).moves


def test_python_examples():
    page = ROOT / "docs/library.md"
    source = "\n".join(blocks(page, "pycon"))
    example = doctest.DocTestParser().get_doctest(source, {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert failed == 0 < attempted


def test_the_command_reference_is_fresh():
    assert (ROOT / "docs/commands.md").read_text("utf-8") == reference(), "run `make docs`"


def test_every_command_has_an_example():
    assert [n for n, c in commands().items() if f"Example: `pipeline {n}" not in c.help] == []


@pytest.mark.parametrize("name", ["", "generate"])
def test_help_fits_80_columns_and_shows_its_example(cli, name):
    text = cli(*name.split(), "--help").stdout
    assert max(map(len, text.splitlines())) <= 80
    assert f"Example:\n    pipeline {name}" in text


def test_every_option_in_the_manual_exists():
    known = {name: {o for p in c.params for o in p.opts} for name, c in commands().items()}
    unknown = [
        (page.name, name, option)
        for page in PAGES
        for name, rest in re.findall(r"\bpipeline ([a-z]+)([^`\n#|]*)", page.read_text("utf-8"))
        for option in re.findall(r" (--[a-z-]+)", rest)
        if name in known and option not in known[name]
    ]
    assert unknown == []


def test_every_public_name_and_every_column_is_documented():
    library, store = (
        (ROOT / "docs" / name).read_text("utf-8") for name in ("library.md", "store.md")
    )
    first_cells = " ".join(re.findall(r"(?m)^\| [^|]*", library.partition("| Name |")[2]))
    assert sorted(re.findall(r"`(\w+)[`(]", first_cells)) == sorted(solver.__all__)
    for table in metadata.tables.values():
        (row,) = (line for line in store.splitlines() if line.startswith(f"| `{table.name}` |"))
        assert [column.name for column in table.columns if f"`{column.name}`" not in row] == []


def test_links_lead_somewhere_and_every_page_is_listed():
    links = {
        page: {
            (page.parent / target).resolve()
            for target in re.findall(r'(?:\]\(|src=")([\w./-]+)[)#"]', page.read_text("utf-8"))
        }
        for page in PAGES
    }
    assert [target for targets in links.values() for target in targets if not target.exists()] == []
    assert set(PAGES) - links[README] == {README}


def test_links_to_headings_lead_somewhere():
    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    broken = [
        (page.name, target, anchor)
        for page in PAGES
        for target, anchor in re.findall(r"\]\(([\w./-]*)#([\w-]+)\)", page.read_text("utf-8"))
        if anchor not in anchors(page.parent / (target or page.name))
    ]
    assert broken == []


def test_version_and_completion(cli):
    assert re.match(r"puzzle-pipeline \d+\.\d+\.\d+ ", cli("--version").stdout)
    cli.env |= {"_PIPELINE_COMPLETE": "complete_bash", "COMP_CWORD": "2"}
    cli.env["COMP_WORDS"] = "pipeline report --pu"
    assert cli().stdout.split() == ["--puzzle"]
