"""Benchmarks of edited code, in a copy of the project."""

import shutil
import subprocess

import pytest

from pipeline.benchmarking.client import Parameters, TimekeeperClient
from pipeline.benchmarking.revisions import Revision, hash_of
from pipeline.errors import CommandError
from solver import Limits
from tests.support import ROOT, needs_kernels, unavailable

pytestmark = needs_kernels

WATER_LOSES_ITS_KERNEL = "\nWater.kernel = lambda self, start: None\n"
CLOCK_WASTES_TIME = "\nClock.why_unsolvable = lambda self, state: sum(range(10**5)) and None\n"


@pytest.fixture
def project(cli):
    root = cli.folder / "project"
    for package in ("migrations", "models", "pipeline", "solver"):
        shutil.copytree(ROOT / package, root / package)
    cli.env["PYTHONPATH"] = str(root)
    cli.write("set.txt", "clock 15 2 14\nwater 4 5 3\n")
    return root


def append(path, text):
    path.write_text(path.read_text() + text)


def test_against_times_each_revisions_own_code_and_leaves_the_checkout_alone(cli, project):
    def git(*words):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        return subprocess.check_output(["git", *identity, *words], cwd=project, text=True)

    if not shutil.which("git"):
        unavailable("git is not installed")
    for name in ("setup.py", "pyproject.toml", ".gitignore"):
        shutil.copy(ROOT / name, project)
    append(project / "models" / "tables.py", "\nREVISION = 'another schema'\n")
    git("init", "--quiet", "--initial-branch=main")
    git("add", ".")
    git("commit", "--quiet", "--no-gpg-sign", "--message=Baseline")
    committed = hash_of(project)
    shutil.copy(ROOT / "models" / "tables.py", project / "models")
    append(project / "solver" / "puzzles" / "water" / "rules.py", WATER_LOSES_ITS_KERNEL)
    append(project / "solver" / "puzzles" / "clock" / "rules.py", CLOCK_WASTES_TIME)
    before = git("status", "--porcelain"), git("diff"), git("reflog"), git("worktree", "list")

    options = "--against", "main", "--repeat", "2", "--fail-if-slower", "10"
    found = cli.json("bench", "set.txt", *options, code=1)

    a, b = found["a"], found["b"]
    assert (a["solver_hash"], b["solver_hash"]) == (committed, hash_of(project))
    assert (a["git_dirty"], b["git_dirty"]) == (False, True)
    assert a["git_commit"] == b["git_commit"] == git("rev-parse", "HEAD").strip()
    assert found["verdict"] == "slower"
    assert [lost["instance"] for lost in found["lost"]] == ["water 4 5 3"]
    assert before == (
        git("status", "--porcelain"),
        git("diff"),
        git("reflog"),
        git("worktree", "list"),
    )
    assert "no branch, tag or commit" in cli("bench", "set.txt", "--against=-x", code=2).stderr


def test_stale_kernels_are_never_timed(cli, project):
    append(project / "solver" / "puzzles" / "clock" / "kernel.py", "\n# An edit.\n")
    assert "older than their sources" in cli("bench", "set.txt", code=2).stderr

    # In a source tree they are rebuilt, and a build that fails is explained.
    (project / "pyproject.toml").touch()
    (project / "setup.py").write_text("raise SystemExit('clock.py:3: not a type')")
    assert "clock.py:3: not a type" in cli("bench", "set.txt", code=2).stderr
    assert not (cli.folder / "results.db").exists()


def test_a_timekeeper_with_another_solver_is_refused():
    client = TimekeeperClient(Revision("main", ROOT, "0" * 16))
    with pytest.raises(CommandError, match="edited during the benchmark"):
        client.greet(Parameters(Limits()))
    client.close()
