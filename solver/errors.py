"""What the solver raises when its input is wrong."""

import re


class InvalidInstance(ValueError):
    """Text that is no instance. The cause says what is wrong and, where it can, how to mend it."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line

    def located(self, file: str) -> str:
        """The message as compilers write theirs.

        >>> InvalidInstance("capacity must be positive, got -3", line=2).located("jugs.txt")
        'jugs.txt:2: capacity must be positive, got -3'
        """
        return f"{file}:{self.line}: {self.cause}" if self.line else f"{file}: {self.cause}"


class IllegalMove(ValueError):
    """A move that the rules do not allow, or a path that does not end at a goal."""


class FalseClaim(Exception):
    """A search has seen that one of a puzzle's shortcuts is untrue. The message names it."""


class RuleError(Exception):
    """A function in a rule or a goal pattern has failed. The message names the rule."""


def quote(text: str, width: int = 40) -> str:
    """A user's text as messages show it: quoted, escaped and short."""
    shown = repr(text if len(text) <= width else text[:width] + "...")
    # A joiner is spelling in Persian or Hindi. After ASCII it may be the fault, and must be seen.
    return re.sub(r"(?<=[^ -~])\\u(200[cd])", lambda joiner: chr(int(joiner[1], 16)), shown)
