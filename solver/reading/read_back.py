"""What an instance loses by being printed and read back, which is how the workers get it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from itertools import islice
from typing import Any

from solver.cell_puzzle import CellPuzzle
from solver.puzzle import AnyPuzzle
from solver.search.paths import nearest_states

_FEW_STATES, _MANY_STATES = 100, 30_000
"""How many of a plain puzzle's states are compared: many if its rules read a field that differs."""


def dropped_option(
    puzzle: AnyPuzzle, words: Sequence[str], options: Mapping[str, str]
) -> str | None:
    """One that `parse` was given and does not keep. `options` has a value for each."""
    usual = {name: option.default for name, option in puzzle.options.items()}
    for name, option in puzzle.options.items():
        if options[name] != option.default == str(getattr(puzzle, name)):
            # It may be spelt otherwise, as 07 is 7, or be overruled by another option.
            # Then some value on its own is kept, or refused.
            others = ({**usual, name: value} for value in option.choices or [f"{options[name]}1"])
            with suppress(Exception):
                if {str(getattr(puzzle.parse(words, o), name)) for o in others} == {option.default}:
                    return name
    return None


def lost_part(
    puzzle: AnyPuzzle, again: AnyPuzzle, read_back: Callable[[], AnyPuzzle]
) -> str | None:
    """What differs between an instance and `again`, which is one that `read_back` gave."""
    if not (fields := _differing_fields(puzzle, again)):
        return None
    if puzzle.start() != again.start():
        return "start"
    if isinstance(puzzle, CellPuzzle) and isinstance(again, CellPuzzle):
        if not _same_members(list(puzzle.rules()), list(again.rules())):
            return "rules"
        if not _same_members(list(puzzle.goal_patterns()), list(again.goal_patterns())):
            return "goal"
        if "kernel" not in puzzle._outdated:  # It has no rules but those.
            return None
    fields -= _differing_fields(again, read_back())  # A function, say, is equal only to itself.
    states = list(islice(nearest := nearest_states(puzzle), _FEW_STATES))
    fields &= _fields_read(puzzle, lambda p: [(p.is_goal(s), *p.moves(s)) for s in states])
    states += islice(nearest, _MANY_STATES if fields else 0)
    for state in (*states, *puzzle.goals(), *again.goals()):
        if puzzle.is_goal(state) != again.is_goal(state):
            return "goal"
        if not _same_members(list(puzzle.moves(state)), list(again.moves(state))):
            return "moves"
    # If the rest is too much to compare, go by what the rules ask for and the line does not.
    lost = len(states) > _MANY_STATES and fields - _fields_read(puzzle, str)
    return f"field {min(lost)}" if lost else None


def _differing_fields(one: object, other: object) -> set[str]:
    differing, theirs = set(), _fields(other)
    for name, value in _fields(one).items():
        with suppress(ValueError):  # Arrays compare item by item.
            if name not in theirs or value == theirs[name]:
                continue
        differing.add(name)
    return differing


def _fields(puzzle: object) -> dict[str, Any]:
    state: Any = object.__getstate__(puzzle)
    return {**(state[0] or {}), **state[1]} if isinstance(state, tuple) else state or {}


def _fields_read(puzzle: AnyPuzzle, use: Callable[[AnyPuzzle], object]) -> set[str]:
    read = set()

    def note(self: object, name: str) -> object:
        read.add(name)
        return object.__getattribute__(self, name)

    watched = copy(puzzle)
    kind = type("Watched", (type(puzzle),), {"__getattribute__": note, "__slots__": ()})
    object.__setattr__(watched, "__class__", kind)
    use(watched)
    return read


def _same_members(one: list[Any], other: list[Any]) -> bool:
    """In any order. Rules cannot be hashed, and equal ones may print otherwise."""
    if one == other or len(one) != len(other):
        return one == other
    printed = set(map(repr, other))
    return all(repr(item) in printed or item in other for item in one)
