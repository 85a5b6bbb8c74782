"""What tests share: known answers, and the real command in a process of its own."""

import csv
import gc
import io
import json
import os
import subprocess
import time
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pytest

from pipeline.cli import main
from solver import kernels
from tests.forking import start_module

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "tests" / "data"
SHARED = ROOT.parent / "shared"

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


def wait_for(condition, seconds=60):
    """The condition's first true value. The deadline only turns a hang into a failure."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


class Cli:
    """Runs `pipeline` in a folder, where its store is the default results.db."""

    def __init__(self, folder):
        self.folder = folder
        self.env = {**os.environ, "COLUMNS": "80"}
        self.started = []

    def __call__(self, *args, code=0, input=None):
        """Run to the end, and check the exit code (unless None) and that nothing blew up."""
        process = self.start(*args, stdin=subprocess.PIPE)
        stdout, stderr = process.communicate(input, timeout=240)
        assert "Traceback (most recent call last)" not in stderr, stderr
        assert code in (None, process.returncode), (process.returncode, stdout[-2000:], stderr)
        return subprocess.CompletedProcess(args, process.returncode, stdout, stderr)

    def start(self, *args, **options):
        defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        process = start_module(["pipeline", *args], self.folder, self.env, **defaults | options)
        self.started.append(process)
        return process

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
