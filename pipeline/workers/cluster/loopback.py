"""`--cluster local`: a scheduler and workers on 127.0.0.1, which last as long as the command.

They run in a session of their own, out of the reach of Ctrl-C, and end when their standard input
closes, which it does even if the command is killed.
"""

import os
import pickle
import subprocess
import sys
from typing import Any

from pipeline.errors import CommandError

_CLOSING_SECONDS = 10


class LoopbackCluster:
    def __init__(self, workers: int, threads: int = 1) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-m", f"{__name__}_server", str(workers), str(threads)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            # Our packages, and not those of the same names in the user's folder.
            env={**os.environ, "PYTHONSAFEPATH": "1"},
        )

    def access(self) -> tuple[str, Any]:
        """The scheduler's address, and the `Security` that it asks for, once the workers are up."""
        assert self._process.stdout
        try:
            answer: tuple[str, Any] | str = pickle.load(self._process.stdout)
        except EOFError:
            answer = "it ended at once"
        if isinstance(answer, str):
            raise CommandError(f"the local cluster cannot start: {answer}")
        return answer

    def close(self) -> None:
        try:
            self._process.communicate(timeout=_CLOSING_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()  # Its workers do not outlive it.
            self._process.wait()
