"""States as the page draws them: a `backdrop` for the instance, and a `scene` for each state.

Numbers travel as text beside a proportion, since a script's own numbers are exact only to 2^53.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from pipeline.web.boards import describe_board, describe_capture, describe_pieces
from solver import Chess, Clock, Fruitcake, Water
from solver.puzzle import AnyPuzzle

_MOST_NUMERALS = 24
_LARGEST_NUMERAL = 99_999


class Drawing(NamedTuple):
    kind: str
    """Its name in drawings.js."""
    backdrop: dict[str, Any]
    scene: Callable[[Any, str | None], Any]
    """From a state, and the move that gave it."""


def drawing_of(puzzle: AnyPuzzle) -> Drawing:
    # By exact type: a plugin that extends one of these may have other states.
    draw: Callable[[Any], Drawing] = _DRAWINGS.get(type(puzzle)) or _text
    return draw(puzzle)


def _dial(clock: Clock) -> Drawing:
    def hand(hour: int) -> dict[str, Any]:
        return {"hour": str(hour), "turn": hour / clock.hours}

    count = clock.hours if clock.hours <= _MOST_NUMERALS else 12
    backdrop = {
        "marks": [hand(clock.hours * mark // count) for mark in range(1, count + 1)],
        "numerals": clock.hours <= _LARGEST_NUMERAL,
        "goal": hand(clock.goal_hour),
    }
    return Drawing("dial", backdrop, lambda hour, _: hand(hour))


def _jugs(water: Water) -> Drawing:
    def scene(levels: tuple[int, ...], _: str | None) -> list[dict[str, Any]]:
        return [
            {"level": str(level), "full": level / capacity, "goal": level == water.amount}
            for level, capacity in zip(levels, water.capacities, strict=True)
        ]

    largest = max(water.capacities)
    jugs = [
        {
            "capacity": str(capacity),
            "size": capacity / largest,
            "mark": water.amount / capacity if water.amount <= capacity else None,
        }
        for capacity in water.capacities
    ]
    return Drawing("jugs", {"jugs": jugs, "amount": str(water.amount)}, scene)


def _towers(fruitcake: Fruitcake) -> Drawing:
    backdrop = {"word": list(fruitcake.word), "tower": fruitcake.tower}
    return Drawing("towers", backdrop, lambda towers, _: [list(tower) for tower in towers])


def _board(chess: Chess) -> Drawing:
    def scene(position: Any, move: str | None) -> dict[str, Any]:
        return {"pieces": describe_pieces(chess, position), "move": move and describe_capture(move)}

    return Drawing("board", describe_board(chess), scene)


def _text(puzzle: AnyPuzzle) -> Drawing:
    return Drawing("text", {}, lambda state, _: puzzle.draw_state(state))


_DRAWINGS: dict[type, Callable[[Any], Drawing]] = {
    Chess: _board,
    Clock: _dial,
    Fruitcake: _towers,
    Water: _jugs,
}
