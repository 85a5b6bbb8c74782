"""Pairing two runs, and judging the pairs."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import sqrt
from typing import NamedTuple

from pipeline.benchmarking.comparing.samples import Answer, CaseSample, Finishes, MeasuredRun
from pipeline.benchmarking.comparing.statistics import (
    Estimate,
    RunVerdict,
    estimate,
    geometric_mean,
)
from pipeline.errors import CommandError
from solver import Status

_LONG_SECONDS = 0.1
_FAR_ABOVE = 5  # Limits are in wall time, which on a busy machine is several times the CPU time.

_Times = Sequence[Sequence[float]]


class Pair(NamedTuple):
    a: CaseSample
    b: CaseSample

    @property
    def engine(self) -> str:
        a, b = self.a.engine, self.b.engine
        return a if a == b else f"{a} to {b}"

    @property
    def ratio(self) -> float:
        return self.b.time / self.a.time


class Disagreement(NamedTuple):
    id: int
    instance: str
    a: str
    b: str
    only_paths: bool
    """Whether it is between legal paths of one length."""


class Group(NamedTuple):
    """Cases that are judged together."""

    kind: str
    """`overall`, `engine`, `puzzle`, `size` or `set-up`."""
    name: str
    cases: int
    a_seconds: float
    b_seconds: float
    """Geometric means."""
    estimate: Estimate


class Cost(NamedTuple):
    """States or bytes, over the cases that both runs finished."""

    a: int
    b: int
    ratio: float
    """The geometric mean, case by case."""
    changed: int


class Comparison:
    def __init__(self, a: MeasuredRun, b: MeasuredRun) -> None:
        self.a, self.b = a, b
        self.shared = [id for id in a.samples if id in b.samples]
        if not self.shared:
            raise CommandError(_nothing_shared(a, b))
        self.unshared = len(a.samples) - len(self.shared), len(b.samples) - len(self.shared)
        self.same_kind = a.run.conditions.kind == b.run.conditions.kind
        session = a.run.conditions.sitting
        self.interleaved = session is not None and session == b.run.conditions.sitting
        self.pairs = [pair for id in self.shared for pair in _pairs(a.samples[id], b.samples[id])]
        self.disagreements = [
            found for id in self.shared if (found := disagreement(a.samples[id], b.samples[id]))
        ]
        # Which side is wrong cannot be told from here, and a wrong answer's time means nothing.
        self._disputed = {found.instance for found in self.disagreements}
        self.undisputed = [pair for pair in self.pairs if pair.a.instance not in self._disputed]
        self.finished: list[Pair] = []
        self.lost: list[Pair] = []
        self.gained: list[Pair] = []
        self.unfinished: list[Pair] = []
        for pair in self.undisputed:
            self._list_for(pair).append(pair)
        # One cold search beside a warm loop of them would measure the method, and not the solver.
        self.timed = self.finished if self.same_kind else []
        self.overall = (
            self._group("overall", "overall", *_times(self.timed)) if self.timed else None
        )
        parts = list(self._parts())
        self.parts = [self._group(*part, among=len(parts)) for part in parts]

    @property
    def groups(self) -> list[Group]:
        return [self.overall, *self.parts] if self.overall else self.parts

    @property
    def verdict(self) -> RunVerdict:
        """The first evidence of a change decides. Regressions are heard before improvements."""
        if self.disagreements:
            return RunVerdict.DISAGREE
        crashed = any(
            status == Status.CRASHED for pair in self.lost for status, _ in pair.b.failures
        )
        if crashed or not self.same_kind:
            return RunVerdict.INCOMPARABLE
        if any(_outlasts(pair.b, self.b, pair.a) for pair in self.lost):
            return RunVerdict.SLOWER
        if self.overall and self.overall.estimate.verdict is not RunVerdict.NO_CHANGE:
            return self.overall.estimate.verdict
        found = {part.estimate.verdict for part in self.parts if self.timed}
        if any(_outlasts(pair.a, self.a, pair.b) for pair in self.gained):
            found.add(RunVerdict.FASTER)
        otherwise = RunVerdict.NO_CHANGE if self.timed else RunVerdict.INCOMPARABLE
        return next((v for v in (RunVerdict.SLOWER, RunVerdict.FASTER) if v in found), otherwise)

    @property
    def states(self) -> Cost:
        return _cost([(pair.a.states, pair.b.states) for pair in self.finished], sum)

    @property
    def memory(self) -> Cost:
        return _cost([(pair.a.peak_memory, pair.b.peak_memory) for pair in self.finished], max)

    def is_timed(self, pair: Pair) -> bool:
        return pair.a.instance not in self._disputed and self._list_for(pair) is self.timed

    def slower_than(self, percent: float) -> list[Group]:
        """The groups that are surely slower, and by more than this at the best estimate."""
        return [
            group
            for group in self.groups
            if group.estimate.verdict is RunVerdict.SLOWER
            and group.estimate.ratio > 1 + percent / 100
        ]

    def _list_for(self, pair: Pair) -> list[Pair]:
        a, b = pair.a.finishes, pair.b.finishes
        if a != b:
            return self.lost if a > b else self.gained
        return self.finished if a is Finishes.ALWAYS else self.unfinished

    def _parts(self) -> Iterator[tuple[str, str, _Times, _Times]]:
        parts: dict[tuple[str, str], list[Pair]] = defaultdict(list)
        for pair in self.timed:
            parts["engine", pair.engine].append(pair)
            parts["puzzle", pair.a.puzzle].append(pair)
            # Only long searches outgrow the processor's caches, and in a mean they are outvoted.
            # Both sides have a say in the choice, or it would favour the side that had bad luck.
            if sqrt(pair.a.time * pair.b.time) > _LONG_SECONDS:
                parts["size", f"searches over {_LONG_SECONDS:g} s"].append(pair)
        for (kind, name), pairs in sorted(parts.items()):
            yield kind, name, *_times(pairs)
        if tables := sorted((self.a.builds.keys() & self.b.builds.keys()) - self._disputed):
            a, b = ([run.builds[table] for table in tables] for run in (self.a, self.b))
            yield "set-up", "table building", _whole_rounds(a), _whole_rounds(b)

    def _group(self, kind: str, name: str, a: _Times, b: _Times, among: int = 1) -> Group:
        # A part that is the whole is no further chance to be wrong, and must get the same verdict.
        is_whole = kind != "set-up" and len(a) == len(self.timed)
        found = estimate(a, b, interleaved=self.interleaved, among=1 if is_whole else among)
        return Group(kind, name, len(a), geometric_mean(a), geometric_mean(b), found)


def disagreement(a: Sequence[CaseSample], b: Sequence[CaseSample]) -> Disagreement | None:
    """Every engine in every round must give an instance one answer, and that must be legal."""
    answers = list(dict.fromkeys(answer for sample in (*a, *b) for answer in sample.answers))
    if len(answers) < 2 and not (answers and answers[0].status == Status.CRASHED):
        return None
    only_paths = {answer[:2] for answer in answers} == {(Status.SOLVED, answers[0].length)}
    said = _answers(a, answers), _answers(b, answers)
    return Disagreement(a[0].id, a[0].instance, *said, only_paths)


def _answers(samples: Sequence[CaseSample], known: list[Answer]) -> str:
    engines: dict[str, list[str]] = defaultdict(list)
    for sample in samples:
        for answer in sample.answers:
            alike = [other for other in known if str(other) == str(answer)]
            engines[f"{answer}{', another path' * (answer != alike[0])}"].append(sample.engine)
    if len(engines) < 2:
        return next(iter(engines), "no answer")
    return "; ".join(f"{', '.join(names)}: {answer}" for answer, names in engines.items())


def _outlasts(late: CaseSample, its_run: MeasuredRun, other: CaseSample) -> bool:
    """A timeout is not a time but a floor under one, which may still be far above the other's."""
    always_late = late.finishes is Finishes.NEVER and late.status == Status.TIMEOUT
    return always_late and (its_run.run.conditions.timeout or 0) > _FAR_ABOVE * other.time


