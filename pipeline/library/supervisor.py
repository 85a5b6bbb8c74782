"""The caller's side of a batch that runs in a Python process of its own.

A batch handles signals, forks, and runs plugins that may never return. None of that suits a
notebook's kernel or a thread, and a fresh interpreter needs no `__main__` guard either.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from pathlib import Path
from typing import IO, Any

from pipeline.errors import CommandError
from pipeline.output.progress_bar import ProgressBar
from pipeline.run.request import Request
from pipeline.workers.program import Program

_SECONDS_TO_STOP = 5


def solve_in_child(request: Request, progress: bool) -> list[tuple[Any, ...]]:
    """The rows of the batch's sources. Whatever ends the wait, such as Ctrl-C, stops the batch."""
    # It imports what the caller would, and above all this very package.
    path = [str(Path(__file__).parents[2]), *map(os.path.abspath, sys.path)]
    child = Program("pipeline.library.child", imports_from=path, stderr=subprocess.PIPE)
    last_words = deque([""], maxlen=1)
    listener = threading.Thread(target=_log, args=[child.process.stderr, last_words], daemon=True)
    listener.start()
    try:
        child.send(pickle.dumps(request))
        with ProgressBar(shown=progress) as bar:
            while isinstance(message := child.receive(), tuple):
                bar.show(*message)
    finally:
        child.send(b"stop")  # Hanging up is not enough, if the caller has forked since.
        code = child.stop(_SECONDS_TO_STOP)
        listener.join(_SECONDS_TO_STOP)
    if isinstance(message, list):
        return message
    ending = f"the batch's process ended with code {code}: {last_words[0]}".removesuffix(": ")
    raise message or CommandError(f"{ending}\n{request.how_to_go_on()}")


def _log(stream: IO[bytes], last_words: deque[str]) -> None:
    with stream:
        for line in stream:
            last_words.append(line.decode(errors="replace").rstrip())
            logging.getLogger("pipeline").warning(last_words[0])
