from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli import options
from pipeline.inputs.files import Finder
from pipeline.inputs.option_values import reading_context
from pipeline.web import HINT_SECONDS, SEARCHES_AT_ONCE, USUAL_PORT
from pipeline.workers.search_limits import search_limits
from solver.puzzles import BUILT_IN


def play(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH...]",
            help="Instance files, and folders of them. By default, a deck of each built-in puzzle.",
        ),
    ] = None,
    port: options.Port = USUAL_PORT,
    no_browser: options.NoBrowser = False,
    timeout: options.Timeout = HINT_SECONDS,
    memory: options.Memory = None,
    puzzle: options.PuzzleHint = None,
    settings: options.Settings = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
    plugins: options.Plugins = None,
) -> None:
    """Play any puzzle in the browser.

    Hint gives the best next move from any position. Your progress is saved, and a deck can be
    printed with its answers. The command prints its address and runs until Ctrl-C.

    Example: `pipeline play examples/boards --plugin examples/rush_hour.py`
    """
    from pipeline.inputs.plugins import load_rulebook
    from pipeline.web.dealing import game_site
    from pipeline.web.server import run

    rulebook = load_rulebook(plugins)
    context = reading_context(rulebook.catalog, puzzle, settings)
    finder = Finder(paths, rulebook.catalog, include, exclude) if paths else None
    limits = search_limits(timeout, memory, SEARCHES_AT_ONCE)
    run(game_site(finder, rulebook, context, limits), port, browser=not no_browser)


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

    This is `play`, with any other puzzles left out.

    Example: `pipeline chess boards/ --set rules=solo`
    """
    from pipeline.inputs.plugins import Rulebook
    from pipeline.web.dealing import game_site
    from pipeline.web.server import run

    context = reading_context({"chess": BUILT_IN["chess"]}, None, settings)
    finder = Finder([path], BUILT_IN) if path else None
    limits = search_limits(timeout, memory, SEARCHES_AT_ONCE)
    site = game_site(finder, Rulebook(BUILT_IN, {}, ()), context, limits)
    run(site, port, browser=not no_browser)
