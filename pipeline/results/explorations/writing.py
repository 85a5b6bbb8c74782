"""`--write`: the farthest positions as instance files.

A file is named for its distance and its contents, as in `farthest-051-3fa9c2d1e07b.txt`. So names
sort by distance, and writing a position again changes nothing.
"""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from models.queries.instances import digest
from models.records import Outcome, Source
from pipeline.errors import CommandError
from pipeline.inputs.plugin_faults import plugin_faults
from pipeline.inputs.plugins import Rulebook
from pipeline.output.terminal import counted
from pipeline.output.writing import write_new
from pipeline.workers.runner import Runner
from pipeline.workers.search_limits import search_limits
from solver import InvalidInstance
from solver.errors import quote
from solver.generation.twins import Twins
from solver.puzzle import AnyPuzzle
from solver.reading import Context
from solver.reading.entries import is_plugin


def require_folder(folder: Path) -> None:
    """Before the work, so that a slip costs no time."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise CommandError(f"--write takes a folder, and {nearest} is not one")


def write_farthest(
    folder: Path, results: Iterable[tuple[Source, Outcome | None]], rulebook: Rulebook
) -> tuple[int, list[str]]:
    """Write all the files or, if one is in the way, none. Gives their number, and what to say."""
    files: dict[Path, str] = {}
    rooted: Counter[str] = Counter()
    twins = Twins()
    for source, outcome in results:
        if outcome and (space := outcome.space):
            if len(space.farthest_instances) < len(space.farthest):
                rooted[str(source.puzzle)] += 1
            for line in _without_twins(space.farthest_instances, rulebook, twins):
                files[folder / f"farthest-{space.depth:03}-{digest(line).hex()[:12]}.txt"] = line
    with Runner(rulebook, Context(rulebook.catalog), search_limits()) as runner:
        for path, line in files.items():
            _require_readable(path, line, runner)
    kept = len(files) - write_new({path: f"{line}\n" for path, line in files.items()})

    warnings = [_cannot_start(rulebook.catalog[name], count) for name, count in rooted.items()]
    there = f" ({kept:,} there already)" if kept else ""
    return len(files), [*warnings, f"Wrote {counted(len(files), 'instance')} to {folder}{there}."]


def _without_twins(lines: list[str], rulebook: Rulebook, twins: Twins) -> Iterator[str]:
    for line in lines:
        level = rulebook.parse_stored(line)
        with plugin_faults(type(level)):
            if twins.is_new(level):
                yield line


def _cannot_start(kind: type[AnyPuzzle], sources: int) -> str:
    remedy = "; give it a starting_at method" if is_plugin(kind) else ""
    return (
        f"warning: wrote nothing for {counted(sources, 'source')} of {kind.name}, which cannot "
        f"start anywhere: no one-line form starts at those positions and has the same goal{remedy}"
    )


def _require_readable(path: Path, line: str, runner: Runner) -> None:
    with suppress(InvalidInstance):
        if runner.read(f"{line}\n".encode(), str(path)) == line:
            return
    raise CommandError(f"nothing was written: a file of {quote(line)} would not read back as that")
