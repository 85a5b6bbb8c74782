"""A lower bound from `groups`: for each, the puzzle in which all other values look alike.

Every real path is also a path of such a `blurred` puzzle, so its distances never say too much. If
no rule can move values of two groups, each table counts only its own group's moves, and they add.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from hashlib import blake2b
from typing import TYPE_CHECKING, Any, NamedTuple

from solver import kernels
from solver.rules.backwards import content, run_backwards
from solver.rules.rule import CHOICE, Row, Rule, choices
from solver.search.bounds import Bound
from solver.search.distance_tables import Recipe, Table

if TYPE_CHECKING:
    from solver.kernels.cells import Cells
    from solver.kernels.estimator import Estimator

_MOST_GROUPS = 64
_BLURRED = object()


class Mover(NamedTuple):
    """What a rule changes: these values, and whatever is in that cell."""

    cell: int | None
    values: frozenset[Any]


class GroupBound(Bound):
    def __init__(
        self,
        rules: Sequence[Rule],
        goals: Sequence[Row],
        groups: Sequence[frozenset[Any]],
        kernel_at: Callable[[Row], Cells],
    ) -> None:
        """Raises OverflowError if a group can have no table."""
        self._kernel_at, groups = kernel_at, groups[:_MOST_GROUPS]
        self._group_of = {value: at for at, group in enumerate(groups) for value in group}
        are_disjoint = len(self._group_of) == sum(map(len, groups))
        movers = [_mover(rule, self._group_of) for rule in rules]
        self._movers = movers if are_disjoint and len(groups) > 1 and all(movers) else None
        # A value such as the gap, which rules ask for and no group has, is never blurred.
        wants = (want for rule in rules for want in rule.needs.values())
        asked = {want for want in wants if not isinstance(want, CHOICE)} - self._group_of.keys()
        self._blurred = [Blurred(rules, goals, group, asked, self._movers) for group in groups]
        packing = kernel_at(goals[0]).machine.packing
        self._rankings = lru_cache(maxsize=1)(self._rankings_for)
        self.states = packing.key_range or 2 ** sum(packing.bits)

    def recipes(self) -> Sequence[Recipe]:
        return list({each.recipe.key: each.recipe for each in self._blurred}.values())

    def compiled(self, start: Row, tables: Mapping[str, Table]) -> tuple[Cells, Estimator] | None:
        if not all(each.admits(start) for each in self._blurred):
            return None
        kernel, estimators = self._kernel_at(start), kernels.module("groups")
        packing = kernel.machine.packing
        rankings = self._rankings(packing)
        marks = [tables[each.recipe.key].marks for each in self._blurred]
        if not self._movers:
            return kernel, estimators.Largest(kernel, rankings, marks)
        return kernel, estimators.Sum(
            kernel, rankings, marks, packing, self._movers, self._group_of
        )

    def _rankings_for(self, packing: Any) -> list[Any]:
        return [each.ranking(packing)[0] for each in self._blurred]


class Blurred:
    """The puzzle in which only one group's values, and those that are asked for, are told apart."""

    def __init__(
        self,
        real_rules: Sequence[Rule],
        real_goals: Sequence[Row],
        group: frozenset[Any],
        asked: set[Any],
        movers: Sequence[Mover | None] | None,
    ) -> None:
        self._group, self._kept = group, group | asked
        every = zip(map(self._rule, real_rules), movers or [None] * len(real_rules), strict=True)
        distinct = [*{content(rule): (rule, mover) for rule, mover in every}.values()]
        rules, goals = tuple(rule for rule, _ in distinct), tuple(map(self._row, real_goals))
        self._rearranges = all(map(kernels.module("packing").only_rearranges, rules))
        self._goal = goals[0]
        self._machine = kernels.module("cells").Machine(self._goal, rules, goals, None)
        self._packing = self._machine.packing
        if (backward := run_backwards(rules, self._packing.codes)) is None:
            raise OverflowError("the rules cannot be run backwards")
        if not all(map(self._admits, goals)):
            raise OverflowError("the goals are not arrangements of the same values")
        self._ranking, self._states = self.ranking(self._packing)
        moving = [(rule, _moved_back(distinct[at][1], rule)) for at, rule in backward]
        self._counted = self._kernel(self._where(*each, counts=True) for each in moving)
        self._free = self._kernel(self._where(*each, counts=False) for each in moving)

    def ranking(self, packing: Any) -> Any:
        """The table's, for states that are packed so, and about how many ranks it uses."""
        goal = self._goal if self._rearranges else None
        return kernels.module("arrangements").blurred_ranking(
            packing, self._value, self._packing.codes, goal
        )

    def admits(self, state: Row) -> bool:
        """Whether the table has a place for the state. If not, no goal can be reached from it."""
        return self._admits(self._row(state))

    @cached_property
    def recipe(self) -> Recipe:
        facts = repr([self._counted.table_name, self._free.table_name, self._ranking.arrays])
        key = f"group-{blake2b(facts.encode(), digest_size=16).hexdigest()}"
        fill = partial(kernels.module("groups").fill, self._counted, self._free)
        return Recipe(key, self._ranking.size, self._states, fill)

    def _kernel(self, rules: Iterable[Rule | None]) -> Any:
        machine = self._machine.playing([rule for rule in rules if rule])
        return machine.kernel(self._goal).ranked_by(self._ranking)

    def _where(self, rule: Rule, mover: Mover | None, *, counts: bool) -> Rule | None:
        """The rule, kept to the states where its move counts, or to those where it does not."""
        if mover is None or mover.cell is None:
            does_count = mover is None or not mover.values.isdisjoint(self._group)
            return rule if does_count == counts else None
        held = choices(rule.needs.get(mover.cell, list(self._packing.codes[mover.cell])))
        kept = frozenset(value for value in held if (value in self._group) == counts)
        return rule._replace(needs={**rule.needs, mover.cell: kept}) if kept else None

    def _admits(self, row: Row) -> bool:
        if self._rearranges and Counter(row) != Counter(self._goal):
            return False
        return all(value in codes for value, codes in zip(row, self._packing.codes, strict=True))

    def _value(self, value: Any) -> Any:
        return value if value in self._kept else _BLURRED

    def _row(self, row: Row) -> Row:
        return tuple(map(self._value, row))

    def _rule(self, rule: Rule) -> Rule:
        needs = {
            cell: frozenset(self._row(want)) if isinstance(want, CHOICE) else self._value(want)
            for cell, want in rule.needs.items()
        }
        sets = {cell: self._value(value) for cell, value in rule.sets.items()}
        return Rule(rule.move, needs, sets, rule.copies)


def _moved_back(mover: Mover | None, backward: Rule) -> Mover | None:
    """The same values, as they are found after the move."""
    if mover is None or mover.cell is None:
        return mover
    if mover.cell in backward.sets:
        return Mover(None, frozenset([backward.sets[mover.cell]]))
    return mover._replace(cell=backward.copies.get(mover.cell, mover.cell))


def _mover(rule: Rule, group_of: Mapping[Any, int]) -> Mover | None:
    """None if the rule might move values of two groups."""
    # What a cell holds stands as `(value,)` where the rule says, and as the cell where it does not.
    known = {cell: (want,) for cell, want in rule.needs.items() if not isinstance(want, CHOICE)}
    after: dict[int, Any] = {cell: (value,) for cell, value in rule.sets.items()}
    after |= {cell: known.get(source, source) for cell, source in rule.copies.items()}
    changes = [(known.get(cell, cell), new) for cell, new in after.items()]
    touched = {each for old, new in changes if old != new for each in (old, new)}
    cells = [each for each in touched if not isinstance(each, tuple)]
    values = frozenset(each[0] for each in touched if isinstance(each, tuple))
    if len(cells) + len({group_of[value] for value in values if value in group_of}) > 1:
        return None
    return Mover(cells[0] if cells else None, values)
