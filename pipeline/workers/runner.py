"""Reading, solving and marking one instance at a time, within limits that no plugin can outstay.

A plugin's code runs in a child process, which is killed if it is late. The built-in puzzles keep
to the limits by themselves, and run here. Instances are passed in their one-line form.
"""

from collections.abc import Callable
from functools import cached_property, partial
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from pipeline.inputs.files import read_named
from pipeline.inputs.plugin_faults import PluginFault, plugin_faults
from pipeline.inputs.plugins import Rulebook
from solver import Engine, InvalidInstance, Limits, Result, Status, parse, solve
from solver.puzzle import Catalog
from solver.puzzles import BUILT_IN
from solver.reading import Context, read_one

if TYPE_CHECKING:
    from pipeline.workers.sandbox import Sandbox
    from solver.marking import Mark

# A search stops itself at the timeout, and then can say how far it got.
_GRACE_SECONDS = 0.75
_REPLAY_SECONDS_A_CHARACTER = 60e-6

_Answer = TypeVar("_Answer")


class PluginTimeout(PluginFault):
    """A plugin's code was still running at the limit."""


class Runner:
    def __init__(self, rulebook: Rulebook, context: Context, limits: Limits) -> None:
        self._rulebook, self._context, self._limits = rulebook, context, limits
        self._seconds = limits.seconds or inf

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if "_sandbox" in vars(self):
            self._sandbox.close()

    def read(self, data: bytes, path: str) -> str:
        """The file's one instance, or InvalidInstance."""
        context = self._context
        arguments = context.puzzle, dict(context.options), data, path
        if not self._rulebook.plugin_hashes:
            return _read(context.catalog, *arguments)
        try:
            return self._in_child("a plugin", self._seconds, _read, *arguments)
        except PluginFault as fault:
            raise InvalidInstance(f"{fault} while reading this") from fault

    def read_file(self, path: Path) -> str:
        """The one instance in a file that the user named."""
        return read_named(path, self.read)

    def solve(self, instance: str, engine: Engine = Engine.AUTO) -> Result:
        try:
            return self.run(instance, self._seconds, solve, engine, self._limits)
        except PluginTimeout:
            cause = f"no answer within {self._seconds:g} s; the plugin had to be stopped"
            return Result(Status.TIMEOUT, (), Engine.PYTHON, self._seconds, 0.0, 0, 0, cause)

    def mark(self, instance: str, text: str, best: Result) -> "Mark":
        from solver.marking import mark

        seconds = self._seconds + len(text) * _REPLAY_SECONDS_A_CHARACTER
        return self.run(instance, seconds, mark, text, best)

    def run(
        self, instance: str, seconds: float, function: Callable[..., _Answer], *arguments: object
    ) -> _Answer:
        """Call a function with the instance and the arguments."""
        name = instance.partition(" ")[0]
        if name in BUILT_IN:
            return function(parse(instance), *arguments)
        who = f"the plugin {name}"
        task = partial(_with_puzzle, function)
        return self._in_child(who, seconds, task, instance, *arguments)

    def _in_child(
        self, who: str, seconds: float, function: Callable[..., _Answer], *arguments: object
    ) -> _Answer:
        from pipeline.workers.sandbox import Died, Overdue

        try:
            return self._sandbox.call(seconds + _GRACE_SECONDS, function, *arguments)
        except Overdue:
            raise PluginTimeout(f"{who} passed the timeout of {self._seconds:g} s") from None
        except Died:
            raise PluginFault(f"{who} crashed its process") from None

    @cached_property
    def _sandbox(self) -> "Sandbox":
        from pipeline.workers.sandbox import Sandbox

        return Sandbox(self._rulebook.files)


def _read(
    catalog: Catalog, puzzle: str | None, options: dict[str, str], data: bytes, path: str
) -> str:
    try:
        return str(read_one(data, path, Context(catalog, puzzle, options)))
    except InvalidInstance as error:  # It may be of a plugin's own class.
        raise InvalidInstance(error.cause, error.line) from None


def _with_puzzle(
    function: Callable[..., _Answer], catalog: Catalog, instance: str, *arguments: object
) -> _Answer:
    with plugin_faults(catalog[instance.partition(" ")[0]]):
        return function(parse(instance, catalog), *arguments)
