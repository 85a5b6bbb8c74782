"""What a reader must know before trusting a comparison."""

from collections.abc import Callable, Iterator, Sequence

from models.queries.runs import Conditions, RunStatus
from pipeline.benchmarking.comparing.comparison import Comparison, Disagreement, Group
from pipeline.benchmarking.comparing.statistics import DRIFT, RunVerdict
from pipeline.output.terminal import counted
from solver.limits import format_bytes

ANY_PATH_HINT = "Only the paths differ, not their lengths. `--any-path` accepts that."

_NOTABLE_LOAD = 1.0
_NOTABLE_RATIO = 1.1
_SHOULD_MATCH: dict[str, Callable[[Conditions], str]] = {
    "machines": lambda run: f"{run.host} ({run.cpu})",
    "Pythons": lambda run: run.python,
    "time limits": lambda run: f"{run.timeout:g} s" if run.timeout else "none",
    "memory limits": lambda run: format_bytes(run.memory) if run.memory else "none",
    "numbers of workers": lambda run: str(run.workers),
    "commands": lambda run: run.kind,
}


def warnings(comparison: Comparison) -> Iterator[str]:
    """How the runs differ in more than their solvers."""
    a, b = comparison.a.run.conditions, comparison.b.run.conditions
    for what, show in _SHOULD_MATCH.items():
        if show(a) != show(b):
            yield f"the {what} differ: {show(a)} in A, {show(b)} in B"
    if a.load is not None and b.load is not None and abs(a.load - b.load) > _NOTABLE_LOAD:
        yield f"the machine's load differed: {a.load:.1f} for A, {b.load:.1f} for B"
    only_a, only_b = comparison.unshared
    if only_a or only_b:
        yield f"the instance sets differ: {only_a:,} only in A, {only_b:,} only in B"
    for letter, side, paired in (
        ("A", comparison.a, {id(pair.a) for pair in comparison.pairs}),
        ("B", comparison.b, {id(pair.b) for pair in comparison.pairs}),
    ):
        samples = (sample for shared in comparison.shared for sample in side.samples[shared])
        if alone := [sample.engine for sample in samples if id(sample) not in paired]:
            engines = ", ".join(sorted(set(alone)))
            yield f"only {letter} ran {engines} in {counted(len(alone), 'case')}, left out here"
        if side.run.status is not RunStatus.FINISHED:
            yield f"{letter}, {side.run.name}, is {side.run.status}"


def notes(comparison: Comparison) -> Iterator[str]:
    """How much these runs can tell."""
    a, b = comparison.a.run.conditions, comparison.b.run.conditions
    yield from path_hint(comparison.disagreements)
    if comparison.timed and min(len(side.times) for side in comparison.timed[0]) == 1:
        yield (
            "With one attempt at each instance, noise cannot be measured, so a typical amount is "
            "assumed and only a large change can show. `pipeline bench` repeats each search."
        )
    if comparison.groups and not comparison.interleaved:
        yield (
            "The runs were not interleaved, so the intervals allow for the machine's speed "
            f"drifting by a factor of {DRIFT:g} between them. Only an interleaved run could tell "
            "a smaller change from drift: `pipeline bench PATH --against REF`."
        )
    if comparison.interleaved and (unclear := [g.name for g in comparison.groups if _unclear(g)]):
        yield f"Too noisy to tell: {', '.join(unclear)}. A higher `--repeat` narrows the intervals."
    if (a.solver_hash, a.engine) == (b.solver_hash, b.engine):
        yield "Both runs used the same solver and engines."


def path_hint(found: Sequence[Disagreement]) -> list[str]:
    return [ANY_PATH_HINT] if found and all(each.only_paths for each in found) else []


def _unclear(group: Group) -> bool:
    ratio, verdict = group.estimate.ratio, group.estimate.verdict
    return verdict is RunVerdict.NO_CHANGE and max(ratio, 1 / ratio) > _NOTABLE_RATIO
