"""Printing comparisons for people and for scripts, and deciding whether they pass."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from pipeline.benchmarking.comparing import caveats
from pipeline.benchmarking.comparing.comparison import Comparison, Group, Pair
from pipeline.benchmarking.comparing.samples import CaseSample, MeasuredRun
from pipeline.benchmarking.comparing.statistics import CONFIDENCE, RunVerdict
from pipeline.benchmarking.comparing.wording import conclusion, evidence
from pipeline.output.sections import Section, print_markdown, print_plain
from pipeline.output.tabular import Format, write_rows
from pipeline.output.terminal import counted, say

_OF_A_SIDE = ("run", "engine", "status", "cpu_seconds", "states", "peak_memory", "message")
_PAIR_FIELDS = (
    *("id", "puzzle", "instance", "ratio"),
    *(f"{side}_{name}" for side in "ab" for name in _OF_A_SIDE),
)


def print_comparisons(comparisons: Sequence[Comparison], format: Format) -> None:
    for warning in dict.fromkeys(w for each in comparisons for w in caveats.warnings(each)):
        say(f"warning: {warning}")
    if format is Format.TABLE:
        # On a terminal the last lines are the ones in view.
        print_plain(part for each in comparisons for part in (*evidence(each), conclusion(each)))
    elif format is Format.MARKDOWN:
        print_markdown(part for each in comparisons for part in document(each))
    elif format is Format.JSON:
        found = [as_json(each) for each in comparisons]
        print(json.dumps(found[0] if len(found) == 1 else found, indent=2))
    else:
        rows = (_pair_row(each, pair) for each in comparisons for pair in each.pairs)
        write_rows(format, _PAIR_FIELDS, rows)


def document(comparison: Comparison) -> Iterator[Section]:
    """For a reader who starts at the top, and sees no standard error."""
    yield conclusion(comparison)
    if warnings := [f"{text[0].upper()}{text[1:]}." for text in caveats.warnings(comparison)]:
        yield Section("Warnings", warnings, tone="warn")
    yield from evidence(comparison)


def objections(comparison: Comparison, percent: float | None) -> Iterator[str]:
    """Why B does not pass. Without a percentage, only its answers count."""
    if comparison.disagreements:
        yield f"the runs disagree on {counted(len(comparison.disagreements), 'instance')}"
    if percent is None:
        return
    if not comparison.same_kind:
        yield "--fail-if-slower needs two runs of one kind, such as two of `bench`"
    elif comparison.verdict is RunVerdict.INCOMPARABLE and not comparison.lost:
        yield "no search finished in both runs"
    if lost := {pair.a.id for pair in comparison.lost}:
        yield f"{comparison.b.run.name} lost {counted(len(lost), 'instance')}"
    if slower := comparison.slower_than(percent):
        names = ", ".join(group.name for group in slower)
        yield f"{comparison.b.run.name} is more than {percent:g}% slower ({names})"


def as_json(comparison: Comparison) -> dict[str, Any]:
    overall = comparison.overall and comparison.overall.estimate
    return {
        "verdict": comparison.verdict,
        **{name: overall and getattr(overall, name) for name in ("ratio", "low", "high")},
        "confidence": CONFIDENCE,
        "interleaved": comparison.interleaved,
        "any_path": comparison.a.any_path,
        "a": _run(comparison.a),
        "b": _run(comparison.b),
        "disagreements": [found._asdict() for found in comparison.disagreements],
        "lost": _pairs(comparison, comparison.lost),
        "gained": _pairs(comparison, comparison.gained),
        "unfinished": _pairs(comparison, comparison.unfinished),
        "groups": [_group(group) for group in comparison.groups],
        "states": comparison.states._asdict() if comparison.finished else None,
        "memory": comparison.memory._asdict() if comparison.finished else None,
        "warnings": list(caveats.warnings(comparison)),
        "notes": list(caveats.notes(comparison)),
    }


def _run(side: MeasuredRun) -> dict[str, Any]:
    return {"id": side.run.id, **side.run.conditions._asdict()}


def _group(group: Group) -> dict[str, Any]:
    facts = group._asdict()
    estimate = facts.pop("estimate")
    return {**facts, **estimate._asdict(), "verdict": estimate.verdict}


def _pairs(comparison: Comparison, pairs: Sequence[Pair]) -> list[dict[str, Any]]:
    return [dict(zip(_PAIR_FIELDS, _pair_row(comparison, pair), strict=True)) for pair in pairs]


def _pair_row(comparison: Comparison, pair: Pair) -> tuple[Any, ...]:
    ratio = pair.ratio if comparison.is_timed(pair) else None
    return (
        *(pair.a.id, pair.a.puzzle, pair.a.instance, ratio),
        *(comparison.a.run.id, *_side(pair.a), comparison.b.run.id, *_side(pair.b)),
    )


def _side(sample: CaseSample) -> tuple[Any, ...]:
    if sample.failures:
        return sample.engine, sample.status, None, None, None, sample.failures[0][1]
    return sample.engine, sample.status, sample.time, sample.states, sample.peak_memory, None
