"""Kill workers and batches at seeded random moments, and compare with an undisturbed run.

One batch is started again after each stop until it ends by itself. Its store is then compared, and
the next begins from nothing, until every stop has been made. Exits with 1 if a promise is broken.

    python -m benchmarks.soak [--kills 200] [--interrupts 40] [--seed 1] [--workers 2]
"""

import argparse
import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import closing, suppress
from pathlib import Path
from random import Random
from typing import Any

import psutil

from benchmarks import witness
from models.database import open_store
from models.errors import StoreError
from models.queries.runs import RunStatus, list_runs

WORKER, PARENT, CTRL_C, SIGTERM = "worker killed", "parent killed", "Ctrl-C", "SIGTERM"
STOPPING, ORPHANED, LOST = "from a signal to the exit", "that workers outlived", "of results lost"
PROMISED_SECONDS = {STOPPING: 2.0, ORPHANED: 2.0, LOST: 1.0}
ANSWERS = "SELECT source, id, instance, status, length, moves FROM results ORDER BY source"
REPEATS = (
    "SELECT instance_id FROM attempts WHERE status != 'crashed' GROUP BY 1 HAVING count(*) > 1"
)


def write_inputs(folder: Path, rng: Random, count: int) -> None:
    """All four puzzles, with unsolvable, repeated and bad lines, in lists and in single files."""

    def line(number: int) -> str:
        letters, squares = rng.sample("pudingt", 7), rng.sample("QRRBBNNP" + "1" * 8, 16)
        rows = ("".join(squares[at : at + 4]).replace("1", ".") for at in range(0, 16, 4))
        return rng.choice(
            [
                f"clock {(hours := rng.randint(2, 2000))} 1 {rng.randint(0, hours)}",
                "water " + " ".join(str(rng.randint(1, 90)) for _ in range(4)),
                "fruitcake {}{}{} {}{} {}{} word=pudingt".format(*letters),
                "chess " + "/".join(rows),
                f"witness {number}",
            ]
        )

    folder.mkdir()
    for first in range(0, count, 100):
        (folder / f"{first}.txt").write_text(line(first))
        (folder / f"{first}-list.txt").write_text(
            "\n".join(map(line, range(first + 1, first + 100)))
        )


