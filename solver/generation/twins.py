"""Telling a new level from the mirror image of an old one.

Rules that are data are compared whole, with the start, so a level's walls may be mirrored too.
An author's `canonical` speaks only of states, so it makes twins of two starts under the same rules.
"""

from collections.abc import Hashable
from itertools import islice

from solver.cell_puzzle import CellPuzzle
from solver.puzzle import AnyPuzzle
from solver.rules.functions import guarded
from solver.rules.rule import Rule
from solver.rules.symmetry import fingerprint
from solver.search.exploring.explorer import agree
from solver.search.paths import nearest_states
from solver.shortcuts import trusted

_SAMPLES = 1000


class Twins:
    def __init__(self) -> None:
        self._known: set[Hashable] = set()
        self._alike: dict[Hashable, dict[Hashable, list[AnyPuzzle]]] = {}
        """The new levels by their start's canonical form, and then by their start."""
        self._functions: list[object] = []
        """Kept, since one may be known by its `id`, which no other must come to have."""

    def is_new(self, level: AnyPuzzle) -> bool:
        """Whether no level that was asked about before is this one, or its twin."""
        start, rules = level.start(), trusted(level)
        form, marks = rules.canonical(start), {str(level), self._fingerprint(level)} - {None}
        alike = self._alike.setdefault((type(level), form), {})
        images = (other for other in alike if other != start and rules.canonical(other) == form)
        if marks & self._known or any(self._is_among(level, x, alike[x]) for x in images):
            return False
        self._known |= marks
        alike.setdefault(start, []).append(level)
        return True

    def _is_among(self, level: AnyPuzzle, start: Hashable, others: list[AnyPuzzle]) -> bool:
        """Whether one of the levels that have this start has its rules."""
        if (moved := level.starting_at(start)) is not None:
            return str(moved) in self._known
        samples = list(islice(nearest_states(level), _SAMPLES))
        return any(level.goals() == each.goals() and agree(level, each, samples) for each in others)

    def _fingerprint(self, level: AnyPuzzle) -> int | None:
        if analysis := trusted(level).rule_analysis(start := level.start()):
            return fingerprint(analysis.rules, analysis.patterns, start)
        kind = type(level)
        if (kind.moves, kind.is_goal) != (CellPuzzle.moves, CellPuzzle.is_goal):
            return None
        assert isinstance(level, CellPuzzle)
        rules = [guarded(rule, "", start) for rule in level.rules()]
        goals = [guarded(Rule("", pattern), "", start).needs for pattern in level.goal_patterns()]
        self._functions.append((rules, goals))
        return fingerprint(rules, goals, start)
