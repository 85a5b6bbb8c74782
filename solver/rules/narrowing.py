"""The same puzzle, made cheaper to search from both ends, for one start.

Its goal patterns become states, and it loses the rules that are on no way from the start to one of
those. In Sokoban, they are the pushes onto squares from which no box gets home.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any, NamedTuple

from solver.rules.backwards import run_backwards
from solver.rules.rule import Row, Rule, choices, exactly, possible_values, spelt_out


class Narrowed(NamedTuple):
    start: Row
    goals: Sequence[Row]
    forward: list[Rule]
    backward: list[Rule]


def narrow(start: Row, rules: Sequence[Rule], goals: Sequence[Row]) -> Narrowed | None:
    """None if the rules cannot be run backwards."""
    start, rules, goals = _with_mover_apart(start, rules, goals)
    rules = [rules[number] for number in _playable(rules, [start])]
    backward = run_backwards(rules, possible_values(len(start), rules, [start]))
    if backward is None:
        return None
    alive = [backward[number] for number in _playable([rule for _, rule in backward], goals)]
    origins = dict.fromkeys(origin for origin, _ in alive)
    return Narrowed(start, goals, [rules[each] for each in origins], [rule for _, rule in alive])


def _playable(rules: Sequence[Rule], rows: Sequence[Row]) -> list[int]:
    """The rules that play from these rows might allow, judged one cell at a time.

    One that lacks a value sleeps until that appears, or a long corridor would cost its square.
    """
    held, asleep = defaultdict[int, set[Any]](set), defaultdict[tuple[int, Any], list[int]](list)
    awake, playable = set(range(len(rules))), set[int]()
    news = {fact for row in rows for fact in enumerate(row)}
    while news:
        for cell, value in news:
            held[cell].add(value)
            awake.update(asleep.pop((cell, value), ()))
        news, trying, awake = set(), awake, set()
        for number in trying:
            _, needs, sets, copies, changes = rules[number]
            for cell, want in needs.items():
                if held[cell].isdisjoint(choices(want)):
                    for value in choices(want):
                        asleep[cell, value].append(number)
                    break
            else:
                playable.add(number)
                news.update(sets.items())
                for cell, source in copies.items():
                    fresh = held[source] - held[cell]
                    news.update(product([cell], fresh & {*choices(needs.get(source, fresh))}))
                for (cell,), recode in changes.items():
                    news.update((cell, *recode(value)) for value in held[cell])
                if copies or changes:  # It may have more to add.
                    awake.add(number)
        news = {(cell, value) for cell, value in news if value not in held[cell]}
    return sorted(playable)


def _with_mover_apart(
    start: Row, rules: Sequence[Rule], goals: Sequence[Row]
) -> tuple[Row, Sequence[Rule], Sequence[Row]]:
    """A lone value that every rule moves, such as a keeper, gets a cell for its place.

    It takes fewer bits than a code in every cell, and one look at it rules out most moves.
    """
    spelt = list(map(spelt_out, rules))
    movers = {value for value in start if start.count(value) == 1}
    for rule, (known, sets, copies) in zip(rules, spelt, strict=True):
        before, after = list(known.values()), list((known | sets).values())
        movers = {value for value in movers if before.count(value) == after.count(value) == 1}
        if copies or rule.changes or not movers:
            return start, rules, goals
    if len(movers) != 1:
        return start, rules, goals
    (mover,) = movers
    left_behind = (sets[c] for known, sets, _ in spelt for c in sets if known.get(c) == mover)
    filler = next(left_behind, None)  # What the mover's own cell is taken to hold.

    def hide(value: Any) -> Any:
        return filler if value == mover else value

    def row(state: Row) -> Row:
        return state.index(mover), *map(hide, state)

    moved = [_following(mover, hide, r, *s[:2]) for r, s in zip(rules, spelt, strict=True)]
    return row(start), moved, [row(goal) for goal in goals if goal.count(mover) == 1]


def _following(
    mover: Any, hide: Callable[[Any], Any], rule: Rule, known: dict[int, Any], sets: dict[int, Any]
) -> Rule:
    """The rule for rows that start with the mover's place."""
    needs: dict[int, Any] = {}
    for cell, want in rule.needs.items():
        if cell not in known:
            needs[cell + 1] = frozenset(choices(want)) - {mover}
    for cell, value in known.items():
        needs[cell + 1] = exactly(hide(value))
        if value == mover:
            needs[0] = cell
    changed = (c for c in sets if c not in known or hide(known[c]) != hide(sets[c]))
    writes = {cell + 1: hide(sets[cell]) for cell in changed}
    writes.update((0, cell) for cell, value in sets.items() if value == mover)
    return Rule(rule.move, needs, writes)
