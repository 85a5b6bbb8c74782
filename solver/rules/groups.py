"""Which tokens get a table of distances together, and under which symmetries each is read.

Tokens get in each other's way if the same rules take them to and from their homes, so a `group` is
grown from such neighbours. A token that every rule asks for, such as a gap, is `shared` by all the
groups. If no rule moves two of the others, each table counts only its own moves, and they add up.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, product, starmap
from math import comb, inf, prod
from typing import Any, NamedTuple

from solver.rules.rule import Rule, spelt_out
from solver.rules.symmetry import Relabelling
from solver.rules.tokens import ILLEGAL, Tokens, Track

Group = tuple[int, ...]
View = tuple[Relabelling, Sequence[int]]
"""A symmetry, and the groups to add up in its image of the state."""

_SIZES = [2**bits for bits in (12, 16, 20, 24, 28, 32)]
"""The most keys of one table, in each plan."""
_MOST_TOKENS = 64
_MOST_A_HALF = 32
_WORK_A_MOVE = 8
"""Of tabulating one move of a half, where filling one entry of the whole is 1."""
_MOST_GROUPS = 4
"""Of those that do not add up."""
_MOST_VIEWS = 12
_MOST_PARTS = 24


class Plan(NamedTuple):
    groups: list[Group]
    adds_up: bool


class Grouping:
    def __init__(
        self,
        tokens: Tokens,
        rules: Sequence[Rule],
        symmetries: Sequence[Relabelling],
        advice: Iterable[Collection[Any]],
    ) -> None:
        """The first of the symmetries changes nothing. The advice is groups of values."""
        self.tokens, self.symmetries, self._advice = tokens, symmetries, advice
        self._tracks = [tokens.tracks[track] for track in tokens.track_of]
        known = [spelt_out(rule)[0].items() for rule in rules]
        is_asked = [_is_asked(track, known) for track in tokens.tracks]
        counted = [t for t, asked in zip(tokens.tracks, is_asked, strict=True) if not asked]
        self.can_add = len(counted) > 0 and all(
            _moves_one_token(counted, rule) for rule in range(len(rules))
        )
        mobile = [
            (at, t) for at, t in enumerate(tokens.track_of) if len(self._tracks[at].places) > 1
        ]
        asked = [at for at, track in mobile if is_asked[track] and self.can_add]
        self.shared = tuple(at for at in asked if tokens.track_of.count(tokens.track_of[at]) == 1)[
            :1
        ]
        own = [at for at, _ in mobile if at not in asked]
        telling = [at for at in own if self.can_add or _is_choosy(self._tracks[at])]
        own = (telling or own)[:_MOST_TOKENS]
        self._rank = {at: rank for rank, at in enumerate(sorted(own, key=self._steps_of))}
        self._homing = {token: _homing_rules(self._tracks[token]) for token in own}
        self._own = sorted(own, key=lambda token: len(self._homing[token]))
        self._plan_for = cache(self._chosen)
        self._closeness = {
            (a, b): len(one & other) / (len(one | other) or 1) * (a != b)
            for (a, one), (b, other) in product(self._homing.items(), repeat=2)
        }

    def plans(self) -> Iterator[Plan]:
        """Each is several times as big as the last. The author's stands in for one like it."""
        advised, last = self._advised(), 0.0
        for chosen in map(self._plan_for, _SIZES):
            is_due = last and self._most_keys(advised) <= 4 * self._most_keys(chosen)
            for plan in (advised, chosen) if is_due else [chosen]:
                if self._most_keys(plan) > 3 * last:
                    yield plan
                    last = self._most_keys(plan)

    def views(self, plan: Plan) -> list[View]:
        """Those that differ most. The first is of the state itself."""
        numbers = range(len(plan.groups))
        splits: Any = [numbers] if plan.adds_up else [[number] for number in numbers]
        choices: dict[frozenset[frozenset[Any]], View] = {}
        for symmetry, split in product(self.symmetries, splits):
            seen = frozenset(self._seen(plan.groups[number], symmetry) for number in split)
            choices.setdefault(seen, (symmetry, split))
        views, uses = list[View](), Counter[Any]()
        while choices and len(views) < min(_MOST_VIEWS, _MOST_PARTS // len(splits[0])):
            seen = min(choices, key=lambda each: sum(uses[x] for part in each for x in part))
            views.append(choices.pop(seen))
            uses.update(token for part in seen for token in part)
        return views

    def halves(self, group: Iterable[int]) -> tuple[list[int], list[int]]:
        """With the shared token first, and cut where its tables take least work to make."""
        tokens = [*self.shared, *sorted(group, key=self._rank.__getitem__)]
        cuts = [(tokens[:at], tokens[at:]) for at in range(len(self.shared), len(tokens) + 1)]
        return min(cuts, key=lambda cut: self._work(*map(self.arrangements, cut)))

    def arrangements(self, tokens: Sequence[int]) -> float:
        """As if tokens that differ were free to overlap. Infinite if no key could hold them."""
        families = Counter(self.tokens.track_of[token] for token in tokens).items()
        sizes = [(len(self.tokens.tracks[track].places), count) for track, count in families]
        fits = len(tokens) <= _MOST_A_HALF and prod(starmap(pow, sizes)) < 2**62
        return prod(starmap(comb, sizes)) if fits else inf

    def _work(self, rows: float, columns: float) -> float:
        return rows * columns + _WORK_A_MOVE * (self.tokens.rules + 1) * (rows + columns)

    def _keys(self, group: Iterable[int]) -> float:
        return prod(map(self.arrangements, self.halves(group)))

    def _most_keys(self, plan: Plan) -> float:
        return max(map(self._keys, plan.groups), default=0)

    def _advised(self) -> Plan:
        held = {t: {v for place in self._tracks[t].places for _, v in place} for t in self._own}
        every = (
            tuple(t for t in self._own if not held[t].isdisjoint(each)) for each in self._advice
        )
        groups = list(filter(None, every))[:_MOST_PARTS]
        return Plan(groups, self.can_add and sum(map(len, groups)) == len(set().union(*groups)))

    def _chosen(self, most_keys: int) -> Plan:
        """Groups that cover the tokens, or whose images do."""
        groups, left = list[Group](), self._own
        while left and len(groups) < (_MOST_PARTS if self.can_add else _MOST_GROUPS):
            groups.append(self._grown(left, most_keys))
            if self.can_add:
                left = [token for token in left if token not in groups[-1]]
            else:
                covered = {x for each in self.symmetries for x in self._seen(groups[-1], each)}
                left = [token for token in left if self._homing[token] not in covered]
        groups = self._improved(groups, most_keys) if self.can_add else groups
        return Plan(groups or [()], self.can_add)

    def _seen(self, group: Group, symmetry: Relabelling) -> frozenset[frozenset[int]]:
        """The tokens that the symmetry takes to the group's, each known by its homing rules."""
        images = list(enumerate(symmetry.rules))
        homing = (self._homing[token] for token in group)
        return frozenset(frozenset(rule for rule, to in images if to in each) for each in homing)

    def _grown(self, left: Sequence[int], most_keys: int) -> Group:
        group = [min(left, key=lambda token: self._pull(token, left)) if self.can_add else left[0]]
        pool = left if self.can_add else self._own
        for _ in pool[1:]:
            others = (token for token in pool if token not in group)
            best = max(others, key=lambda token: (token in left, self._pull(token, group)))
            if self._keys([*group, best]) > most_keys:
                break
            group.append(best)
        return tuple(group)

    def _improved(self, groups: list[Group], most_keys: int) -> list[Group]:
        """Swap tokens between groups while that brings neighbours together."""
        for one, other in combinations(range(len(groups)), 2):
            for a, b in product(groups[one], groups[other]):
                ones, others = set(groups[one]) - {a}, set(groups[other]) - {b}
                kept = self._pull(a, ones) + self._pull(b, others)
                gains = self._pull(b, ones) + self._pull(a, others) > kept + 1e-9
                if gains and max(self._keys({*ones, b}), self._keys({*others, a})) <= most_keys:
                    groups[one], groups[other] = (*ones, b), (*others, a)
                    return self._improved(groups, most_keys)
        return groups

    def _steps_of(self, token: int) -> list[bytes]:
        return self._tracks[token].steps

    def _pull(self, token: int, others: Iterable[int]) -> float:
        return sum(self._closeness[token, other] for other in others)


def _is_asked(track: Track, known: Iterable[Iterable[tuple[int, Any]]]) -> bool:
    facts = {fact for place in track.places for fact in place}
    return all(not facts.isdisjoint(needs) for needs in known)


def _is_choosy(track: Track) -> bool:
    """A token that is at home in most places says little of the distance, unless it is added."""
    return 2 * min(map(len, track.homes)) <= len(track.places)


def _moves_one_token(tracks: Iterable[Track], rule: int) -> bool:
    """True if all the places that it moves overlap in one cell."""
    moved = [
        {cell for cell, _ in track.places[place]}
        for track in tracks
        for place, after in enumerate(track.steps[rule])
        if after != place and after != ILLEGAL
    ]
    return not moved or bool(set.intersection(*moved))


def _homing_rules(track: Track) -> frozenset[int]:
    homes = {place for places in track.homes for place in places}
    return frozenset(
        rule
        for rule, step in enumerate(track.steps)
        for place, after in enumerate(step)
        if after != ILLEGAL and (place in homes) != (after in homes)
    )
