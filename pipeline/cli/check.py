import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

import typer

from pipeline.cli import options
from pipeline.errors import ExitCode
from pipeline.output.tabular import Format, write_rows
from pipeline.output.terminal import counted, printable, say
from solver.errors import quote


def _how_many(text: str) -> int:
    if text.lower() == "all":
        return sys.maxsize
    if not (re.fullmatch("[0-9]{1,18}", text) and int(text)):
        raise typer.BadParameter(f"{quote(text)} is neither a positive whole number nor 'all'")
    return int(text)


def check(
    search: Annotated[
        int | None,
        typer.Option(
            parser=_how_many,
            metavar="N|all",
            help="Search this many stored answers again, each with another engine.",
        ),
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="N", help="Another seed makes `--search` choose other answers.")
    ] = 0,
    timeout: options.Timeout = 10.0,
    memory: options.Memory = None,
    workers: options.Workers = None,
    plugins: options.Plugins = None,
    format: options.OutputFormat = Format.TABLE,
    db: options.Db = options.DEFAULT_DB,
) -> None:
    """Audit a store, and exit with 1 if anything is wrong.

    It checks the database's integrity, replays every solution under the rules, and looks for
    attempts and explorations that contradict each other. It changes nothing, and can run beside a
    batch.

    Replay cannot show that a path is shortest, or that there is none. `--search` tests that,
    `unsolvable` answers first, and says how many it confirmed, contradicted and could not reach.
    It also solves the farthest position of as many explorations, to test its distance.

    Example: `pipeline check --search 100`
    """
    from models.database import open_store
    from pipeline.inputs.plugins import load_rulebook
    from pipeline.results.checking import Audit, Finding
    from pipeline.results.confirming import Confirmation, search_again
    from pipeline.workers import machine
    from pipeline.workers.search_limits import search_limits, warn_if_uncompiled

    rulebook = load_rulebook(plugins)
    workers = workers or machine.usable_cores()
    searches: list[Confirmation] = []
    with open_store(db) as store, suppress(BrokenPipeError):
        audit = Audit(store, rulebook)
        limits = search_limits(timeout, memory, workers)

        def findings() -> Iterator[Finding]:
            yield from audit
            if search and not audit.damaged:
                warn_if_uncompiled()
                for again in search_again(store, rulebook, limits, workers, search, seed):
                    searches.append(again)
                    yield from again.findings

        if format is Format.TABLE:
            for kind, id, message in findings():
                print(printable(f"{kind if id is None else f'instance {id}'}: {message}"))
        else:
            write_rows(format, Finding._fields, findings())

    for name, count in audit.outdated.items():
        say(f"Left out: {counted(count, 'solution')} found under other rules for {name}.")
    found = audit.found + sum(len(again.findings) for again in searches)
    verdict = f"has {counted(found, 'problem')}" if found else "is sound"
    lines = [f"{store.name} {verdict}; {counted(audit.replayed, 'solution')} replayed."]
    lines += (line for again in searches for line in again.summary())
    if search and audit.damaged:
        lines.append("A damaged store is not searched again.")
    for line in lines:
        if format is Format.TABLE:
            print(printable(line))
        else:
            say(line)
    if any(again.interrupted for again in searches):
        raise KeyboardInterrupt
    raise typer.Exit(ExitCode.BAD_NEWS if found else ExitCode.DONE)
