"""A state as `tokens`: things that rules carry from `place` to place, such as tiles.

A place is the cells that a token fills, each with the value that it shows there. A cube's corner is
one token of three cells, and a burnt pancake has two places in each cell. What a rule does to a
token does not depend on the others, so any few of them make a smaller puzzle that is never harder.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from solver.rules.rule import Pattern, Row, Rule, choices, spelt_out

Fact = tuple[int, Any]
"""A cell and its value."""
Place = tuple[Fact, ...]
Effect = Mapping[int, tuple[int, Mapping[Any, Any]]]
"""For each cell whose content a rule moves or changes: where that goes, and what it becomes."""

ILLEGAL = 255
_MOST_GOALS = 256
_MOST_MOVES, _MOST_STEPS = 2**19, 2**22
"""Worked out one by one, and listed. Either takes about half a second."""
_TOO_MANY = "it has too many rules"


class NoTokens(Exception):
    """Why the rules cannot be read so."""


class Track(NamedTuple):
    """The places that a token can reach. Tokens that look alike share one."""

    places: list[Place]
    steps: list[bytes]
    """For each rule and place, the place after it or ILLEGAL."""
    homes: list[list[int]]
    """For each goal pattern, the places that it allows."""


class Tokens:
    def __init__(self, start: Row, rules: Sequence[Rule], goals: Sequence[Pattern]) -> None:
        """For this start, and any other with the same tokens. Raises NoTokens."""
        if not 0 < len(goals) <= _MOST_GOALS:
            raise NoTokens(f"it needs 1 to {_MOST_GOALS} goals or goal patterns")
        if 32 * len(rules) > _MOST_MOVES:
            raise NoTokens(_TOO_MANY)
        self.rules, self.goals, self._work = len(rules), len(goals), 0
        self._needs = [rule.needs for rule in rules] + list(goals)
        self._effects = [*map(_effect, rules), *[{}] * len(goals)]
        self._concerning: list[list[int]] = [[] for _ in start]
        for number, (needs, effect) in enumerate(zip(self._needs, self._effects, strict=True)):
            for cell in {*needs, *effect}:
                self._concerning[cell].append(number)
        self._moves: dict[Place, dict[int, Place | None]] = {}
        self._route_of: dict[Place, frozenset[Place]] = {}
        counts = Counter(self._routes(start))
        routes = sorted(counts, key=lambda route: (counts[route], repr(route)))
        if sum(map(len, routes)) * len(self._needs) > _MOST_STEPS:
            raise NoTokens(_TOO_MANY)
        self.tracks = self._tracks(routes, [counts[route] for route in routes])
        self.track_of = [at for at, route in enumerate(routes) for _ in range(counts[route])]
        """For each token."""
        self._starting_with: dict[Fact, list[tuple[int, int]]] = defaultdict(list)
        for track, route in enumerate(routes):
            for number, place in enumerate(route):
                self._starting_with[place[0]].append((track, number))
        if self.places_in(start) is None:
            raise NoTokens("its pieces cannot be told apart")

    def places_in(self, state: Row) -> list[int] | None:
        """The place of each token, or None if the state is made of others."""
        found, taken = [], set[int]()
        for fact in enumerate(state):
            for track, number in self._starting_with.get(fact, ()):
                place = self.tracks[track].places[number]
                if all(state[cell] == value and cell not in taken for cell, value in place):
                    found.append((track, number))
                    taken.update(cell for cell, _ in place)
        found.sort()
        is_whole = len(taken) == len(state) and [track for track, _ in found] == self.track_of
        return [number for _, number in found] if is_whole else None

    def _routes(self, start: Row) -> list[tuple[Place, ...]]:
        """Each token's places. Cells that the same rules move are one, if they stay together."""
        together = defaultdict(list)
        for cell, value in enumerate(start):
            moving = tuple(rule for rule in self._concerning[cell] if cell in self._effects[rule])
            together[moving or cell].append((cell, value))
        firsts: list[Place] = []
        for facts in together.values():
            whole = tuple(sorted(facts, key=lambda fact: repr(fact[1])))
            is_one = self._reach(whole, len(self._reach(whole[:1], ILLEGAL)))
            firsts += [whole] if is_one else [(fact,) for fact in facts]
        if not all(0 < len(self._reach(first, ILLEGAL)) <= ILLEGAL for first in firsts):
            raise NoTokens(f"a value can be in more than {ILLEGAL} places")
        # In an order that owes nothing to the start, so that instances share their tables.
        ordered = cache(lambda route: tuple(sorted(route, key=lambda at: (at[0][0], repr(at)))))
        return [ordered(self._route_of[first]) for first in firsts]

    def _reach(self, first: Place, most: int) -> frozenset[Place]:
        """Empty if they are more than so many. Routes that meet become one."""
        if first not in self._route_of:
            found, known = [first], {first}
            for place in found:
                rules = {rule for cell, _ in place for rule in self._concerning[cell]}
                moves = self._moves[place] = {rule: self._after(place, rule) for rule in rules}
                found += (new := set(filter(None, moves.values())) - known)
                known |= new
                self._work += len(moves) * len(place)
                if self._work > _MOST_MOVES:
                    raise NoTokens(_TOO_MANY)
                if len(found) > most:
                    return frozenset()
            route = frozenset(known).union(*{self._route_of.get(place, ()) for place in found})
            self._route_of.update(dict.fromkeys(route, route))
        return self._route_of[first]

    def _after(self, place: Place, rule: int) -> Place | None:
        needs, effect, after = self._needs[rule], self._effects[rule], []
        for cell, value in place:
            if cell in needs and value not in choices(needs[cell]):
                return None
            target, becomes = effect.get(cell, (cell, {}))
            after.append((target, becomes.get(value, value)))
        return tuple(after)

    def _tracks(self, routes: Sequence[Sequence[Place]], counts: Sequence[int]) -> list[Track]:
        tracks = []
        for route, count, owed in zip(routes, counts, self._owed(routes), strict=True):
            numbers = {None: ILLEGAL} | {place: number for number, place in enumerate(route)}
            steps = [bytearray(range(len(route))) for _ in self._needs]
            cells = [{cell for cell, _ in place} for place in route]
            for number, place in enumerate(route):
                for rule, after in self._moves[place].items():
                    steps[rule][number] = numbers[after]
            for rule, wanted in owed.items():
                if (least := len(wanted) - (count - 1) * len(route[0])) > 0:
                    pairs = zip(steps[rule], cells, strict=True)
                    steps[rule][:] = [
                        to if len(wanted & at) >= least else ILLEGAL for to, at in pairs
                    ]
            if any(len({*step, ILLEGAL}) + step.count(ILLEGAL) <= len(step) for step in steps):
                raise NoTokens("a rule forgets what a cell held")
            homes = [[at for at in step if at != ILLEGAL] for step in steps[self.rules :]]
            tracks.append(Track(list(route), list(map(bytes, steps[: self.rules])), homes))
        return tracks

    def _owed(self, routes: Sequence[Sequence[Place]]) -> list[dict[int, set[int]]]:
        """By track and rule, the cells whose needs the tokens of no other track could meet."""
        suppliers = defaultdict(set)
        for track, route in enumerate(routes):
            for fact in (fact for place in route for fact in place):
                suppliers[fact].add(track)
        owed: list[dict[int, set[int]]] = [defaultdict(set) for _ in routes]
        for rule, needs in enumerate(self._needs):
            for cell, want in needs.items():
                able = {track for v in choices(want) for track in suppliers.get((cell, v), ())}
                if len(able) == 1:
                    owed[able.pop()][rule].add(cell)
        return owed


def _effect(rule: Rule) -> Effect:
    """Each value that is set comes from a known one that is overwritten: an equal one, if any."""
    known, sets, copies = spelt_out(rule)
    targets = {source: cell for cell, source in copies.items()}
    lost = [cell for cell in (*sets, *copies) if cell not in targets]
    if len(lost) != len(sets) or not known.keys() >= set(lost):
        raise NoTokens("a rule forgets what a cell held")
    effect: dict[int, Any] = {source: (cell, {}) for source, cell in targets.items()}
    for cell in sorted(sets, key=lambda cell: all(known[each] != sets[cell] for each in lost)):
        source = max(lost, key=lambda each: (known[each] == sets[cell], each == cell))
        lost.remove(source)
        effect[source] = cell, {known[source]: sets[cell]}
    sources = {cell: source for source, (cell, _) in effect.items()}
    for (cell,), recode in rule.changes.items():
        _, becomes = effect.get(source := sources.get(cell, cell), (cell, {}))
        effect[source] = cell, {old: recode(new)[0] for old, new in becomes.items()} or recode.table
    return effect
