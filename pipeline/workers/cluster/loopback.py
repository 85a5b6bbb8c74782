"""`--cluster local`: a scheduler and workers on 127.0.0.1, which last as long as the command.

They end when their standard input closes, which it does even if the command is killed.
"""

from typing import Any

from pipeline.errors import CommandError
from pipeline.workers.program import Program

_CLOSING_SECONDS = 10


class LoopbackCluster(Program):
    def __init__(self, workers: int, threads: int = 1) -> None:
        super().__init__(f"{__name__}_server", str(workers), str(threads))

    def access(self) -> tuple[str, Any]:
        """The scheduler's address, and the `Security` that it asks for, once the workers are up."""
        answer: tuple[str, Any] | str = self.receive() or "it ended at once"
        if isinstance(answer, str):
            raise CommandError(f"the local cluster cannot start: {answer}")
        return answer

    def close(self) -> None:
        self.stop(_CLOSING_SECONDS)
