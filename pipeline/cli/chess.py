from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli import options
from pipeline.inputs.option_values import puzzle_options
from pipeline.output.terminal import counted, say
from pipeline.web import HINT_SECONDS, SEARCHES_AT_ONCE, USUAL_PORT
from pipeline.workers.search_limits import search_limits, warn_if_uncompiled
from solver.puzzles.chess import Chess

_MOST_WARNINGS = 10
_SURVEY_SECONDS = 1.0


def chess(
    path: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FILE|DIR]",
            help="A board, or a deck of them. By default, a deck from beginner to expert.",
        ),
    ] = None,
    port: options.Port = USUAL_PORT,
    no_browser: options.NoBrowser = False,
    timeout: options.Timeout = HINT_SECONDS,
    memory: options.Memory = None,
    settings: options.Settings = None,
) -> None:
    """Play Solitaire Chess in the browser.

    Every move must capture, and the goal is one piece left. Hint gives the best next move from
    any position. Your progress is saved, and a deck can be printed with its answers. The command
    prints its address and runs until Ctrl-C.

    Example: `pipeline chess boards/ --set rules=solo`
    """
    from pipeline.web.cards import own_deck, read_deck
    from pipeline.web.survey import with_hopeless_marked

    chosen = puzzle_options(settings, {Chess.name: Chess})
    limits = search_limits(timeout, memory, SEARCHES_AT_ONCE)
    deck = read_deck(path, chosen) if path else own_deck(chosen)
    deck = with_hopeless_marked(deck, limits._replace(seconds=_SURVEY_SECONDS))
    hopeless = [f"{card.name} has no solution" for card in deck.cards if card.hopeless]
    _warn(deck.errors, "more bad board")
    _warn(hopeless, "more such board")
    warn_if_uncompiled()

    from pipeline.web.server import run
    from pipeline.web.site import Site

    run(Site(deck, limits, chosen), port, browser=not no_browser)


def _warn(warnings: list[str], more_of_them: str) -> None:
    for warning in warnings[:_MOST_WARNINGS]:
        say(f"warning: {warning}")
    if (more := len(warnings) - _MOST_WARNINGS) > 0:
        say(f"warning: and {counted(more, more_of_them)}")
