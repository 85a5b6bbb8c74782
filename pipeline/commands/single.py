"""The commands that solve one instance, here and now, with no store."""

from pathlib import Path
from typing import Annotated

import typer

import solver
from pipeline.commands import options
from pipeline.errors import BadNews, CommandError, ExitCode
from pipeline.output import STANDARD_OUTPUT, refuse_to_harm, write_text
from pipeline.terminal import counted, printable, say
from solver import Clock, Engine, Fruitcake, InvalidInstance, Limits, Result, Status, Style, Water
from solver.oneline import build
from solver.puzzle import AnyPuzzle
from solver.puzzles import BUILT_IN


def clock(
    hours: Annotated[str, typer.Argument(metavar="HOURS", help="How many the dial has.")],
    start: Annotated[str, typer.Argument(metavar="START", help="Where the hand is.")],
    goal: Annotated[str, typer.Argument(metavar="GOAL", help="Where it must go.")],
    style: options.StyleChoice = Style.STEPS,
    engine: options.EngineChoice = Engine.AUTO,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    memory: options.Memory = None,
) -> None:
    """Print the fewest steps from one hour to another.

    Example: `pipeline clock 15 2 14`
    """
    puzzle = _from_arguments(Clock, [hours, start, goal])
    result = _solved(puzzle, engine, options.search_limits(timeout, memory))
    write_text(Path(STANDARD_OUTPUT), solver.solution_text(puzzle, result.moves, style))


def water(
    amount: Annotated[str, typer.Argument(metavar="AMOUNT", help="What one jug must hold.")],
    jugs: Annotated[list[str], typer.Argument(metavar="JUG...", help="Each jug's capacity.")],
    style: options.StyleChoice = Style.STEPS,
    engine: options.EngineChoice = Engine.AUTO,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    memory: options.Memory = None,
) -> None:
    """Print the fewest steps that measure an amount with some jugs.

    Example: `pipeline water 4 5 3`
    """
    puzzle = _from_arguments(Water, [amount, *jugs])
    result = _solved(puzzle, engine, options.search_limits(timeout, memory))
    write_text(Path(STANDARD_OUTPUT), solver.solution_text(puzzle, result.moves, style))


def fruitcake(
    input: Annotated[Path, typer.Argument(metavar="[INPUT]", help="The three towers.")] = Path(
        "initial_state.txt"
    ),
    output: Annotated[
        Path, typer.Argument(metavar="[OUTPUT]", help="Where to write; - for standard output.")
    ] = Path("solution.txt"),
    style: options.StyleChoice = Style.MOVES,
    settings: options.Settings = None,
    engine: options.EngineChoice = Engine.AUTO,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    memory: options.Memory = None,
) -> None:
    """Solve one Tower of Fruitcake, from initial_state.txt to solution.txt.

    Example: `pipeline fruitcake initial_state.txt solution.txt`
    """
    from pipeline.files import read_instance

    puzzle = read_instance(input, options.reading_context(BUILT_IN, Fruitcake.name, settings))
    if not isinstance(puzzle, Fruitcake):
        raise BadNews(f"{input} holds a {puzzle.name} instance; `pipeline solve` takes any puzzle")
    refuse_to_harm(output, [input])
    result = _solved(puzzle, engine, options.search_limits(timeout, memory))
    write_text(output, solver.solution_text(puzzle, result.moves, style), inputs=[input])
    if str(output) != STANDARD_OUTPUT:
        say(f"Wrote {counted(len(result.moves), 'move')} to {output}.")


def hint(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An instance of any puzzle.")],
    puzzle: options.PuzzleHint = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
    engine: options.EngineChoice = Engine.AUTO,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    memory: options.Memory = None,
) -> None:
    """Print the best next move.

    Example: `pipeline hint chessInitialSetup.txt`
    """
    from pipeline.files import read_instance
    from pipeline.plugins import load_rulebook

    context = options.reading_context(load_rulebook(plugins).catalog, puzzle, settings)
    result = _solved(read_instance(file, context), engine, options.search_limits(timeout, memory))
    print(printable(result.moves[0]) if result.moves else "Already solved.")


def _from_arguments(kind: type[AnyPuzzle], words: list[str]) -> AnyPuzzle:
    # Unknown options arrive here among the numbers, as negative numbers must.
    if unknown := [word for word in words if word.startswith("--")]:
        raise CommandError(f"no such option: {unknown[0]}")
    try:
        return build(kind, words)
    except InvalidInstance as error:
        raise CommandError(error.cause) from error


def _solved(puzzle: AnyPuzzle, engine: Engine, limits: Limits) -> Result:
    """A solved result. Any other ends the command."""
    options.warn_if_uncompiled(engine)
    result = solver.solve(puzzle, engine, limits)
    if result.status is Status.UNSOLVABLE:
        print("No solution.", flush=True)
        say(f"unsolvable: {result.message}")
        raise typer.Exit(ExitCode.BAD_NEWS)
    if result.status is not Status.SOLVED:
        raise BadNews(f"{result.status}: {result.message}")
    return result