class Soak:
    def __init__(self, folder: Path, workers: int, rng: Random) -> None:
        self.folder, self.workers, self.rng = folder, workers, rng
        self.faults: list[str] = []
        self.sent: Counter[str] = Counter()
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.stores = self.crashes = self.among_workers = 0
        started = time.monotonic()
        self.code = self.start().wait()
        self.span = (time.monotonic() - started) / 2
        self.expected = self.query(ANSWERS)

    def start(self, *command: str) -> subprocess.Popen[bytes]:
        (self.folder / witness.LOG).write_text("")
        command = command or ("solve", "inputs", f"-j{self.workers}")
        with (self.folder / "errors.log").open("w") as errors:
            return subprocess.Popen(
                [sys.executable, "-m", "pipeline", *command, "--plugin", witness.__file__],
                cwd=self.folder,
                env={**os.environ, "PIPELINE_DB": "results.db", "PIPELINE_CACHE": "cache"},
                stdout=subprocess.DEVNULL,
                stderr=errors,
                start_new_session=True,
            )

    def query(self, sql: str) -> list[Any]:
        with closing(sqlite3.connect(self.folder / "results.db")) as connection:
            return connection.execute(sql).fetchall()

    def require(self, promise: bool, fault: str) -> None:
        if not promise:
            self.faults.append(f"after stop {self.sent.total()}: {fault}")

    def fill_a_store(self, stops: list[str]) -> None:
        for file in [*self.folder.glob("results.db*"), *self.folder.glob("cache/*")]:
            file.unlink()
        while not self.run_once(stops):
            pass
        if crashes := self.query(
            "SELECT DISTINCT id, message FROM results WHERE status = 'crashed'"
        ):
            self.require(all("died twice" in cause for _, cause in crashes), f"crashes: {crashes}")
            self.crashes += len(crashes)
            self.start().wait()
        self.stores += 1
        self.require(self.query(ANSWERS) == self.expected, "the results differ")
        self.require(not self.query(REPEATS), "an instance was solved twice")
        self.require(self.start("check").wait() == 0, "`pipeline check` failed")

    def run_once(self, stops: list[str]) -> bool:
        """Start the batch and signal it until it is gone. Returns whether it ended by itself."""
        batch, spared = self.start(), True
        killed: set[int] = set()
        while spared and stops:
            with suppress(subprocess.TimeoutExpired):
                batch.wait(self.rng.uniform(0, self.span))
                break
            if self.send(stops[-1], batch, killed):
                self.sent[stop := stops.pop()] += 1
                spared = stop == WORKER
        code, errors = batch.wait(), (self.folder / "errors.log").read_text()
        if spared:
            self.require(code == self.code and not errors, f"exit code {code}: {errors}")
        else:
            self.inspect_store()
        return spared

    def send(self, stop: str, batch: subprocess.Popen[bytes], killed: set[int]) -> bool:
        """Returns False if there was nobody to hit."""
        children = psutil.Process(batch.pid).children()
        if stop == WORKER:
            with suppress(IndexError, psutil.NoSuchProcess):
                victim = self.rng.choice([child for child in children if _is_worker(child)])
                victim.kill()
                killed.add(victim.pid)
                return True
            return False
        self.among_workers += any(map(_is_worker, children))
        sent_at = time.time()
        if stop == CTRL_C:
            os.killpg(batch.pid, signal.SIGINT)
        else:
            batch.send_signal(signal.SIGKILL if stop == PARENT else signal.SIGTERM)
        batch.wait()
        while any(map(_is_alive, children)) and time.time() < sent_at + 30:
            time.sleep(0.005)
        self.seconds[ORPHANED if stop == PARENT else STOPPING].append(time.time() - sent_at)
        self.seconds[LOST].append(sent_at - self.oldest_unsaved(sent_at, killed))
        return True

    def oldest_unsaved(self, now: float, killed: set[int]) -> float:
        """When the first answer was found that a worker which we spared has had to give in vain."""
        notes = [line.split("\t") for line in (self.folder / witness.LOG).read_text().splitlines()]
        saved = {text for (text,) in self.query("SELECT instance FROM results")} if notes else set()
        lost = (at for text, pid, at in notes if text not in saved and int(pid) not in killed)
        return min([now, *map(float, lost)])

    def inspect_store(self) -> None:
        try:
            with (
                open_store(str(self.folder / "results.db")) as store,
                store.reading() as connection,
            ):
                faults, runs = list(store.backend.faults(connection)), list_runs(connection)
        except StoreError as error:
            self.require("there is no store" in str(error), str(error))
            return
        self.require(not faults, f"the store is damaged: {faults}")
        self.require(all(run.status is not RunStatus.RUNNING for run in runs), "a run lives on")

    def report(self) -> None:
        print(f"{len(self.expected):,} sources; undisturbed in {2 * self.span:.1f} s")
        print(", ".join(f"{stop}: {count}" for stop, count in sorted(self.sent.items())))
        print(f"{self.among_workers} of the stops of the parent came while it had workers")
        print(f"{self.stores} stores compared; {self.crashes} instances hit twice and retried")
        for what, seconds in self.seconds.items():
            print(f"most seconds {what}: {max(seconds):.2f} (promised: {PROMISED_SECONDS[what]:g})")
            self.require(max(seconds) <= PROMISED_SECONDS[what], f"too many seconds {what}")
        print(*self.faults or ["Every promise was kept."], sep="\n")


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return bool(process.status() != psutil.STATUS_ZOMBIE)
    return False


def _is_worker(child: psutil.Process) -> bool:
    """A batch also runs git for a moment, and under `spawn` a tracker of resources."""
    with suppress(psutil.NoSuchProcess):
        command = " ".join(child.cmdline())
        return command.startswith(sys.executable) and "resource_tracker" not in command
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    defaults = {"kills": 200, "interrupts": 40, "seed": 1, "workers": 2, "instances": 30_000}
    for name, default in defaults.items():
        parser.add_argument(f"--{name}", type=int, default=default, help=f"default {default}")
    asked = parser.parse_args()

    # A shell's background job ignores Ctrl-C, and so would each batch until it had started up.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    rng = Random(asked.seed)
    stops = [(WORKER, PARENT)[number % 2] for number in range(asked.kills)]
    stops += [(CTRL_C, SIGTERM)[number % 2] for number in range(asked.interrupts)]
    rng.shuffle(stops)
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder, "inputs"), rng, asked.instances)
        soak = Soak(Path(folder), asked.workers, rng)
        while stops:
            soak.fill_a_store(stops)
            print(f"{len(stops)} stops to go", file=sys.stderr)
    soak.report()
    sys.exit(bool(soak.faults))


if __name__ == "__main__":
    main()
