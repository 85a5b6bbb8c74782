"""A comparison in words and tables, in the order of what matters most."""

from collections.abc import Iterator, Sequence

from pipeline.benchmarking.comparing import caveats
from pipeline.benchmarking.comparing.comparison import Comparison, Group, Pair
from pipeline.benchmarking.comparing.samples import MeasuredRun
from pipeline.benchmarking.comparing.statistics import CONFIDENCE, RunVerdict
from pipeline.output.sections import Section
from pipeline.output.terminal import Link, counted, format_seconds
from solver.limits import format_bytes

MOST_ROWS = 20
_TONES = {
    RunVerdict.FASTER: "good",
    RunVerdict.NO_CHANGE: "plain",
    RunVerdict.INCOMPARABLE: "plain",
}


def evidence(comparison: Comparison) -> Iterator[Section]:
    runs = [_run("A", comparison.a), _run("B", comparison.b)]
    yield Section("Runs, interleaved" if comparison.interleaved else "Runs", rows=runs)
    yield _answers(comparison)
    for title, pairs, tone in (
        ("Lost by B", comparison.lost, "bad"),
        ("Gained by B", comparison.gained, "good"),
        ("Unfinished in both", comparison.unfinished, "warn"),
    ):
        if pairs:
            causes = dict.fromkeys(side.failures[0][1] for side in pairs[0] if side.failures)
            sentences = [f"Left out of the times. The first: {'; '.join(causes)}."]
            rows = [_case(pair, comparison.b) for pair in pairs[:MOST_ROWS]]
            yield Section(title, sentences, rows, _more(pairs), tone)
    if comparison.groups:
        yield Section("CPU time, as geometric means", rows=[*map(_times, comparison.groups)])
    if comparison.finished:
        yield Section("States and memory", rows=[*_costs(comparison)])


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


def _run(letter: str, side: MeasuredRun) -> dict[str, str]:
    ran, name = side.run.conditions, Link(side.run.name, f"/runs/{side.run.id}")
    code = {"engine": ran.engine, "solver": ran.solver_hash, "commit": ran.commit}
    return {"side": letter, "run": name, **code}


def _answers(comparison: Comparison) -> Section:
    a, b = comparison.a, comparison.b
    if found := comparison.disagreements:
        rows = [
            {"id": _link(id, id, b), "instance": text, "A": _link(x, id, a), "B": _link(y, id, b)}
            for id, text, x, y, _ in found[:MOST_ROWS]
        ]
        hint = "`pipeline show ID` lists every attempt at an instance."
        return Section("Answers that disagree", (), rows, [*_more(found), hint], "bad")
    both = {pair.a.id for pair in comparison.pairs if pair.a.answers and pair.b.answers}
    same = "The same status and length" if a.any_path else "The same"
    agreement = f"{same} on the {counted(len(both), 'instance')} that both settled."
    return Section("Answers", [agreement if both else "No instance was settled by both."])


def _case(pair: Pair, side: MeasuredRun) -> dict[str, str]:
    case = {"id": _link(pair.b.id, pair.b.id, side), "instance": pair.b.instance}
    return {**case, "engine": pair.engine, "A": pair.a.outcome, "B": pair.b.outcome}


def _times(group: Group) -> dict[str, str]:
    return {
        "group": group.name,
        "cases": f"{group.cases:,}",
        "A": format_seconds(group.a_seconds),
        "B": format_seconds(group.b_seconds),
        "B/A": _figure(group.estimate.ratio),
        "interval": _interval(group),
        "verdict": group.estimate.verdict,
    }


def _costs(comparison: Comparison) -> Iterator[dict[str, str]]:
    for name, show, (a, b, ratio, changed) in (
        ("states, in all", "{:,}".format, comparison.states),
        ("peak memory, at most", format_bytes, comparison.memory),
    ):
        change = {"mean B/A": _figure(ratio), "cases changed": f"{changed:,}"}
        yield {"cost": name, "A": show(a), "B": show(b), **change}


def _link(words: object, id: int, side: MeasuredRun) -> str:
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
