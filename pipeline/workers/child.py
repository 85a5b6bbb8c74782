"""A child process. Workers, the reader and the sandbox are all one of these.

It leaves Ctrl-C to its parent and does not outlive it. The two exchange pickles through a pipe.
"""

import os
import pickle
import signal
import socket
import struct
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from time import monotonic, sleep
from typing import Any

import multiprocess
import psutil
from multiprocess.connection import wait

from pipeline.errors import CommandError

_PR_SET_PDEATHSIG = 1
_PIPES_A_WAIT = 60  # Windows takes no more than 63.
_ORPHAN_SECONDS = 0.1


class Child:
    """The parent's end. The child runs `target(parent, *arguments)`."""

    def __init__(self, context: Any, target: Callable[..., None], *arguments: object) -> None:
        self.hung_up = False
        self.pipe, far_end = context.Pipe()
        on_main_thread = threading.current_thread() is threading.main_thread()
        self._process = context.Process(
            target=_live, args=(target, far_end, on_main_thread, arguments), daemon=True
        )
        with ExitStack() as on_failure:  # A Ctrl-C that was held arrives as the hold ends.
            with _signals_held(context), far_end:
                self._process.start()
                on_failure.callback(self.close)
            on_failure.pop_all()

    def send(self, message: object) -> None:
        try:
            self.pipe.send_bytes(pickle.dumps(message))
        except OSError:
            self.hung_up = True

    def messages(self, seconds: float = 0) -> Iterator[Any]:
        """Those that have arrived, after waiting this long for the first."""
        try:
            while self.pipe.poll(seconds):
                yield pickle.loads(self.pipe.recv_bytes())
                seconds = 0
        except (EOFError, OSError):
            self.hung_up = True

    def limit_waits(self, seconds: int) -> None:
        """A child that freezes in the middle of a message must not freeze its parent too."""
        if sys.platform == "win32":  # There a message arrives whole.
            return
        with socket.fromfd(self.pipe.fileno(), socket.AF_UNIX, socket.SOCK_STREAM) as end:
            for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
                with suppress(OSError):
                    end.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", seconds, 0))

    def is_gone(self) -> bool:
        return self.hung_up or not self._process.is_alive()

    def size(self) -> int:
        with suppress(psutil.Error):
            return own_size(psutil.Process(self._process.pid))
        return 0

    def kill(self) -> None:
        self._process.kill()

    def end(self) -> str:
        """Kill it, with whatever a plugin has started, and say how it died."""
        if self.hung_up:
            self._process.join(1)  # It is on its way out, and its own exit code says why.
        with suppress(psutil.Error):
            for process in psutil.Process(self._process.pid).children(recursive=True):
                process.kill()
        self._process.kill()
        self._process.join()
        with suppress(ValueError):
            return f"killed by {signal.Signals(-self._process.exitcode).name}"
        return f"exit code {self._process.exitcode}"

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


class Parent:
    """The child's end. Once the parent has hung up, using it ends the process."""

    def __init__(self, pipe: Any) -> None:
        self._pipe = pipe

    def send(self, message: object) -> None:
        data = pickle.dumps(message)
        try:
            self._pipe.send_bytes(data)
        except OSError:
            os._exit(1)

    def receive(self) -> Any:
        try:
            data = self._pipe.recv_bytes()
        except (EOFError, OSError):
            os._exit(0)
        return pickle.loads(data)


def process_context(start_method: str | None = None) -> Any:
    usual = "fork" if sys.platform == "linux" else "spawn"
    method = start_method or os.environ.get("PIPELINE_START_METHOD") or usual
    if method not in (known := multiprocess.get_all_start_methods()):
        raise CommandError(f"PIPELINE_START_METHOD must be one of {', '.join(known)}")
    # A spawned interpreter would look first in the current folder, among the user's own code.
    os.environ.setdefault("PYTHONSAFEPATH", "1")
    return multiprocess.get_context(method)


def wait_for_any(children: Sequence[Child], seconds: float) -> None:
    """Until one of them has a message, or the time is up. Too many for one wait are polled."""
    pipes = [child.pipe for child in children]
    if len(pipes) <= _PIPES_A_WAIT:
        wait(pipes, seconds)
        return
    groups = [pipes[first : first + _PIPES_A_WAIT] for first in range(0, len(pipes), _PIPES_A_WAIT)]
    deadline = monotonic() + seconds
    while not any(wait(group, 0) for group in groups) and monotonic() < deadline:
        sleep(0.001)


@contextmanager
def _signals_held(context: Any) -> Iterator[None]:
    """The child inherits the hold, so that an early Ctrl-C cannot hit it half started."""
    if sys.platform == "win32":
        yield
        return
    if context.get_start_method() != "fork":
        from multiprocess import resource_tracker

        resource_tracker.ensure_running()  # Starting it releases these signals.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _live(
    target: Callable[..., None], pipe: Any, die_with_thread: bool, arguments: tuple[object, ...]
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # It reaches the whole process group.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
    if sys.platform == "linux" and die_with_thread:
        import ctypes

        # No thread of ours can notice an orphaning while a plugin holds the GIL.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    threading.Thread(target=_die_with_parent, args=[os.getppid()], daemon=True).start()
    sys.stdout = sys.stderr  # What a plugin prints is not the command's data.
    target(Parent(pipe), *arguments)


def _die_with_parent(first_parent_id: int) -> None:
    while multiprocess.parent_process().is_alive() and os.getppid() == first_parent_id:
        sleep(_ORPHAN_SECONDS)
    os._exit(1)


def own_size(process: psutil.Process) -> int:
    """Its bytes in memory, without the tables that it maps."""
    memory = process.memory_info()
    return int(memory.rss - getattr(memory, "shared", 0))
