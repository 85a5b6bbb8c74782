"""A comparison in words and tables, in the order of what matters most."""

from collections.abc import Iterator, Sequence

from pipeline.benchmarking.comparing import caveats
from pipeline.benchmarking.comparing.comparison import Comparison, Group, Pair
from pipeline.benchmarking.comparing.history import commit_of
from pipeline.benchmarking.comparing.samples import MeasuredRun
from pipeline.benchmarking.comparing.sections import MOST_ROWS, Section
from pipeline.benchmarking.comparing.statistics import CONFIDENCE, RunVerdict
from pipeline.output.tabular import Column
from pipeline.output.terminal import Link, counted, format_seconds
from solver.limits import format_bytes

_TONES = {
    RunVerdict.FASTER: "good",
    RunVerdict.NO_CHANGE: "plain",
    RunVerdict.INCOMPARABLE: "plain",
}
_ID, _INSTANCE = Column("id", right=True), Column("instance", shrink="end")
_ENGINE, _A, _B = Column("engine"), Column("A", right=True), Column("B", right=True)


def evidence(comparison: Comparison) -> Iterator[Section]:
    yield _runs(comparison)
    yield _answers(comparison)
    yield from _limits(comparison)
    if comparison.groups:
        yield _times(comparison)
    if comparison.finished:
        yield _costs(comparison)


def conclusion(comparison: Comparison) -> Section:
    sentences = []
    if count := len(comparison.disagreements):
        instances = counted(count, "instance")
        sentences.append(f"The runs disagree on {instances}, left out of the times.")
    for what, pairs in (("lost", comparison.lost), ("gained", comparison.gained)):
        if pairs:
            sentences.append(f"B {what} {counted(len({pair.a.id for pair in pairs}), 'instance')}.")
    if overall := comparison.overall:
        sentences.append(
            f"B takes {_figure(overall.estimate.ratio)} times the CPU time of A "
            f"({CONFIDENCE:.0%} interval {_interval(overall)})."
        )
    elif not comparison.same_kind:
        sentences.append(_unlike(comparison))
    else:
        search = "other search" if comparison.disagreements else "search"
        sentences.append(f"No {search} finished in both runs, so none has a time to compare.")
    for verdict in (RunVerdict.SLOWER, RunVerdict.FASTER):
        if parts := [part for part in comparison.parts if part.estimate.verdict is verdict]:
            named = ", ".join(f"{part.name} ({_figure(part.estimate.ratio)})" for part in parts)
            sentences.append(f"{verdict.capitalize()}: {named}.")
    notes = list(caveats.notes(comparison))
    tone = "bad" if comparison.lost else _TONES.get(comparison.verdict, "bad")
    return Section(f"Verdict: {comparison.verdict}", sentences, notes=notes, tone=tone)


def _unlike(comparison: Comparison) -> str:
    a, b = (side.run.conditions.kind for side in (comparison.a, comparison.b))
    return (
        f"A is a {a} run and B a {b} run, so their answers are compared and their speed is not. "
        "A benchmark warms up and loops each search, while solving times it once, from cold."
    )


def _runs(comparison: Comparison) -> Section:
    rows = [
        (
            letter,
            Link(side.name, f"/runs/{side.run.id}"),
            ran.engine,
            ran.solver_hash,
            commit_of(ran),
        )
        for letter, side in (("A", comparison.a), ("B", comparison.b))
        for ran in [side.run.conditions]
    ]
    columns = (
        Column("side"),
        Column("run", shrink="end"),
        _ENGINE,
        Column("solver"),
        Column("commit"),
    )
    return Section("Runs, interleaved" if comparison.interleaved else "Runs", (), columns, rows)


def _answers(comparison: Comparison) -> Section:
    if found := comparison.disagreements:
        rows = [
            (
                _link(id, id, comparison.b),
                text,
                _link(a, id, comparison.a),
                _link(b, id, comparison.b),
            )
            for id, text, a, b in found[:MOST_ROWS]
        ]
        columns = _ID, _INSTANCE, Column("A", shrink="end"), Column("B", shrink="end")
        hint = "`pipeline show ID` lists every attempt at an instance."
        return Section("Answers that disagree", (), columns, rows, [*_more(found), hint], "bad")
    both = {pair.a.id for pair in comparison.pairs if pair.a.answers and pair.b.answers}
    if not both:
        return Section("Answers", ["No instance was settled by both."])
    same = "The same status and length" if comparison.a.any_path else "The same"
    return Section(
        "Answers", [f"{same} on the {counted(len(both), 'instance')} that both settled."]
    )


def _limits(comparison: Comparison) -> Iterator[Section]:
    for title, pairs, tone in (
        ("Lost by B", comparison.lost, "bad"),
        ("Gained by B", comparison.gained, "good"),
        ("Unfinished in both", comparison.unfinished, "warn"),
    ):
        if pairs:
            rows = [
                (*_case(comparison, pair), pair.a.outcome, pair.b.outcome)
                for pair in pairs[:MOST_ROWS]
            ]
            columns = _ID, _INSTANCE, _ENGINE, Column("A"), Column("B")
            causes = dict.fromkeys(side.failures[0][1] for side in pairs[0] if side.failures)
            sentences = [f"Left out of the times. The first: {'; '.join(causes)}."]
            yield Section(title, sentences, columns, rows, _more(pairs), tone)


def _times(comparison: Comparison) -> Section:
    rows = [
        (
            *(group.name, f"{group.cases:,}"),
            *(format_seconds(group.a_seconds), format_seconds(group.b_seconds)),
            *(_figure(group.estimate.ratio), _interval(group), group.estimate.verdict),
        )
        for group in comparison.groups
    ]
    group, cases = Column("group", shrink="end"), Column("cases", right=True)
    columns = group, cases, _A, _B, Column("B/A", right=True), Column("interval"), Column("verdict")
    return Section("CPU time, as geometric means", (), columns, rows)


def _costs(comparison: Comparison) -> Section:
    rows = [
        (name, show(cost.a), show(cost.b), _figure(cost.ratio), f"{cost.changed:,}")
        for name, show, cost in (
            ("states, in all", "{:,}".format, comparison.states),
            ("peak memory, at most", format_bytes, comparison.memory),
        )
    ]
    ratio, changed = Column("mean B/A", right=True), Column("cases changed", right=True)
    return Section("States and memory", (), (Column("cost"), _A, _B, ratio, changed), rows)


def _case(comparison: Comparison, pair: Pair) -> tuple[str, str, str]:
    return _link(pair.b.id, pair.b.id, comparison.b), pair.b.instance, pair.engine


def _link(words: object, id: int, side: MeasuredRun) -> Link:
    return Link(words, f"/instances/{id}?run={side.run.id}")


def _more(items: Sequence[object]) -> list[str]:
    more = len(items) - MOST_ROWS
    return [f"And {more:,} more, which `--format json` lists."] if more > 0 else []


def _interval(group: Group) -> str:
    return f"{_figure(group.estimate.low)} to {_figure(group.estimate.high)}"


def _figure(ratio: float) -> str:
    """A ratio to three figures.

    >>> _figure(1.0), _figure(0.01234), _figure(1234.5)
    ('1.00', '0.0123', '1,234')
    """
    return f"{ratio:,.0f}" if ratio >= 99.95 else f"{ratio:#.3g}"
