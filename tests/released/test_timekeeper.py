"""`bench --against` pairs today's caller with the release's timekeeper, or the other way round."""

import json
import runpy
import shutil
import subprocess
import sys

from tests.released.observations import RUSH_HOUR
from tests.released.support import HERE, changes, recorded, steady
from tests.support import ROOT, needs_kernels, unavailable

pytestmark = needs_kernels

INSTANCES = f"""\
clock 15 2 14
water 3 6 4
fruitcake ta r t word=tart
chess RB1/2B/3
{RUSH_HOUR}
"""
BENCH = "bench set.txt --repeat 1 --memory 1G --plugin plugins/rush_hour.py --db bench.db"

# Stands in for the release's entry point. It knows only the recorded requests.
REPLAYER = """
import json, os, pathlib, sys

def fits(recorded, request):
    if "engines" in recorded and set(recorded["engines"]) <= set(request.get("engines", ())):
        request = request | {"engines": recorded["engines"]}
    return all(request[name] == value for name, value in recorded.items())

def main():
    assert sys.argv[1:] == ["bench", "--timekeeper"]
    steps = json.loads(pathlib.Path(__file__).with_name("steps.json").read_text())
    for request in map(json.loads, sys.stdin):
        step = next(step for step in steps if fits(step["request"], request))
        with open(os.environ["REQUESTS_SEEN"], "a") as seen:
            print(steps.index(step), file=seen)
        print("\\n" + json.dumps(step["reply"]), flush=True)
"""


def exchanges(cli):
    shutil.copytree(HERE / "plugins", cli.folder / "plugins")
    folder = json.dumps(str(cli.folder.resolve()))[1:-1]
    return json.loads(json.dumps(recorded("timekeeper")).replace("FOLDER", folder))


def ask(cli, requests):
    """Start a timekeeper just as the release does."""
    program = "from pipeline.cli import main; main()"
    output = subprocess.check_output(
        [sys.executable, "-P", "-c", program, "bench", "--timekeeper"],
        input="".join(json.dumps(request) + "\n" for request in requests),
        env=cli.env | {"PYTHONPATH": str(ROOT), "PIPELINE_CACHE": str(cli.folder / "cache")},
        text=True,
    )
    return [json.loads(line) for line in output.splitlines() if line]


def test_todays_timekeeper_answers_the_releases_requests(cli):
    for steps in exchanges(cli):
        replies = ask(cli, [step["request"] for step in steps])
        assert list(changes(steady([step["reply"] for step in steps]), steady(replies))) == []


def test_the_release_finds_what_it_looks_for_in_todays_tree(cli):
    greeting, unknown_puzzle, unknown_engine, unknown_request = ask(
        cli,
        [
            exchanges(cli)[0][0]["request"],
            {"ask": "suit", "instance": "unheard-of 1", "engines": ["bfs"]},
            {"ask": "suit", "instance": "clock 15 2 14", "engines": ["unheard-of", "bfs"]},
            {"ask": "unheard-of"},
        ],
    )
    assert (unknown_puzzle["engines"], unknown_engine["engines"]) == ([], ["bfs"])
    assert "error" in unknown_request
    assert (ROOT / "pipeline" / "benchmarking" / "timekeeper.py").is_file()
    sources = runpy.run_path(str(ROOT / "solver" / "sources.py"))
    assert sources["solver_hash"]() == greeting["solver_hash"]
    check = "from solver import kernels; raise SystemExit(kernels.problem())"
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT).returncode == 0


def test_todays_caller_sends_the_releases_requests_and_accepts_its_replies(cli):
    if not shutil.which("git"):
        unavailable("git is not installed")
    steps = [step for exchange in exchanges(cli) for step in exchange]
    solver_hash = steps[0]["reply"]["solver_hash"]
    project = cli.folder / "project"
    for name, text in {
        "setup.py": "",
        "pipeline/__init__.py": "",
        "pipeline/cli.py": REPLAYER,
        "pipeline/steps.json": json.dumps(steps),
        "pipeline/benchmarking/timekeeper.py": "",
        "solver/__init__.py": "",
        "solver/sources.py": f"def solver_hash(): return {solver_hash!r}",
        "solver/kernels/__init__.py": "def problem(): return None",
    }.items():
        cli.write(project / name, text)
    identity = "-c user.name=Test -c user.email=test@example.invalid"
    for words in ("init -q -b main", "add .", f"{identity} commit -q --no-gpg-sign -m Release"):
        subprocess.run(["git", *words.split()], cwd=project, check=True)
    for package in ("migrations", "models", "pipeline", "solver"):
        shutil.copytree(ROOT / package, project / package, dirs_exist_ok=True)
    seen = cli.write("seen", "")
    cli.write("set.txt", INSTANCES)
    cli.env |= {"PYTHONPATH": str(project), "REQUESTS_SEEN": str(seen)}

    found = cli.json(*BENCH.split(), "--against", "main")

    assert found["a"]["solver_hash"] == steps[0]["reply"]["run_hash"]
    assert (found["disagreements"], found["lost"]) == ([], [])
    assert set(map(int, seen.read_text().split())) == set(map(steps.index, steps))