def _pairs(a: Sequence[CaseSample], b: Sequence[CaseSample]) -> list[Pair]:
    """Each engine with itself, or where the runs have none in common, with each of the others."""
    every = [Pair(*samples) for samples in product(a, b)]
    return [pair for pair in every if pair.a.engine == pair.b.engine] or every


def _cost(amounts: Sequence[tuple[int, int]], overall: Callable[[list[int]], int]) -> Cost:
    ratio = geometric_mean([max(b, 1) / max(a, 1) for a, b in amounts])
    in_a, in_b = overall([a for a, _ in amounts]), overall([b for _, b in amounts])
    return Cost(in_a, in_b, ratio, sum(a != b for a, b in amounts))


def _times(pairs: Sequence[Pair]) -> tuple[_Times, _Times]:
    return _whole_rounds([p.a.times for p in pairs]), _whole_rounds([p.b.times for p in pairs])


def _whole_rounds(times: _Times) -> _Times:
    """An interrupted run reached only some cases in its last round."""
    rounds = min(map(len, times))
    return [row if len(row) == rounds else row[:rounds] for row in times]


def _nothing_shared(a: MeasuredRun, b: MeasuredRun) -> str:
    cause = f"{a.run.name} and {b.run.name} searched no instance in common"
    if "solve" in (a.run.conditions.kind, b.run.conditions.kind):
        return f"{cause}; `solve` skips what is settled, unless it is given --force"
    return cause
