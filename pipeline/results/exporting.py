"""Stored solutions as solution.txt files."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from models.database import Connection, Store
from models.database.bulk import AnyRow
from models.filters import Filters
from models.queries.attempts import moves_of, result_of
from models.queries.instances import text_of
from models.queries.results import list_results
from models.queries.source_rows import files_of, is_source
from pipeline.errors import BadNews, CommandError
from pipeline.inputs.plugin_faults import PluginFault
from pipeline.inputs.plugins import Rulebook
from pipeline.output.filenames import SOLUTION_FILE
from pipeline.output.terminal import counted, headline, say
from pipeline.output.writing import holds, refuse_input, refuse_to_harm, write_text
from pipeline.results.mirroring import Mirrored, mirror
from pipeline.results.outdated import replaying, under_other_rules, warn_of_other_rules
from solver import Status, Style, solution_text
from solver.puzzle import AnyPuzzle
from solver.search.paths import check_path

_FIELDS = ("id", "instance", "solution_number", "plugin_hash", "path", "line")


def export_one(
    store: Store, rulebook: Rulebook, id: int, run_id: int | None, file: Path, style: Style
) -> tuple[str, int]:
    """Write one instance's solution. Returns its one-line form and the length."""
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
        text = attempt_text(connection, rulebook, id, line, attempt, style)
        _refuse_any_source(connection, file)
        inputs = [*files_of(connection, id), *(plugin.path for plugin in rulebook.files)]
    write_text(file, text, inputs=map(Path, inputs))
    return line, int(attempt.length)


def export_all(
    store: Store,
    rulebook: Rulebook,
    filters: Filters,
    folder: Path,
    style: Style,
    *,
    by_source: bool,
    force: bool,
) -> int:
    """Write a file for each solved result that passes the filters, and return how many."""
    if filters.statuses and Status.SOLVED not in filters.statuses:
        return 0
    filters = filters._replace(statuses=(Status.SOLVED,))
    written, spoilt = 0, 0
    with store.reading() as connection:

        def text_for(row: AnyRow) -> Iterator[str]:
            return attempt_text(connection, rulebook, row.id, row.instance, row, style)

        places = _survey(connection, rulebook, filters, by_source)
        in_the_way = []
        for file, row in _destinations(connection, filters, folder, places):
            if os.path.lexists(file):
                _refuse_any_source(connection, file)
                refuse_to_harm(file, [Path(row.path)])
                with suppress(PluginFault):  # Its file will be left alone.
                    if not (force or holds(file, text_for(row))):
                        in_the_way.append(file)
        _refuse_to_replace(in_the_way)
        for file, row in _destinations(connection, filters, folder, places):
            file.parent.mkdir(parents=True, exist_ok=True)
            try:
                # Waiting for the disk after each of thousands of files would take minutes.
                write_text(file, text_for(row), durable=False)
                written += 1
            except PluginFault as fault:
                say(f"warning: instance {row.id}: {fault}")
                spoilt += 1
    if spoilt:
        raise BadNews(f"Wrote {counted(written, 'solution')}; a plugin failed on {spoilt:,} more.")
    return written


def _survey(
    connection: Connection, rulebook: Rulebook, filters: Filters, by_source: bool
) -> dict[Mirrored, str]:
    """Each source's place, if `by_source`. A missing plugin stops the export here."""
    versions, sources = set(), set()
    for row in list_results(connection, filters, fields=_FIELDS):
        if (version := (row.instance.partition(" ")[0], row.plugin_hash)) not in versions:
            versions.add(version)
            rulebook.parse_stored(row.instance)
            warn_of_other_rules(rulebook, row.instance, row.plugin_hash)
        if by_source:
            sources.add(Mirrored(row.path, row.line, row.id))
    return mirror(sources)


def _destinations(
    connection: Connection, filters: Filters, folder: Path, places: dict[Mirrored, str]
) -> Iterator[tuple[Path, AnyRow]]:
    def place(row: AnyRow) -> str:
        return places[Mirrored(row.path, row.line, row.id)] if places else str(row.id)

    for name, rows in groupby(list_results(connection, filters, fields=_FIELDS), place):
        yield folder / name / SOLUTION_FILE, next(rows)


def _refuse_to_replace(files: list[Path]) -> None:
    if files:
        others = f", like {counted(len(files) - 1, 'other file')}" * (len(files) > 1)
        raise CommandError(
            f"{files[0]} holds something else{others}, so nothing was written; "
            "choose another folder, or replace them with --force"
        )


def _refuse_any_source(connection: Connection, file: Path) -> None:
    # `solve *` reads an old solution.txt and finds it invalid, which does not make it an input.
    refuse_input(file, partial(is_source, connection, readable=file.name == SOLUTION_FILE))


def attempt_text(
    connection: Connection, rulebook: Rulebook, id: int, instance: str, attempt: Any, style: Style
) -> Iterator[str]:
    puzzle = rulebook.parse_stored(instance)
    moves = partial(moves_of, connection, id, attempt.solution_number)
    if under_other_rules(rulebook, instance, attempt.plugin_hash):
        with replaying(id, puzzle, is_outdated=True):  # The goal may have moved.
            check_path(puzzle, puzzle.start(), moves())
    return _replayed_text(id, puzzle, moves(), style)


def _replayed_text(id: int, puzzle: AnyPuzzle, moves: Iterable[str], style: Style) -> Iterator[str]:
    with replaying(id, puzzle, is_outdated=False):
        yield from solution_text(puzzle, moves, style)


def no_such_instance(store: Store, id: int) -> CommandError:
    return CommandError(f"{store.name} has no instance {id}; `pipeline report` lists the ids")
