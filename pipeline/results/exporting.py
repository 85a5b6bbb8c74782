"""Stored solutions as solution.txt files."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from models.database import Connection, Store
from models.filters import Filters, Order
from models.queries.attempts import moves_of, result_of
from models.queries.instances import text_of
from models.queries.results import list_results
from models.queries.source_rows import files_of, is_source
from pipeline.errors import BadNews, CommandError
from pipeline.filenames import SOLUTION_FILE
from pipeline.output import refuse_input, write_text
from pipeline.plugin_faults import PluginFault, plugin_faults
from pipeline.plugins import Rulebook
from pipeline.results.mirroring import Mirrored, mirror
from pipeline.results.rules import under_other_rules, warn_of_other_rules
from pipeline.terminal import counted, headline, say
from solver import IllegalMove, Status, Style, solution_text
from solver.puzzle import AnyPuzzle
from solver.search.paths import check_path


def export_one(
    store: Store, rulebook: Rulebook, id: int, run_id: int | None, file: Path, style: Style
) -> int:
    """Write one instance's solution, and return its length."""
    with store.reading() as connection:
        line = text_of(connection, id)
        if line is None:
            raise no_such_instance(store, id)
        attempt = result_of(connection, id, run_id)
        if attempt is None:
            where = f"in run {run_id}" if run_id else "yet; `pipeline solve` its file"
            raise BadNews(f"No solution to write: instance {id} has not been attempted {where}.")
        warn_of_other_rules(rulebook, line, attempt.plugin_hash)
        if attempt.status != Status.SOLVED:
            cause = headline(attempt.message or "")
            raise BadNews(f"No solution to write: instance {id} is {attempt.status} ({cause}).")
        text = _text(connection, rulebook, id, line, attempt, style)
        _refuse_any_source(connection, file)
        inputs = [*files_of(connection, id), *(plugin.path for plugin in rulebook.files)]
    write_text(file, text, inputs=map(Path, inputs))
    return int(attempt.length)


def export_all(
    store: Store, rulebook: Rulebook, filters: Filters, folder: Path, style: Style, by_source: bool
) -> int:
    """Write a file for each solved result that passes the filters, and return how many."""
    if filters.statuses and Status.SOLVED not in filters.statuses:
        return 0
    filters = filters._replace(statuses=(Status.SOLVED,))
    fields = ("id", "instance", "solution_number", "plugin_hash", "path", "line")
    written, spoilt, previous = 0, 0, None
    with store.reading() as connection:
        # A first pass, so that a missing plugin stops the export before it has begun.
        versions, sources = set(), set()
        for row in list_results(connection, filters, fields=fields):
            if (version := (row.instance.partition(" ")[0], row.plugin_hash)) not in versions:
                versions.add(version)
                rulebook.parse_stored(row.instance)
                warn_of_other_rules(rulebook, row.instance, row.plugin_hash)
            if by_source:
                sources.add(Mirrored(row.path, row.line, row.id))
        places = mirror(sources)
        for row in list_results(connection, filters, Order("id"), fields=fields):
            place = places[Mirrored(row.path, row.line, row.id)] if by_source else str(row.id)
            if place != previous:
                file = folder / place / SOLUTION_FILE
                _refuse_any_source(connection, file)
                file.parent.mkdir(parents=True, exist_ok=True)
                try:
                    text = _text(connection, rulebook, row.id, row.instance, row, style)
                    # Waiting for the disk after each of thousands of files would take minutes.
                    write_text(file, text, inputs=[Path(row.path)], durable=False)
                    written += 1
                except PluginFault as fault:
                    say(f"warning: instance {row.id}: {fault}")
                    spoilt += 1
                previous = place
    if spoilt:
        raise BadNews(f"Wrote {counted(written, 'solution')}; a plugin failed on {spoilt:,} more.")
    return written


def _refuse_any_source(connection: Connection, file: Path) -> None:
    # `solve *` reads an old solution.txt and finds it invalid, which does not make it an input.
    refuse_input(file, partial(is_source, connection, readable=file.name == SOLUTION_FILE))


def _text(
    connection: Connection, rulebook: Rulebook, id: int, instance: str, attempt: Any, style: Style
) -> Iterator[str]:
    puzzle = rulebook.parse_stored(instance)
    if under_other_rules(rulebook, instance, attempt.plugin_hash):
        with _replaying(id, puzzle):  # Every move may still be legal, and the goal have moved.
            check_path(puzzle, puzzle.start(), moves_of(connection, id, attempt.solution_number))
    moves = moves_of(connection, id, attempt.solution_number)
    return stored_solution_text(id, puzzle, moves, style)


def stored_solution_text(
    id: int, puzzle: AnyPuzzle, moves: Iterable[str], style: Style
) -> Iterator[str]:
    with _replaying(id, puzzle):
        yield from solution_text(puzzle, moves, style)


@contextmanager
def _replaying(id: int, puzzle: AnyPuzzle) -> Iterator[None]:
    with plugin_faults(type(puzzle)):
        try:
            yield
        except IllegalMove as fault:
            cause = f"the stored solution of instance {id} fails replay ({fault})"
            raise CommandError(f"{cause}; solve it with --force") from fault


def no_such_instance(store: Store, id: int) -> CommandError:
    return CommandError(f"{store.name} has no instance {id}; `pipeline report` lists the ids")
