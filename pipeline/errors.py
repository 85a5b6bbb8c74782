"""How a command ends."""

from enum import IntEnum


class ExitCode(IntEnum):
    DONE = 0
    BAD_NEWS = 1
    CANNOT_WORK = 2
    INTERRUPTED = 130


class CommandError(Exception):
    """The command could not work. The message gives the cause and, where it can, the fix."""

    exit_code = ExitCode.CANNOT_WORK


class BadValue(CommandError, ValueError):
    """An option was given a value that it cannot take."""


class BadNews(CommandError):
    """The command worked, and found something wrong or nothing to give."""

    exit_code = ExitCode.BAD_NEWS


class CutShort(CommandError):
    """The command was interrupted. The message says what was saved."""

    exit_code = ExitCode.INTERRUPTED
