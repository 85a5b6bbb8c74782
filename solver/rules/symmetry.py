"""Relabellings of cells and values that map plain rules, and their goal, to themselves.

A state and its image are then equally far from a goal. The 15-puzzle has a mirror in its diagonal,
and the cube has 48 turns and mirrors.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any
from zlib import crc32

from solver.rules.automorphisms import MOST_WORK, generators, shape
from solver.rules.functions import tests_in, without_tests
from solver.rules.rule import Pattern, Recode, Row, Rule, choices, row_maker

Node = tuple[str, Any]


@dataclass(frozen=True)
class Relabelling:
    """What each rule, cell and value becomes. Two are equal if they treat the rules alike."""

    rules: tuple[int, ...]
    cells: Sequence[int] = field(compare=False)
    values: Mapping[Any, Any] = field(compare=False)

    def __call__(self, state: Row) -> Row:
        image = list(state)
        for cell, value in zip(self.cells, state, strict=True):
            image[cell] = self.values.get(value, value)
        return row_maker(state)(image)

    def after(self, first: "Relabelling") -> "Relabelling":
        return Relabelling(
            tuple(self.rules[rule] for rule in first.rules),
            [self.cells[cell] for cell in first.cells],
            {value: self.values[image] for value, image in first.values.items()} or self.values,
        )


def symmetries(
    size: int, rules: Sequence[Rule], patterns: Sequence[Pattern]
) -> Iterator[Relabelling]:
    """Some that give the others by repetition: see `orbit`. Those that move rules come first."""
    nodes, links, colours = _numbered(size, len(rules), _links(rules, patterns))
    for renumbering in generators(links, colours):
        images = [nodes[number][1] for number in renumbering]
        values = {old[1]: new for old, new in zip(nodes, images, strict=True) if old[0] == "value"}
        yield Relabelling(tuple(images[: len(rules)]), images[len(rules) :][:size], values)


def fingerprint(rules: Sequence[Rule], patterns: Sequence[Pattern], start: Row) -> int | None:
    """What two levels share if a relabelling turns one's rules, goal and start into the other's.

    Nothing is known of how a function treats a value, so beside one only cells are relabelled.
    """
    held = (("holds", ("cell", cell), ("value", value)) for cell, value in enumerate(start))
    nodes, links, colours = _numbered(len(start), len(rules), chain(held, _links(rules, patterns)))
    if any(kind == "call" for kind, _ in nodes):
        colours = [hash(x) if x[0] == "value" else c for x, c in zip(nodes, colours, strict=True)]
    return shape(links, colours)


def _numbered(
    size: int, rules: int, said: Iterable[tuple[Any, ...]]
) -> tuple[list[Node], list[tuple[int, ...]], list[int]]:
    """The nodes, rules and cells first; the links between their numbers; a colour for each."""
    nodes: list[Node] = [("rule", number) for number in range(rules)]
    nodes += [("cell", cell) for cell in range(size)]
    numbers = {node: number for number, node in enumerate(nodes)}
    links = [
        tuple(numbers.setdefault(node, len(numbers)) for node in ((kind, None), *link))
        for kind, *link in islice(said, MOST_WORK)
    ]
    return list(numbers), links, [crc32(kind.encode()) for kind, _ in numbers]


def _links(rules: Sequence[Rule], patterns: Sequence[Pattern]) -> Iterator[tuple[Any, ...]]:
    """Each thing that a rule or a goal says, as a kind and the nodes that it speaks of."""
    owners = [(("rule", number), rule) for number, rule in enumerate(rules)]
    owners += [(("goal", number), Rule("", pattern)) for number, pattern in enumerate(patterns)]
    for owner, rule in owners:
        for cell, want in without_tests(rule.needs).items():
            if not choices(want):
                yield "forbids", owner, ("cell", cell)
            yield from (("needs", owner, ("cell", cell), ("value", v)) for v in choices(want))
        for cell, value in rule.sets.items():
            yield "sets", owner, ("cell", cell), ("value", value)
        for cell, source in rule.copies.items():
            if cell != source:  # Colours alone cannot tell a swap from a longer cycle.
                kind = "swaps" if rule.copies.get(source) == cell else "copies"
                yield kind, owner, ("cell", cell), ("cell", source)
        calls = [*tests_in(rule.needs), *rule.changes.items()]
        for number, (cells, function) in enumerate(calls):
            if isinstance(function, Recode):
                for old, new in function.table.items():
                    yield "recodes", owner, ("cell", cells[0]), ("value", old), ("value", new)
                continue
            for place, cell in enumerate(cells):
                earlier = sum(cell in others for others, _ in calls[:number])
                use = f"argument {place} of {hash(function)}, after {earlier}"
                yield use, owner, ("call", (owner, number)), ("cell", cell)
