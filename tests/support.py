"""What tests share: known answers, and the real command."""

import csv
import gc
import io
import json
import logging
import os
import subprocess
import sys
import time
from contextlib import ExitStack, chdir
from pathlib import Path
from tempfile import TemporaryFile
from unittest.mock import patch

import pytest

from pipeline.cli import main
from pipeline.inputs import plugin_hash
from solver import kernels

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "tests" / "data"
SHARED = ROOT.parent / "shared"

_READ_BY_COMMANDS = {
    "COLUMNS",
    "PIPELINE_CACHE",
    "PIPELINE_DATA",
    "PIPELINE_DB",
    "PYTEST_CURRENT_TEST",
}
"""Any other setting may be read only as a process starts."""
_OF_PROCESSES = {"--cluster", "/dev/stdout", "/dev/stdin"}

needs_shared = pytest.mark.skipif(
    not SHARED.is_dir(), reason="other people's puzzles are not in ../shared"
)
needs_kernels = pytest.mark.skipif(
    bool(kernels.problem()) and not os.environ.get("PIPELINE_TEST_EVERYTHING"),
    reason=str(kernels.problem()),
)


def read_tsv(path):
    """The rows as dicts. A missing file has none, so that `needs_shared` can do the skipping."""
    if not path.exists():
        return []
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader((line for line in file if line[0] != "#"), delimiter="\t"))


def unavailable(reason):
    """Skip for want of a browser or a server, except in CI, which must provide them."""
    if os.environ.get("PIPELINE_TEST_EVERYTHING"):
        pytest.fail(reason)
    pytest.skip(reason)


def wait_for(condition, seconds=60):
    """The condition's first true value. The deadline only turns a hang into a failure."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def run_here(arguments, folder, env):
    """A command in this process, with files for its standard streams, which its workers share."""
    with ExitStack() as stack:
        files = [stack.enter_context(TemporaryFile()) for _ in range(2)]
        for name, file in zip(("stdout", "stderr"), files, strict=True):
            options = {"encoding": "utf-8", "errors": "backslashreplace", "closefd": False}
            stream = stack.enter_context(open(file.fileno(), "w", buffering=1, **options))
            stack.enter_context(patch(f"sys.{name}", stream))
        stack.enter_context(patch("sys.stdin", io.StringIO()))
        stack.enter_context(patch("sys.argv", ["pipeline", *arguments]))
        stack.enter_context(patch.dict(os.environ, env, clear=True))
        stack.enter_context(patch.dict(plugin_hash._read, clear=True))
        for logger in logging.getLogger(), logging.getLogger("pipeline"):
            stack.enter_context(patch.object(logger, "handlers", []))
        stack.enter_context(chdir(folder))
        stack.callback(gc.set_threshold, *gc.get_threshold())
        stack.callback(gc.unfreeze)
        plugin_hash._is_unchanged.cache_clear()
        with pytest.raises(SystemExit) as ending:
            main()
        for file in files:
            file.seek(0)
        said = [io.TextIOWrapper(io.BytesIO(file.read()), "utf-8").read() for file in files]
    return subprocess.CompletedProcess(arguments, int(ending.value.code or 0), *said)


class Cli:
    """Runs `pipeline` in a folder, where its store is the default results.db."""

    def __init__(self, folder):
        self.folder = folder
        self.env = {**os.environ, "COLUMNS": "80"}
        self.started = []

    def __call__(self, *args, code=0, input=None):
        """Run to the end, and check the exit code (unless None) and that nothing blew up."""
        changed = {name for name, _ in self.env.items() ^ os.environ.items()}
        if input is None and changed <= _READ_BY_COMMANDS and not _OF_PROCESSES & {*args}:
            done = run_here(list(map(str, args)), self.folder, self.env)
        else:
            process = self.start(*args, stdin=subprocess.PIPE)
            said = process.communicate(input, timeout=240)
            done = subprocess.CompletedProcess(args, process.returncode, *said)
        assert "Traceback (most recent call last)" not in done.stderr, done.stderr
        assert code in (None, done.returncode), (done.returncode, done.stdout[-2000:], done.stderr)
        return done

    def start(self, *args, **options):
        """In a process of its own."""
        defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        command = [sys.executable, "-m", "pipeline", *map(str, args)]
        self.started.append(
            subprocess.Popen(command, cwd=self.folder, env=self.env, **defaults | options)
        )
        return self.started[-1]

    def json(self, *args, code=0):
        return json.loads(self(*args, "--format", "json", code=code).stdout)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def close(self):
        for process in self.started:
            process.kill()
            process.wait()
