from pathlib import Path
from typing import Annotated

import typer

from models.filters import LARGEST_NUMBER
from pipeline.cli import options, selection
from pipeline.errors import BadNews, CommandError
from pipeline.output.filenames import SOLUTION_FILE
from pipeline.output.terminal import counted, say
from pipeline.output.writing import STANDARD_OUTPUT
from solver import Style


def export(
    id: Annotated[
        int | None,
        typer.Argument(
            metavar="[ID]", min=1, max=LARGEST_NUMBER, help="An id from `pipeline report`."
        ),
    ] = None,
    file: Annotated[
        Path, typer.Argument(metavar="[FILE]", help="Where to write; - for standard output.")
    ] = Path(SOLUTION_FILE),
    style: options.StyleChoice = Style.MOVES,
    run: selection.RunFilter = None,
    folder: Annotated[
        Path | None,
        typer.Option("--all", metavar="DIR", help="Write every solution, as DIR/ID/solution.txt."),
    ] = None,
    by_source: Annotated[
        bool, typer.Option("--by-source", help="With --all, mirror the tree of inputs.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="With --all, replace files that hold something else.")
    ] = False,
    puzzle: selection.PuzzleFilter = None,
    status: selection.StatusFilter = None,
    source: selection.SourceFilter = None,
    min_length: selection.MinLength = None,
    max_length: selection.MaxLength = None,
    plugins: options.Plugins = None,
    db: options.Db = options.DEFAULT_DB,
) -> None:
    """Write one stored solution, or with --all every one that passes the filters.

    FILE is replaced whole or not at all, and is left alone when there is no solution. `--all`
    writes nothing if it would replace a file that holds something else.

    Example: `pipeline export 42 solution.txt`
    """
    from models.database import open_store
    from models.filters import Filters
    from pipeline.inputs.plugins import load_rulebook
    from pipeline.results.choosing import filters_of
    from pipeline.results.exporting import export_all, export_one
    from pipeline.results.stored import StoredInstance

    if (id is None) == (folder is None):
        raise CommandError("give either an ID or --all DIR, as in `pipeline export 42`")
    rulebook = load_rulebook(plugins)
    with open_store(db) as store:
        filters = filters_of(store, puzzle, status, run, source, min_length, max_length)
        if folder is not None:
            count = export_all(
                store, rulebook, filters, folder, style, by_source=by_source, force=force
            )
            if not count:
                raise BadNews("No solution to write: no solved result matches.")
            say(f"Wrote {counted(count, 'solution')} under {folder}.")
        elif by_source or filters != Filters(run=filters.run):
            raise CommandError("--by-source and the filters go with --all DIR, not with an ID")
        elif id is not None:
            instance = StoredInstance.load(store, rulebook, id, filters.run)
            export_one(store, instance, file, style)
            if str(file) != STANDARD_OUTPUT:
                say(f"Instance {id}: {instance.line}")
                say(f"Wrote {counted(instance.result.length, 'move')} to {file}.")
