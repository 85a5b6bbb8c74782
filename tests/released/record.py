"""Rewrites recorded/ from a built checkout of the release, commit e9e52c6.

python -m tests.released.record CHECKOUT
"""

import json
import os
import pickle
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def record(release, folder):
    # Nothing of the product is imported until the release comes first on the path.
    sys.path.insert(0, str(release))
    os.environ.update(PYTHONPATH=str(release), PIPELINE_CACHE=str(folder / "cache"))
    from tests.released.observations import OBSERVATIONS, set_up
    from tests.support import Cli

    instances = release / "instances"
    paths = sorted(instances.glob("*/*"))
    save("instances", {p.relative_to(instances).as_posix(): p.read_bytes().decode() for p in paths})
    cli = Cli(folder)
    set_up(cli)
    for observe in OBSERVATIONS:
        save(observe.__name__, observe(cli))
    save("pickles", pickles())
    save("timekeeper", exchanges(cli))
    cli.close()


def pickles():
    import solver
    from tests.released.observations import LINES

    found = {}
    for line in LINES:
        puzzle = solver.parse(line)
        result = solver.solve(puzzle)  # First, so that the pickle holds what a search caches.
        found[line] = pickle.dumps((puzzle, puzzle.start(), result), 0).decode("latin-1")
    others = solver.Limits(1, 2), solver.Option("a"), solver.Style.STEPS
    errors = solver.InvalidInstance("cause", 3), solver.IllegalMove("cause")
    return {"instances": found, "others": pickle.dumps((others, errors), 0).decode("latin-1")}


def exchanges(cli):
    """For each timekeeper that a benchmark starts, its requests and replies."""
    from pipeline.benchmarking.remote import Remote  # As the release has it.

    from tests.released.support import run
    from tests.released.test_timekeeper import BENCH, INSTANCES

    found, ask = {}, Remote.ask

    def noting(remote, name, **details):
        reply = ask(remote, name, **details)
        found.setdefault(remote, []).append({"request": {"ask": name, **details}, "reply": reply})
        return reply

    Remote.ask = noting
    cli.write("set.txt", INSTANCES)
    assert run(cli.folder, BENCH)[0] == 0
    return json.loads(json.dumps(list(found.values())).replace(str(cli.folder), "FOLDER"))


def save(name, value):
    from tests.released.support import RECORDED

    (RECORDED / f"{name}.json").write_text(laid_out(value) + "\n", "utf-8")


def laid_out(value, indent=""):
    """JSON with about one row to a line."""
    line, inner = json.dumps(value, ensure_ascii=False), indent + " "
    if len(line) < 400 or isinstance(value, str):
        return line
    if isinstance(value, dict):
        rows = [f"{inner}{json.dumps(key)}: {laid_out(row, inner)}" for key, row in value.items()]
    else:
        rows = [inner + laid_out(row, inner) for row in value]
    return f"{line[0]}\n" + ",\n".join(rows) + f"\n{indent}{line[-1]}"


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        record(Path(sys.argv[1]).resolve(), Path(scratch).resolve())
