"""The child that reads a batch's files, which leaves the parent to the store.

It receives an `Assignment`, and sends parcels until one is the last. Between them it may send a
listing, and wait to hear which of those files are unchanged. A text is why it gave up.
"""

import gc
import traceback
from collections.abc import Callable, Iterator
from typing import Any

from models.records import Source
from pipeline.errors import CommandError
from pipeline.inputs.plugins import PluginFile, rulebook_of
from pipeline.run.parcels import Assignment, Listing, Packer, Parcel, Reused
from pipeline.run.watchdog import Call, Watchdog
from pipeline.workers.child import Child, Parent, process_context
from pipeline.workers.executor import POLL_SECONDS
from solver.reading import Context

_MOST_DEATHS = 5

Unchanged = Callable[[Listing], list[Reused | None]]


class Reading:
    """If its process dies or is stuck in a plugin, another goes on from the last parcel."""

    def __init__(
        self, assignment: Assignment, plugins: tuple[PluginFile, ...], timeout: float
    ) -> None:
        self.finder = assignment.finder
        """It has its counts once all is read."""
        self.has_begun = self.is_done = False
        self._assignment, self._plugins, self._timeout = assignment, plugins, timeout
        self._deaths = 0
        self._suspect: Call | None = None
        self._refused: dict[Call, str] = {}
        self._start()

    def begin(self, *, may_skip: bool) -> None:
        self.finder.read_streams()
        self._assignment, self.has_begun = self._assignment._replace(may_skip=may_skip), True
        self._child.send(self._assignment)

    def next_parcel(self, seconds: float, unchanged: Unchanged | None = None) -> Parcel | None:
        """Deal with one message, after waiting this long for it. It may be a parcel."""
        if self.is_done:
            return None
        match next(self._child.messages(seconds), None):
            case Parcel() as parcel:
                self._assignment, self._deaths = self._assignment._replace(after=parcel.end), 0
                if parcel.finder:
                    self.finder, self.is_done = parcel.finder, True
                    self.close()
                return parcel
            case list(listing) if unchanged:
                self._child.send(unchanged(listing))
            case str(cause):
                raise CommandError(cause)
            case None if self._child.hung_up or self._watchdog.seconds() > self._timeout:
                self._replace()
        return None

    def sources(self) -> Iterator[Source]:
        """All of them, for a caller with nothing else to do meanwhile."""
        self.begin(may_skip=False)
        while not self.is_done:
            if parcel := self.next_parcel(POLL_SECONDS):
                yield from map(Source._make, parcel.sources)

    def close(self) -> None:
        if self._watchdog.call():
            self._child.end()
        self._child.close()

    def _start(self) -> None:
        context = process_context()
        self._watchdog = Watchdog(context, self._refused)
        try:
            self._child: Child = Child(context, _serve, self._plugins, self._watchdog)
        except OSError as error:
            raise CommandError(f"the workers cannot start: {error}") from error

    def _replace(self) -> None:
        is_late, call, death = not self._child.hung_up, self._watchdog.call(), self._child.end()
        self._child.close()
        if call and is_late:
            cause = f"the plugin passed the timeout of {self._timeout:g} s while reading this"
            self._refused[call] = cause
        elif call and call == self._suspect:
            self._refused[call] = f"the plugin crashed its process while reading this ({death})"
        elif call:
            self._suspect = call
        else:
            self._deaths += 1
        if self._deaths == _MOST_DEATHS:
            raise CommandError(f"the workers cannot start: each ends at once ({death})")
        self._start()
        self._child.send(self._assignment)


def _serve(parent: Parent, plugins: tuple[PluginFile, ...], watchdog: Watchdog) -> None:
    def ask(question: object) -> Callable[[], Any]:
        parent.send(question)
        return parent.receive

    failure = "the workers cannot start"
    try:
        catalog = rulebook_of(plugins, quiet=True).catalog
        gc.freeze()  # Collections would otherwise copy every page inherited from the parent.
        assignment, failure = parent.receive(), "cannot read the files"
        context = Context(catalog, assignment.puzzle, assignment.options, watchdog)
        for parcel in Packer(assignment, context, watchdog.turn_to, ask).parcels():
            parent.send(parcel)
    except Exception as error:
        cause = traceback.format_exception_only(error)[-1].strip()
        parent.send(f"{failure}: {error if isinstance(error, CommandError) else cause}")
