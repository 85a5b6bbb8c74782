from dataclasses import replace

from pipeline.cli import options
from pipeline.web import HINT_SECONDS, SEARCHES_AT_ONCE, USUAL_PORT
from pipeline.workers.search_limits import search_limits


def serve(
    db: options.Db = options.DEFAULT_DB,
    port: options.Port = USUAL_PORT,
    no_browser: options.NoBrowser = False,
    plugins: options.Plugins = None,
    timeout: options.Timeout = HINT_SECONDS,
    memory: options.Memory = None,
) -> None:
    """Browse the store: filter and sort its results, and step through any solution.

    It only reads, and follows a batch that is running. `--timeout` and `--memory` are for hints
    in the game. The command prints its address and runs until Ctrl-C.

    Example: `pipeline serve --db results.db`
    """
    from models.database import open_store
    from pipeline.inputs.plugins import load_rulebook
    from pipeline.web.dealing import game_site
    from pipeline.web.server import run
    from solver.reading import Context

    rulebook = load_rulebook(plugins)
    limits = search_limits(timeout, memory, SEARCHES_AT_ONCE)
    site = game_site(None, rulebook, Context(rulebook.catalog, "chess"), limits)
    with open_store(db) as store:
        run(replace(site, store=store), port, browser=not no_browser)
