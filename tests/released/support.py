"""Running a command quickly, and comparing what it does with what was recorded."""

import gc
import hashlib
import io
import json
import re
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from pipeline.cli import main

HERE = Path(__file__).parent
RECORDED = HERE / "recorded"

# Fields that depend on the machine, the moment or the source text. Only their type is kept.
_VARYING = re.compile(
    r".*seconds|.*memory|.*_hash|started_at|python|cpu|host|pid",
)
_MAY_BE_NULL = {"git_commit", "git_dirty", "load"}


def recorded(name):
    return json.loads((RECORDED / f"{name}.json").read_text("utf-8"))


def run(folder, command):
    """The exit code and the standard output of a command, run in this process."""
    output, thresholds, code = io.StringIO(), gc.get_threshold(), 0
    with chdir(folder), redirect_stdout(output), redirect_stderr(io.StringIO()):
        try:
            with patch("sys.argv", ["pipeline", *command.split()]):
                main()
        except SystemExit as ending:
            code = int(ending.code or 0)
    gc.set_threshold(*thresholds)
    return code, output.getvalue().replace(str(folder), "FOLDER")


def steady(value):
    """JSON without the values that differ from one run to the next."""
    if isinstance(value, list):
        return list(map(steady, value))
    if not isinstance(value, dict):
        return value
    return {name: _steady_field(name, field) for name, field in value.items()}


def _steady_field(name, value):
    if name in _MAY_BE_NULL:
        return "any"
    return type(value).__name__ if _VARYING.fullmatch(name) else steady(value)


def members(names):
    """A set that may grow."""
    return dict.fromkeys(names, True)


def places(names):
    """A sequence that may grow at its end."""
    return {name: place for place, name in enumerate(names)}


def files_in(folder):
    """Each file's text, or its hash if it is long."""
    found = {}
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        data = path.read_bytes()
        name = path.relative_to(folder).as_posix()
        found[name] = data.decode() if len(data) < 200 else hashlib.sha256(data).hexdigest()[:16]
    return list(found.items())


def changes(then, now, place=""):
    """Each way in which `now` departs from `then`. Only a mapping may gain members."""
    if isinstance(then, dict) and isinstance(now, dict):
        for name, value in then.items():
            if name in now:
                yield from changes(value, now[name], f"{place}/{name}")
            else:
                yield f"{place}/{name} is gone"
    elif isinstance(then, list) and isinstance(now, list | tuple) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from changes(*pair, f"{place}/{index}")
    elif json.dumps(then) != json.dumps(now):
        yield f"{place} was {then!r}, and is {now!r}"
