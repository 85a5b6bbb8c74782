"""Stored solutions as solution.txt files."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby
from pathlib import Path

from models.database import Connection, Store
from models.database.bulk import AnyRow
from models.filters import Filters
from models.queries.results import list_results
from models.queries.source_rows import files_of, is_source
from pipeline.errors import BadNews, CommandError
from pipeline.inputs.plugin_faults import PluginFault
from pipeline.inputs.plugins import Rulebook
from pipeline.output.filenames import SOLUTION_FILE
from pipeline.output.terminal import counted, headline, say
from pipeline.output.writing import holds, refuse_input, refuse_to_harm, write_text
from pipeline.results.mirroring import Mirrored, mirror
from pipeline.results.stored import StoredInstance
from solver import Status, Style

_FIELDS = ("id", "instance", "status", "solution_number", "plugin_hash", "path", "line")


def export_one(store: Store, instance: StoredInstance, file: Path, style: Style) -> None:
    refusal, attempt = f"No solution to write: instance {instance.id}", instance.result
    if attempt is None:
        where = f"in run {instance.run}" if instance.run else "yet; `pipeline solve` its file"
        raise BadNews(f"{refusal} has not been attempted {where}.")
    instance.warn_if_outdated(attempt)
    if not instance.solved:
        raise BadNews(f"{refusal} is {attempt.status} ({headline(attempt.message or '')}).")
    with store.reading() as connection:
        text = instance.text(connection, style)
        _refuse_any_source(connection, file)
        inputs = [*files_of(connection, instance.id), *(f.path for f in instance.rulebook.files)]
    write_text(file, text, inputs=map(Path, inputs))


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
            return StoredInstance(rulebook, row.id, row.instance, row).text(connection, style)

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
            StoredInstance(rulebook, row.id, row.instance, row).warn_if_outdated(row)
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
