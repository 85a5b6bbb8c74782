from contextlib import suppress

import typer

from pipeline.commands import options
from pipeline.errors import ExitCode
from pipeline.tabular import Format, write_rows
from pipeline.terminal import counted, printable, say


def check(
    plugins: options.Plugins = None,
    format: options.OutputFormat = Format.TABLE,
    db: options.Db = options.DEFAULT_DB,
) -> None:
    """Audit a store, and exit with 1 if anything is wrong.

    It checks the database's integrity, replays every solution under the rules, and looks for
    attempts that contradict each other. It changes nothing, and can run beside a batch.

    Example: `pipeline check`
    """
    from models.database import open_store
    from pipeline.plugins import load_rulebook
    from pipeline.results.checking import Audit, Finding

    rulebook = load_rulebook(plugins)
    with open_store(db) as store, suppress(BrokenPipeError):
        audit = Audit(store, rulebook)
        if format is Format.TABLE:
            for kind, id, message in audit:
                print(printable(f"{kind if id is None else f'instance {id}'}: {message}"))
        else:
            write_rows(format, Finding._fields, audit)

    for name, count in audit.outdated.items():
        say(f"Left out: {counted(count, 'solution')} found under other rules for {name}.")
    verdict = f"has {counted(audit.found, 'problem')}" if audit.found else "is sound"
    summary = f"{store.name} {verdict}; {counted(audit.replayed, 'solution')} replayed."
    if format is Format.TABLE:
        print(printable(summary))
    else:
        say(summary)
    raise typer.Exit(ExitCode.BAD_NEWS if audit.found else ExitCode.DONE)
