"""Calling a plugin's code in a child process, since only killing stops code that never returns."""

from collections.abc import Callable
from typing import Any, TypeVar

from pipeline.inputs.plugin_faults import PluginFault
from pipeline.inputs.plugins import PluginFile, rulebook_of
from pipeline.workers.child import Child, Parent, process_context

_POLL_SECONDS = 0.05

_Answer = TypeVar("_Answer")


class Overdue(PluginFault):
    """The call did not return in time, and the child was killed."""


class Died(PluginFault):
    """The child ended in the middle of a call."""


class Sandbox:
    """Its child starts at the first call, and again after one that ended it."""

    def __init__(
        self,
        plugins: tuple[PluginFile, ...],
        pulse: Callable[[], None] | None = None,
        start_method: str | None = None,
    ) -> None:
        """`pulse` is called during each wait, and may raise."""
        self._plugins, self.pulse, self._start_method = plugins, pulse, start_method
        self._child: Child | None = None

    def call(self, seconds: float, function: Callable[..., _Answer], *arguments: object) -> _Answer:
        """Return or raise what `function(catalog, *arguments)` does."""
        try:
            if self._child is None:
                context = process_context(self._start_method)
                self._child = Child(context, _serve, self._plugins, function)
                self._await(self._child, float("inf"))  # Starting is not part of the call's time.
            self._child.send((function, arguments))
            answer: _Answer
            answer, error = self._await(self._child, seconds)
        except BaseException:
            self.close()
            raise
        if error:
            raise error
        return answer

    def close(self) -> None:
        if self._child:
            self._child.end()
            self._child.close()
            self._child = None

    def _await(self, child: Child, seconds: float) -> Any:
        # Counting polls, not reading the clock, keeps a pause by Ctrl-Z out of the time.
        while seconds > 0:
            for message in child.messages(_POLL_SECONDS):
                return message
            if child.hung_up:
                raise Died("the plugin crashed its process")
            if self.pulse:
                self.pulse()
            seconds -= _POLL_SECONDS
        raise Overdue("the plugin passed its --timeout, and was stopped")


def _serve(parent: Parent, plugins: tuple[PluginFile, ...], first_function: object) -> None:
    """Being given the first function has imported its libraries, before any time is counted."""
    catalog = rulebook_of(plugins, quiet=True).catalog  # Classes cannot be sent to a spawned child.
    parent.send(None)
    while True:
        function, arguments = parent.receive()
        try:
            parent.send((function(catalog, *arguments), None))
        except Exception as error:
            parent.send((None, error))
