"""Plain rules run backwards, so that no author need promise that moves can be undone.

After a move, each cell's old value is *held* by the cells that copied it, and by the cell itself if
the move did not write there. A value with one holder is copied back, unless a `Recode` there has
merged it with another. Any other is *guessed*, with one backward rule for each value that it could
have been.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice, product
from typing import Any

from solver.rules.rule import Recode, Rule, choices, exactly

Values = Sequence[Collection[Any]]
"""What each cell can hold."""

_FEW_RULES = 4096
_MOST_FOR_A_RULE = 4


def run_backwards(rules: Sequence[Rule], values: Values) -> list[tuple[int, Rule]] | None:
    """Rules that lead from each state to just those before it, each with its origin's place.

    None if they would be so many that it is better to search forwards.

    >>> run_backwards([Rule("slide", {0: "."}, {1: "."}, {0: 1})], [".ab", ".ab"])
    [(0, Rule(move='slide', needs={1: '.'}, sets={0: '.'}, copies={1: 0}, changes={}))]
    """
    every = ((at, back) for at, rule in enumerate(rules) for back in _reverses(rule, values))
    most = max(_FEW_RULES, _MOST_FOR_A_RULE * len(rules))
    found = list(islice(every, most + 1))
    return found if len(found) <= most else None


def undo_themselves(backward: Sequence[Rule], values: Values) -> bool:
    """True is proof that every move can be undone by one move. False proves nothing."""
    # Turning rules round twice spells them as turning them once does.
    forward = run_backwards(backward, values)
    if forward is None:
        return False
    return {content(rule) for _, rule in forward} == set(map(content, backward))


def content(rule: Rule) -> tuple[frozenset[Any], ...]:
    """All but its name. Its choices must be frozen sets."""
    return tuple(frozenset(part.items()) for part in rule[1:])


def _reverses(rule: Rule, values: Values) -> Iterator[Rule]:
    move, needs, sets, copies, changes = rule
    tables = {cell: recode.table for (cell,), recode in changes.items()}

    def recoded(cell: int, value: Any) -> Any:
        return tables[cell].get(value, value) if cell in tables else value

    cells = sorted({*needs, *sets, *copies, *copies.values(), *tables})
    holders = {cell: [] if cell in sets or cell in copies else [cell] for cell in cells}
    for cell, source in copies.items():
        holders[source].append(cell)
    could_be = {cell: values[cell] for cell in cells}
    for cell, want in needs.items():
        could_be[cell] = [value for value in dict.fromkeys(choices(want)) if value in values[cell]]
    guessed, tests, copies_back, changes_back = [], {}, {}, {}
    for cell in cells:
        holder, shown = (holders[cell] or [cell])[0], could_be[cell]
        if holder in tables:
            shown = olds = {recoded(holder, value): value for value in could_be[cell]}
        if len(holders[cell]) != 1 or len(shown) < max(2, len(could_be[cell])):
            guessed.append(cell)
            continue
        if len(shown) < len(values[holder]):
            tests[holder] = frozenset(shown)
        if cell != holder:
            copies_back[cell] = holder
        if holder in tables:
            changes_back[cell,] = Recode({value: olds.get(value, value) for value in values[cell]})
    for guess in product(*(could_be[cell] for cell in guessed)):
        old = dict(zip(guessed, guess, strict=True))
        new = {**sets, **{holder: old[cell] for cell in old for holder in holders[cell]}}
        new = {cell: recoded(cell, value) for cell, value in new.items()}
        changed = {cell: v for cell, v in old.items() if cell not in new or new[cell] != v}
        exact = {cell: exactly(value) for cell, value in new.items()}
        yield Rule(move, tests | exact, changed, copies_back, changes_back)
