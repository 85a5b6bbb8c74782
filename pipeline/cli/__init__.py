"""The entry point: it runs a command, and turns errors into messages and exit codes.

Each command is a module here that parses options, calls one function and prints. It imports slow
libraries (SQLAlchemy, FastAPI, Matplotlib) as it runs, so that `--help` need not wait for them.
"""

import errno
import gc
import os
import sys
from contextlib import suppress
from io import TextIOWrapper
from typing import Any

from models.errors import StoreError
from pipeline.cli.app import application
from pipeline.errors import CommandError, ExitCode
from pipeline.output.terminal import say


def main() -> None:
    # Batches make millions of short-lived tuples and no cycles, so frequent collection is waste.
    gc.set_threshold(200_000)
    _set_up_output()
    try:
        try:
            application(*sys.argv[1:2])(prog_name="pipeline", windows_expand_args=False)
        finally:
            sys.stdout.flush()
    except CommandError as error:
        _fail(str(error), error.exit_code)
    except StoreError as error:
        _fail(str(error), ExitCode.CANNOT_WORK)
    except KeyboardInterrupt:
        sys.exit(ExitCode.INTERRUPTED)
    except OSError as error:
        # Python flushes once more as it exits, and would report a dead stream again.
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            ending = error.__context__  # A verdict stands, even if nobody read to the end.
            sys.exit(ending.code if isinstance(ending, SystemExit) else ExitCode.DONE)
        place = f"{error.filename}: " if error.filename else ""
        _fail(f"{place}{error.strerror or error}", ExitCode.CANNOT_WORK)


def _set_up_output() -> None:
    """Data is UTF-8 with `\\n` on every system, whatever the locale, and is written in blocks."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(
            encoding="utf-8",
            errors="backslashreplace",
            newline="\n",
            line_buffering=sys.stdout.isatty(),
            write_through=False,
        )
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, TextIOWrapper):
            _report_broken_pipe(getattr(stream.buffer, "raw", stream.buffer))


def _report_broken_pipe(file: Any) -> None:
    """Windows calls a closed pipe EINVAL, which only here can be told from any other EINVAL."""
    plain_write = file.write

    def write(data: bytes) -> Any:
        try:
            return plain_write(data)
        except OSError as error:
            if error.errno != errno.EINVAL:
                raise
        raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE))

    file.write = write


def _fail(message: str, code: ExitCode) -> None:
    first, *rest = message.split("\n")
    say(f"error: {first}" if code is ExitCode.CANNOT_WORK else first, *rest)
    sys.exit(code)
