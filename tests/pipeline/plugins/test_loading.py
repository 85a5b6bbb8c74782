import sys

import pytest

from pipeline.errors import CommandError
from pipeline.inputs.plugins import load_rulebook
from solver import Engine, solve
from tests.pipeline.plugins.support import RUSH_HOUR, install_plugin

SOURCE = RUSH_HOUR.read_text()


@pytest.fixture
def load(tmp_path):
    def load_sources(*sources):
        paths = [tmp_path / f"plugin{number}.py" for number in range(len(sources))]
        for path, source in zip(paths, sources, strict=True):
            path.write_text(source)
        return load_rulebook(paths)

    return load_sources


@pytest.fixture
def install(tmp_path, monkeypatch):
    yield lambda *package: monkeypatch.syspath_prepend(install_plugin(tmp_path / "site", *package))
    for name in [name for name in sys.modules if name.partition(".")[0] == "mine"]:
        del sys.modules[name]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def broken(:", "SyntaxError"),
        ("\n1 / 0", r"plugin0\.py:2: ZeroDivisionError"),
        ("raise SystemExit(3)", "SystemExit"),
        ("from solver import Water", "defines no subclass"),
        (SOURCE.replace('"rush-hour"', '"Rush Hour"'), "one lower-case word"),
        (SOURCE.replace('"rush-hour"', '"water"'), "belongs to a built-in puzzle"),
        (SOURCE.replace("def rules", "def laws"), "must define rules"),
        (SOURCE.replace("def parse", "def read"), "must define parse"),
        (SOURCE + "RushHour.options = {'size': '6'}", "solver.Option"),
        (SOURCE + "RushHour.extensions = '.rush'", "must be a tuple"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_file_is_refused_with_the_cause(load, source, cause):
    with pytest.raises(CommandError, match=cause):
        load(source)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CommandError, match=r"cannot read the plugin .*gone\.py"):
        load_rulebook([tmp_path / "gone.py"])


def test_two_files_cannot_define_one_puzzle(load):
    with pytest.raises(CommandError, match="two plugins define the puzzle rush-hour"):
        load(SOURCE, SOURCE)


def test_what_a_plugin_prints_as_it_loads_is_not_data(load, capsys):
    load(SOURCE + "print('hello')")
    assert capsys.readouterr() == ("", "hello\n")


def test_a_plugins_source_counts_in_the_solver_hash(load):
    hashes = [rules.solver_hash() for rules in (load(), load(SOURCE), load(SOURCE + "# edited"))]
    assert len(set(hashes)) == 3
    assert load(SOURCE).solver_hash() == hashes[1]


@pytest.mark.parametrize("target", ["mine", "mine:RushHour"])
def test_an_installed_plugin_is_the_same_solver_as_its_file(load, install, target):
    from_file = load(SOURCE).solver_hash()
    install(target, {"mine.py": SOURCE})
    assert load().solver_hash() == from_file


def test_every_module_of_an_installed_package_counts(load, install):
    package = {"mine/__init__.py": "from mine.rules import RushHour", "mine/rules.py": SOURCE}
    install("mine", package | {"mine/helpers.py": "SIDE = 6"})
    before = load().plugin_hashes["rush-hour"]
    install("mine", package | {"mine/helpers.py": "SIDE = 7"})
    assert load().plugin_hashes["rush-hour"] != before


def test_a_file_wins_over_the_installed_plugin(load, install):
    install("mine", {"mine.py": SOURCE})
    assert load(SOURCE + "RushHour.draft = True").catalog["rush-hour"].draft


def test_a_broken_package_costs_only_a_warning(load, install, capsys):
    install("mine", {"mine.py": "import no_such_module"})
    assert "water" in load().catalog
    assert "cannot load the installed plugin mine" in capsys.readouterr().err


def test_a_variant_of_a_built_in_puzzle_is_searched_by_its_own_rules(load):
    rulebook = load(
        "from solver import Water\n"
        "class Total(Water):\n"
        "    name = 'total'\n"
        "    def is_goal(self, state): return sum(state) == self.amount\n"
    )
    result = solve(rulebook.parse_stored("total 8 5 3"))  # Water's own proof rules this out.
    assert (result.engine, result.moves) == (Engine.PYTHON, ["fill(1)", "fill(2)"])


def test_a_stored_instance_that_the_rules_now_refuse_is_an_error(load):
    with pytest.raises(CommandError, match="today's rules refuse"):
        load(SOURCE).parse_stored("rush-hour AA")
