import re
import sys
from datetime import UTC, datetime, timedelta
from typing import Annotated

import typer

from pipeline.cli import options
from pipeline.errors import BadNews, CommandError
from pipeline.output.terminal import printable
from solver.errors import quote

_UNITS = {"h": "hours", "d": "days", "w": "weeks"}


def _moment(text: str) -> datetime:
    """An ISO date or time, which is local unless it says otherwise, or an age such as `30d`."""
    try:
        if age := re.fullmatch(r"([0-9]+) *([hdw])", text.strip().lower()):
            return datetime.now(UTC) - timedelta(**{_UNITS[age[2]]: int(age[1])})
        return datetime.fromisoformat(text.strip()).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        raise typer.BadParameter(
            f"{quote(text)} is not a date such as 2025-01-31 or '2025-01-31 18:00', "
            "or an age such as 12h, 30d or 8w"
        ) from None


def _glob(text: str) -> str:
    if not text.strip():  # An unset shell variable would otherwise mean the current folder.
        raise typer.BadParameter("it is empty")
    return text


def forget(
    runs: Annotated[
        list[str] | None,
        typer.Option("--run", metavar="ID|LABEL", help="This run. May be repeated."),
    ] = None,
    sources: Annotated[
        list[str] | None,
        typer.Option(
            "--source",
            parser=_glob,
            metavar="GLOB",
            help="The files or folders that match. May be repeated.",
        ),
    ] = None,
    host: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="With --source in PostgreSQL: that machine's files, not this one's. * for all.",
        ),
    ] = None,
    before: Annotated[
        datetime | None,
        typer.Option(
            parser=_moment,
            metavar="DATE|AGE",
            help="The runs that started before a local date or time, or an age such as 30d.",
        ),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Delete without asking.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
    db: options.Db = options.DEFAULT_DB,
) -> None:
    """Delete runs or sources from a store, after saying what will go and asking.

    A run takes its attempts and explorations with it, and the solutions that no other run found.
    A source takes its instance and all that is known of it, unless another source holds that
    instance too. Your files are not touched, and no id is ever used again.

    Example: `pipeline forget --before 30d --dry-run`
    """
    from models.database import Access, open_store
    from pipeline.results import forgetting

    if sum(map(bool, (runs, sources, before))) != 1:
        raise CommandError("say what to forget with just one of --run, --source and --before")
    if host is not None and not sources:
        raise CommandError("--host goes with --source")
    with open_store(db, Access.READ if dry_run else Access.WRITE) as store:
        if before:
            plan = forgetting.plan_for_time(store, before)
        elif sources:
            plan = forgetting.plan_for_sources(store, sources, host)
        else:
            plan = forgetting.plan_for_runs(store, runs or ())
        if not any(plan.counts):
            print("Nothing matches, so there is nothing to forget.")
            return
        verb = "would" if dry_run else "will"
        heading = f"This {verb} delete {forgetting.in_words(plan.counts)} from {store.name}:"
        print(*map(printable, (heading, *forgetting.plan_lines(plan))), sep="\n", flush=True)
        if dry_run:
            return
        if not yes:
            _require_consent()
        deleted = forgetting.carry_out(store, plan, exactly=not yes)
    print(f"Deleted {forgetting.in_words(deleted)}.")


def _require_consent() -> None:
    print("Delete for good? [y/N] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.buffer.readline(100) if sys.stdin else b""
    if not (answer and sys.stdin.isatty()):
        print(file=sys.stderr)  # No echo has ended the line.
    if not answer:
        raise CommandError("nothing was deleted, since no answer came; --yes deletes unasked")
    if answer.strip().lower() not in (b"y", b"yes"):
        raise BadNews("Nothing was deleted.")
