"""Where the pages run a puzzle's code. For a plugin, that is a process that can be killed."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from math import inf
from time import perf_counter
from typing import Any, TypeVar

from pipeline.errors import CommandError
from pipeline.inputs.plugin_faults import PluginFault, plugin_faults
from pipeline.inputs.plugins import Rulebook
from pipeline.workers.sandbox import Sandbox
from solver import IllegalMove, InvalidInstance, Limits, parse
from solver.oneline import unknown_puzzle
from solver.puzzle import AnyPuzzle, Catalog
from solver.scenes import Scene, scene_of

_GRACE_SECONDS = 1

_Answer = TypeVar("_Answer")
_Question = Callable[..., _Answer]


class Refusal(CommandError):
    """The rules forbid a move. Unlike the plugin's own error, it can be sent between processes."""


@dataclass
class Watch:
    """A search calls this as it goes, and is stopped once nobody waits for its answer."""

    limits: Limits
    is_abandoned: bool = False

    def __call__(self, *progress: int) -> None:
        if self.is_abandoned:
            raise CommandError("the search was stopped")


class Referee:
    def __init__(self, rulebook: Rulebook, limits: Limits) -> None:
        self.rulebook, self.limits = rulebook, limits
        self._is_closed = False
        self._idle: dict[bool, list[Sandbox]] = defaultdict(list)
        """Searches have their own, so that a move never waits for a process to start."""
        self._roams: dict[str, bool] = {}
        """By instance, whether its scene got through its walk."""

    def ask(self, question: _Question[_Answer], instance: str, *more: object) -> _Answer:
        """What `question(scene, *more)` gives."""
        if instance not in self._roams and puzzle_of(instance) in self.rulebook.plugin_hashes:
            self._roams[instance] = self._survives_walk(instance)
        return self._about(instance, self.limits.seconds, None, question, *more)

    def search(
        self, question: _Question[_Answer], instance: str, watch: Watch, *more: object
    ) -> _Answer:
        """The same for `question(scene, watch, *more)`, which may also build tables."""
        seconds = watch.limits.seconds and 2 * watch.limits.seconds
        return self._about(instance, seconds, watch, question, watch, *more)

    def survey(
        self,
        question: _Question[_Answer],
        lines: Iterable[str | None],
        seconds: float | None = None,
    ) -> dict[str, _Answer]:
        """By instance, as many answers as the time allows, less those that a plugin fails to give.

        Each may take a quarter of the time that is left, so a hard one starves no others.
        """
        end, answers = perf_counter() + (seconds or self.limits.seconds or inf), {}
        for line in filter(None, lines):
            if (left := end - perf_counter()) > 0:
                share = self.limits._replace(seconds=left / 4 if left < inf else None)
                with suppress(CommandError):
                    answers[line] = self.search(question, line, Watch(share))
        return answers

    def call(
        self, seconds: float | None, watch: Watch | None, work: _Question[_Answer], *more: object
    ) -> _Answer:
        """What `work(catalog, *more)` gives."""
        self._check(watch)
        if not self.rulebook.plugin_hashes:
            return work(self.rulebook.catalog, *more)
        idle = self._idle[bool(watch)]
        try:
            sandbox = idle.pop()
        except IndexError:  # A fork would keep the server's connections open, and its locks shut.
            sandbox = Sandbox(self.rulebook.files, start_method="spawn")
        sandbox.pulse = partial(self._check, watch)
        try:
            return sandbox.call((seconds or inf) + _GRACE_SECONDS, work, *more)
        finally:
            idle.append(sandbox)

    def close(self) -> None:
        """Stop any plugin that keeps a request waiting."""
        self._is_closed = True

    def _about(
        self,
        instance: str,
        seconds: float | None,
        watch: Watch | None,
        question: _Question[_Answer],
        *more: object,
    ) -> _Answer:
        work = partial(_with_scene, question, self._roams.get(instance, True))
        if puzzle_of(instance) in self.rulebook.plugin_hashes:
            return self.call(seconds, watch, work, instance, *more)
        self._check(watch)
        return work(self.rulebook.catalog, instance, *more)

    def _survives_walk(self, instance: str) -> bool:
        try:
            self._about(instance, self.limits.seconds, None, _walk)
        except PluginFault:
            return False
        return True

    def _check(self, watch: Watch | None) -> None:
        if self._is_closed or (watch and watch.is_abandoned):
            raise CommandError("nobody waits for the answer")


def _with_scene(
    question: _Question[_Answer], roams: bool, catalog: Catalog, instance: str, *more: object
) -> _Answer:
    if (name := puzzle_of(instance)) not in catalog:
        raise CommandError(str(unknown_puzzle(name, catalog)))
    with plugin_faults(catalog[name]):
        try:
            return question(_scene(catalog[name], instance, roams), *more)
        except IllegalMove as error:
            raise Refusal(str(error)) from error
        except InvalidInstance as error:
            raise CommandError(str(error)) from error


def puzzle_of(instance: str) -> str:
    return instance.strip().partition(" ")[0].lower()


@lru_cache(maxsize=16)
def _scene(kind: type[AnyPuzzle], instance: str, roams: bool) -> Scene[Any]:
    """Kept, since a scene learns about its puzzle."""
    scene = scene_of(parse(instance, {kind.name: kind}))
    scene.roams = roams
    return scene


def _walk(scene: Scene[Any]) -> None:
    """Only as far as the scene needs, to find its gestures."""
    list(scene.all_gestures(scene.puzzle.start()))
