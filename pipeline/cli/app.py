"""The Typer application: which commands there are."""

import sys
from importlib import import_module
from itertools import groupby
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from pipeline.cli.help import PlainCommand, write_opening
from pipeline.cli.wildcards import expanded

# Each command is the function of its name in a module of pipeline.cli.
COMMANDS = {
    "solve": ("solve", "Batches"),
    "explore": ("explore", "Batches"),
    "report": ("report", "Batches"),
    "export": ("export", "Batches"),
    "show": ("show", "Batches"),
    "serve": ("serve", "Batches"),
    "clock": ("single", "One puzzle"),
    "water": ("single", "One puzzle"),
    "fruitcake": ("single", "One puzzle"),
    "play": ("play", "One puzzle"),
    "chess": ("play", "One puzzle"),
    "hint": ("single", "One puzzle"),
    "generate": ("generate", "Setting and marking"),
    "verify": ("verify", "Setting and marking"),
    "bench": ("bench", "Benchmarking"),
    "runs": ("runs", "Benchmarking"),
    "compare": ("compare", "Benchmarking"),
    "check": ("check", "Looking after a store"),
    "forget": ("forget", "Looking after a store"),
}
# So that `-3` is refused as a number, by name, and not as an unknown option.
_TAKE_NUMBERS = {"clock", "water"}
_SHELL_EXPANDS = sys.platform != "win32"


def application(asked: str = "") -> typer.Typer:
    """It has only the command that is asked for, if that is one, since each takes time to build."""
    app = typer.Typer(
        name="pipeline",
        cls=_Commands,
        callback=_root,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [asked] if asked in COMMANDS else COMMANDS:
        module = import_module(f"pipeline.cli.{COMMANDS[name][0]}")
        settings = {"ignore_unknown_options": name in _TAKE_NUMBERS}
        app.command(name, cls=PlainCommand, context_settings=settings)(getattr(module, name))
    return app


class _Commands(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        write_opening(self, ctx, formatter)
        for heading, names in groupby(COMMANDS, lambda name: COMMANDS[name][1]):
            rows = [(f"{name:9}", str(self.commands[name].help).split("\n")[0]) for name in names]
            with formatter.section(heading):
                formatter.write_dl(rows)
        with formatter.section("Options"):
            options: list[Any] = self.get_params(ctx)
            formatter.write_dl([(", ".join(option.opts), option.help) for option in options])

    def resolve_command(self, ctx: Any, args: list[str]) -> tuple[str | None, Any, list[str]]:
        name, command, words = super().resolve_command(ctx, args)
        if command and not _SHELL_EXPANDS:
            words = list(expanded(words, command))
        return name, command, words

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # `head` has seen enough, which Typer would count as a failure.
            raise typer.Exit from None


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        from solver import kernels
        from solver.sources import solver_hash

        built = kernels.problem() or "compiled kernels"
        print(f"puzzle-pipeline {version('puzzle-pipeline')} (solver {solver_hash()}; {built})")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Solve puzzles optimally in bulk, and store, query and export the answers.

    Example: `pipeline solve instances/`
    """
