"""The functions in rules, as the solver calls them: answers are checked, and faults named."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from reprlib import repr as shown
from types import FunctionType, MethodType
from typing import Any

from solver.errors import RuleError
from solver.rules.rule import Pattern, Row, Rule

Answer = tuple[Any, ...] | None
"""The new values, of which a test has none, or None if the move is illegal."""

_CONSTANTS = int, bool, float, str, bytes, range, frozenset
_DEEPEST, _LONGEST = 4, 256


class Function:
    """One use of an author's function. Two are equal if they are sure to give the same answers."""

    def __init__(self, function: Callable[..., Any], owner: str, row: Row, is_test: bool) -> None:
        self._function, self.owner, self.is_test = function, owner, is_test
        self._is_text = isinstance(row, str)
        self._meaning = _meaning(function), is_test

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Function) and self._meaning == other._meaning

    def __hash__(self) -> int:
        return hash(self._meaning)

    def __call__(self, *values: Any) -> Answer:
        try:
            answer = self._function(*values)
            if self.is_test:
                return () if answer else None
        except MemoryError:
            raise
        except Exception as error:
            raise self.fault(values, f"raised {type(error).__name__}: {error}") from error
        if answer is None:
            return None
        try:
            hash(new := tuple(answer))
        except Exception as error:
            cause = f"returned {shown(answer)}, and not a tuple of hashable values"
            raise self.fault(values, cause) from error
        if len(new) != len(values):
            raise self.fault(values, f"returned {shown(answer)}, and not a tuple of {len(values)}")
        if self._is_text and not all(isinstance(value, str) and len(value) == 1 for value in new):
            cause = f"returned {shown(answer)}, but each cell of a str is one character"
            raise self.fault(values, cause)
        return new

    def fault(self, values: tuple[Any, ...], cause: str) -> RuleError:
        return RuleError(f"{self.owner}: {self!r}({', '.join(map(shown, values))}) {cause}")

    def __repr__(self) -> str:
        return getattr(getattr(self._function, "func", self._function), "__name__", "function")


def computes(rule: Rule) -> bool:
    return bool(rule.changes) or tuple in map(type, rule.needs)


def guarded(rule: Rule, owner: str, row: Row) -> Rule:
    """With each function as a `Function`. Tests come last, so they can rely on the other needs."""
    if not computes(rule):
        return rule
    needs = without_tests(rule.needs)
    needs |= {cells: Function(test, owner, row, True) for cells, test in tests_in(rule.needs)}
    changes = {cells: Function(each, owner, row, False) for cells, each in rule.changes.items()}
    return rule._replace(needs=needs, changes=changes)


def tests_in(pattern: Pattern) -> list[tuple[tuple[int, ...], Any]]:
    return [(cells, test) for cells, test in pattern.items() if type(cells) is tuple]


def without_tests(pattern: Pattern) -> dict[Any, Any]:
    return {cell: want for cell, want in pattern.items() if type(cell) is not tuple}


def _meaning(thing: Any, depth: int = 0) -> object:
    """Alike for the partials and lambdas that a loop makes from the same code and constants."""
    kind, parts = type(thing), None
    if kind in _CONSTANTS:
        return kind, thing
    if kind is tuple and len(thing) <= _LONGEST:
        parts = thing
    elif kind is partial:
        parts = thing.func, thing.args, *thing.keywords.items()
    elif kind is MethodType:
        parts = thing.__func__, thing.__self__
    elif kind is FunctionType:
        defaults = thing.__defaults__, *(thing.__kwdefaults__ or {}).items()
        held = (cell.cell_contents for cell in thing.__closure__ or ())
        with suppress(ValueError):  # It names a variable that was never set.
            parts = thing.__code__, thing.__globals__, defaults, *held
    if parts is None or (depth >= _DEEPEST and kind is not tuple):  # A function may hold itself.
        return id(thing)
    return kind, *(_meaning(part, depth + 1) for part in parts)
