from typing import Annotated

import typer

from models.filters import LARGEST_NUMBER
from pipeline.cli import options
from pipeline.output.terminal import printable
from pipeline.workers.search_limits import search_limits

_COUNTING_SECONDS = 5.0


def show(
    id: Annotated[
        int,
        typer.Argument(
            metavar="ID", min=1, max=LARGEST_NUMBER, help="An id from `pipeline report`."
        ),
    ],
    timeout: options.Timeout = _COUNTING_SECONDS,
    memory: options.Memory = None,
    plugins: options.Plugins = None,
    db: options.Db = options.DEFAULT_DB,
) -> None:
    """Draw an instance and its solution, and list its files, attempts and explorations.

    It also counts the shortest solutions, and gives the chance that random play finds one.

    Example: `pipeline show 42`
    """
    from models.database import open_store
    from pipeline.inputs.plugins import load_rulebook
    from pipeline.results.showing import instance_lines

    rulebook = load_rulebook(plugins)
    with open_store(db) as store:
        for line in instance_lines(store, rulebook, id, search_limits(timeout, memory)):
            print(printable(line), flush=True)
