"""Searching and grading many cards while someone waits."""

from collections.abc import Iterator, Sequence
from time import perf_counter

from pipeline.web.cards import Card, Deck, require_chess
from solver import Limits, Result, Status, parse, solve
from solver.generation.grades import Grade
from solver.puzzles.chess.grading import chess_grade


def with_hopeless_marked(deck: Deck, limits: Limits) -> Deck:
    """A board that takes too long to settle is left for the page, which searches it when opened."""
    results = answers(deck.cards, limits)
    lost = {line for line, result in results.items() if result.status is Status.UNSOLVABLE}
    return Deck([card._replace(hopeless=card.instance in lost) for card in deck.cards])


def answers(cards: Sequence[Card], limits: Limits) -> dict[str, Result]:
    """By instance, for as many as the time allows."""
    return {line: solve(line, limits=share) for line, share in _in_turn(cards, limits)}


def grades(cards: Sequence[Card], limits: Limits) -> dict[str, Grade | None]:
    """By instance, for as many as the time allows."""
    return {
        line: chess_grade(require_chess(parse(line)), share)
        for line, share in _in_turn(cards, limits)
    }


def _in_turn(cards: Sequence[Card], limits: Limits) -> Iterator[tuple[str, Limits]]:
    """Each board may take a quarter of the time that is left, so a hard one starves no others."""
    started = perf_counter()
    for line in filter(None, (card.instance for card in cards)):
        if limits.seconds is None:
            yield line, limits
        elif (left := limits.seconds - (perf_counter() - started)) > 0:
            yield line, limits._replace(seconds=left / 4)
