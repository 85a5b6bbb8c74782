"""Moves that the first shortest path never makes after the ones before them.

A pair of moves is *needless* if it always does what nothing does, or one move, or a pair that comes
earlier. A move that is needless now stays so after any move with which it commutes. On the cube,
that leaves 13.3 moves of 18.
"""

from array import array

from solver.rules.tokens import ILLEGAL, Tokens

_MOST_WORK = 2**22
_MOST_ENTRIES = 2**16
_ILLEGALS = bytes(ILLEGAL) + bytes([ILLEGAL])


def automaton(tokens: Tokens) -> "array[int]":
    """Its states are offsets, from 0. At one plus a rule is 0 if needless, or 1 plus the next."""
    needless, commuting = _pairs(tokens)
    states, offsets, table = [0], {0: 0}, array("I")
    for forbidden in states:
        for rule in range(tokens.rules):
            if forbidden >> rule & 1:
                table.append(0)
                continue
            has_room = len(states) * tokens.rules < _MOST_ENTRIES
            after = needless[rule] | (forbidden & commuting[rule] if has_room else 0)
            if after not in offsets:
                offsets[after] = len(states) * tokens.rules
                states.append(after)
            table.append(offsets[after] + 1)
    return table or array("I", [0])


def _pairs(tokens: Tokens) -> tuple[list[int], list[int]]:
    """For each rule, as bits: the rules that are needless after it, and those that commute."""
    rules = range(tokens.rules)
    needless, commuting = [0] * len(rules), [0] * len(rules)
    tracks = list(dict.fromkeys(tuple(track.steps) for track in tokens.tracks if track.steps))
    if len(rules) ** 2 * sum(len(steps[0]) + 32 for steps in tracks) > _MOST_WORK:
        return needless, commuting
    singles = [[steps[rule] for steps in tracks] for rule in rules]
    tables = [[step.ljust(256, bytes([ILLEGAL])) for step in single] for single in singles]
    staying = int.from_bytes(b"".join(bytes(range(len(steps[0]))) for steps in tracks))
    pairs = [[b"".join(map(bytes.translate, a, b)) for b in tables] for a in singles]
    earliest = dict.fromkeys(map(b"".join, singles), -1)
    for first in rules:
        for second, both in enumerate(pairs[first]):
            is_nothing = int.from_bytes(both) == staying | int.from_bytes(both.translate(_ILLEGALS))
            needless[first] |= (is_nothing or earliest.setdefault(both, first) < first) << second
            commuting[first] |= (both == pairs[second][first]) << second
    return needless, commuting
