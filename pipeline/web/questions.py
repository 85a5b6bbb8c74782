"""What the pages need to know of a puzzle. The referee has each of these answered."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

from pipeline.errors import CommandError
from pipeline.output.terminal import printable
from pipeline.web.referee import Watch
from pipeline.web.steps import Steps
from solver import InvalidInstance, Result, Status, Style, solution_text
from solver.game import Game
from solver.limits import format_bytes
from solver.puzzle import Catalog
from solver.reading import Context, read_one
from solver.scenes import Scene
from solver.search import solve
from solver.search.paths import check_path

_MOST_MOVES = 2000
"""That Solve plays. The page sends the whole game with each request."""
_ABOUT_OPTIONS = r", (and the path or|or pass) --puzzle[^;]*"
"""What a reader says to the user of a command line."""


def read(catalog: Catalog, puzzle: str, options: Mapping[str, str], data: bytes, name: str) -> str:
    """The one instance in a file that a player gives, or with no name, in their text."""
    try:
        return str(read_one(data, name, Context(catalog, puzzle, options)))
    except InvalidInstance as error:
        cause = re.sub(_ABOUT_OPTIONS, "", error.located(name))
        if not name:
            cause = re.sub(r"\b(the|a|whole) file\b", r"\1 text", cause)
            cause = f"line {cause[1:]}" if error.line else cause.removeprefix(": ")
        raise CommandError(printable(cause)) from None


def position(scene: Scene[Any], moves: Sequence[str]) -> dict[str, Any]:
    game = Game(scene.puzzle, moves)
    frame = scene.frame(game.states[-2:][0], moves[-1] if moves else None, game.state)
    return frame | {
        "won": bool(game.won),
        "legal": [] if game.won else game.legal_moves(),
        "gestures": [] if game.won else list(scene.all_gestures(game.state)),
        "comment": scene.comment(game.state),
        "title": scene.title(),
        "rules": scene.rules(),
        "controls": scene.controls + " The arrow keys make moves." * scene.is_steered,
        "verb": scene.verb,
        "hasButtons": scene.has_buttons,
        "dragging": scene.dragging,
    }


def outcome(scene: Scene[Any], moves: Sequence[str]) -> tuple[str, bool]:
    """The instance as its puzzle spells it, and whether the moves win."""
    return str(scene.puzzle), bool(Game(scene.puzzle, moves).won)


def advice(scene: Scene[Any], watch: Watch, moves: Sequence[str]) -> dict[str, Any]:
    limits = watch.limits
    found = Game(scene.puzzle, moves).advise(limits, watch)
    cause = found.message
    if found.status is Status.TIMEOUT:
        cause = f"the search reached its time limit of {limits.seconds:g} s"
    elif found.status is Status.OUT_OF_MEMORY and limits.memory:
        cause = f"the search reached its memory limit of {format_bytes(limits.memory)}"
    return {
        "moves": list(found.moves[:_MOST_MOVES]),
        "length": len(found.moves) if found.status is Status.SOLVED else None,
        "lost": found.status is Status.UNSOLVABLE,
        "back": found.back,
        "hopeless": found.hopeless,
        "cause": cause,
    }


def diagram(scene: Scene[Any], watch: Watch) -> dict[str, Any]:
    """A card's start, with nothing to point at."""
    picture = replace(scene.picture(scene.puzzle.start()), spots=())
    return {"picture": picture, "title": scene.title(), "rules": scene.rules()}


def answer(scene: Scene[Any], watch: Watch) -> Result:
    return solve(scene.puzzle, limits=watch.limits, watcher=watch)


def grade(scene: Scene[Any], watch: Watch) -> str | None:
    return scene.grade(watch.limits)


def steps(scene: Scene[Any], moves: Sequence[str], start: int, count: int) -> list[dict[str, Any]]:
    # A move's gesture depends on the state before it.
    found = _steps_of(scene, moves).read(max(0, start - 1), count + bool(start))
    return [
        {"move": move, "state": printable(scene.puzzle.format_state(state))}
        | scene.frame(before, move, state)
        for (_, before), (move, state) in pairwise(found if start else found[:1] + found)
    ]


@lru_cache(maxsize=4)
def _steps_of(scene: Scene[Any], moves: Sequence[str]) -> Steps[Any]:
    return Steps(scene.puzzle, moves)


def solution(scene: Scene[Any], moves: Sequence[str], style: Style) -> str:
    check_path(scene.puzzle, scene.puzzle.start(), moves)
    return "".join(solution_text(scene.puzzle, moves, style))
