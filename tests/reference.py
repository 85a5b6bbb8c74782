"""Writes docs/commands.md from the commands' own help. `make docs` runs it."""

import inspect
from collections import Counter

import typer

from pipeline.cli.app import application
from pipeline.cli.help import arguments, terms
from pipeline.errors import ExitCode

EXIT_CODES = {
    ExitCode.DONE: "Done. For `solve`, every instance is solved or proved unsolvable",
    ExitCode.BAD_NEWS: "The command worked and the news is bad: an instance left open or invalid, "
    "no solution to print, a wrong solution, a regression",
    ExitCode.CANNOT_WORK: "The command could not work: bad arguments, a missing path, "
    "an unusable store",
    ExitCode.INTERRUPTED: "Interrupted",
}

OPENING = """\
# Commands

`make docs` writes this page from the commands' help.

Data goes to standard output, and so does the summary of `solve`. Progress and messages go to
standard error. No command writes over its own input or a store. `pipeline --version` also tells
whether the kernels are compiled, and `pipeline --install-completion` sets up your shell.

| Variable | Meaning |
|---|---|
| `PIPELINE_DB` | The store, unless `--db` is given |
| `PIPELINE_CACHE` | The folder for distance tables and for builds of other revisions. By default `puzzle-pipeline` in your cache folder (`~/.cache` on Linux). It is safe to delete |
| `PIPELINE_DATA` | The folder for your progress in the game, and the browser's token. By default `puzzle-pipeline` in your data folder |
| `PIPELINE_START_METHOD` | `fork` (the default on Linux) or `spawn` |
| `PIPELINE_JOURNAL_MODE` | `wal` or `delete`. By default `wal` only on a file system that is known to be local |

| Exit code | Meaning |
|---|---|"""  # noqa: E501


def commands():
    return typer.main.get_command(application()).commands


def reference():
    every = commands()
    shared = shared_options(every.values())
    lines = [OPENING, *(f"| {code:d} | {EXIT_CODES[code]} |" for code in ExitCode)]
    lines += ["", "## Shared options", *table(shared)]
    for name, command in every.items():
        lines += section(name, command, shared)
    return "\n".join(lines) + "\n"


def shared_options(commands):
    """Those that several commands have alike. Of two with one name, the commoner."""
    counts = Counter(term for command in commands for term in terms(command))
    commonest = {term.label: term for term in sorted(counts, key=counts.get)}
    return sorted(t for t in commonest.values() if counts[t] > 1 and t.label.startswith("--"))


def section(name, command, shared):
    usage = " ".join(["pipeline", name, *arguments(command)])
    own = [term for term in terms(command) if term not in shared]
    names = [f"`{term.label.split()[0].rstrip(',')}`" for term in shared if term in terms(command)]
    synopsis = f"`{usage}` takes the [shared](#shared-options) {', '.join(names)}."
    return ["", f"## {name}", "", synopsis, "", inspect.cleandoc(command.help), *table(own)]


def table(rows):
    return ["", "| | Meaning |", "|---|---|", *map(row, rows)] if rows else []


def row(term):
    default = f" Default: `{term.default}`." if term.default else ""
    cells = [f"`{term.label}`", term.meaning + default]
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


if __name__ == "__main__":
    print(reference(), end="")
