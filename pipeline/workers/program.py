"""A fresh interpreter, spoken to through its standard streams.

A `Child` runs this process's own code, and a spawned one runs its `__main__` again. That suits
neither another revision, nor a caller's script, nor a Dask cluster that starts children of its own.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import IO, Any


class Program:
    """It has a session of its own, so what Ctrl-C means is for its parent to decide."""

    def __init__(
        self, *module: str, imports_from: Iterable[str] = (), stderr: int | None = None, **env: str
    ) -> None:
        """`module` is a name and its arguments. The user's current folder is not imported from."""
        path = os.pathsep.join(filter(None, [*imports_from, os.environ.get("PYTHONPATH")]))
        self.process: Any = subprocess.Popen(
            [sys.executable, "-m", *module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            env={**os.environ, "PYTHONSAFEPATH": "1", "PYTHONPATH": path, **env},
            start_new_session=True,
        )

    def send(self, data: bytes) -> None:
        with suppress(OSError):  # It has ended, which the missing answer will show.
            self.process.stdin.write(data)
            self.process.stdin.flush()

    def receive(self) -> Any:
        """The next pickle, or None if it ended without one."""
        with suppress(EOFError, pickle.UnpicklingError):
            return pickle.load(self.process.stdout)

    def stop(self, seconds: float = 0) -> int:
        """Hang up, and kill it unless it ends within this time. Returns its exit code."""
        with suppress(OSError):
            self.process.stdin.close()
        self.process.stdout.close()
        try:
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(seconds)
        finally:
            self.process.kill()  # Its workers end with it.
        return int(self.process.wait())


def take_standard_streams() -> tuple[IO[bytes], IO[bytes]]:
    """For the program: its orders and its answers, out of the reach of code that asks or prints."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return streams
