"""Timing whole processes, and taking the best of several rounds in which they take turns."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import psutil

PIPELINE = str(Path(sys.executable).with_name("pipeline"))


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int = 0
    """The most that the process itself held, without its children."""


def run(command: Sequence[str | Path], folder: Path, output: Path = Path(os.devnull)) -> Cost:
    """Run a command in the folder, with a table cache of the folder's own. It must succeed."""
    environment = {**os.environ, "PIPELINE_CACHE": str(folder / "cache")}
    environment.pop("PIPELINE_DB", None)
    sizes, ended = [0], threading.Event()

    def watch(pid: int) -> None:
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            while not ended.wait(0.02):
                sizes.append(process.memory_info().rss)

    with output.open("wb") as out:
        started = perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=out, stderr=subprocess.PIPE
        )
        threading.Thread(target=watch, args=(process.pid,)).start()
        _, errors = process.communicate()
        seconds = perf_counter() - started
        ended.set()
    if process.returncode:
        raise RuntimeError(f"{command} ended with {process.returncode}: {errors.decode()}")
    return Cost(seconds, max(sizes))


def best_of(rounds: int, *programs: Callable[[], Cost]) -> list[Cost]:
    """Each program's quickest round. Taking turns spreads the machine's noise over all of them."""
    costs = [[program() for program in programs] for _ in range(rounds)]
    return [min(each) for each in zip(*costs, strict=True)]
