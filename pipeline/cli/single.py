"""The commands that solve one instance, here and now, with no store."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli import options
from pipeline.errors import BadNews, CommandError
from pipeline.inputs.option_values import puzzle_options, reading_context
from pipeline.output.filenames import INSTANCE_FILE, SOLUTION_FILE
from pipeline.output.terminal import counted, printable, say
from pipeline.output.writing import STANDARD_OUTPUT, refuse_to_harm, write_text
from pipeline.workers.search_limits import DEFAULT_TIMEOUT, search_limits, warn_if_uncompiled
from solver import Engine, InvalidInstance, Limits, Result, Status, Style, solution_text, solve
from solver.oneline import build
from solver.puzzle import AnyPuzzle
from solver.puzzles import BUILT_IN
from solver.puzzles.fruitcake import Fruitcake


def clock(
    hours: Annotated[str, typer.Argument(metavar="HOURS", help="How many the dial has.")],
    start: Annotated[str, typer.Argument(metavar="START", help="Where the hand is.")],
    goal: Annotated[str, typer.Argument(metavar="GOAL", help="Where it must go.")],
    style: options.StyleChoice = Style.STEPS,
    engine: options.EngineChoice = Engine.AUTO,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    memory: options.Memory = None,
) -> None:
    """Print the fewest steps from one hour to another.

    Example: `pipeline clock 15 2 14`
    """
    _print_steps("clock", [hours, start, goal], style, engine, search_limits(timeout, memory))


def water(
    amount: Annotated[str, typer.Argument(metavar="AMOUNT", help="What one jug must hold.")],
    jugs: Annotated[list[str], typer.Argument(metavar="JUG...", help="Each jug's capacity.")],
    style: options.StyleChoice = Style.STEPS,
    engine: options.EngineChoice = Engine.AUTO,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    memory: options.Memory = None,
) -> None:
    """Print the fewest steps that measure an amount with some jugs.

    Example: `pipeline water 4 5 3`
    """
    _print_steps("water", [amount, *jugs], style, engine, search_limits(timeout, memory))


def fruitcake(
    input: Annotated[Path, typer.Argument(metavar="[INPUT]", help="The three towers.")] = Path(
        INSTANCE_FILE
    ),
    output: Annotated[
        Path, typer.Argument(metavar="[OUTPUT]", help="Where to write; - for standard output.")
    ] = Path(SOLUTION_FILE),
    style: options.StyleChoice = Style.MOVES,
    settings: options.Settings = None,
    engine: options.EngineChoice = Engine.AUTO,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    memory: options.Memory = None,
) -> None:
    """Solve one Tower of Fruitcake, from initial_state.txt to solution.txt.

    Example: `pipeline fruitcake initial_state.txt solution.txt`
    """
    from pipeline.inputs.files import Found, read_named
    from solver.reading import Context, read_one

    context = Context(BUILT_IN, puzzle=Fruitcake.name, options=puzzle_options(settings, BUILT_IN))
    puzzle = read_named(input, lambda data, path: read_one(data, path, context))
    if not isinstance(puzzle, Fruitcake):
        raise BadNews(f"{input} holds a {puzzle.name} instance; `pipeline solve` takes any puzzle")
    refuse_to_harm(output, [input])
    if output.is_file():  # As in `pipeline fruitcake *.txt`.
        with suppress(InvalidInstance):
            other = read_one(Found(str(output)).read(), str(output), context)
            if not other.is_goal(other.start()):
                raise CommandError(f"{output} holds an instance; choose another file to write")
    moves = _shortest_path(puzzle, engine, search_limits(timeout, memory))
    write_text(output, solution_text(puzzle, moves, style), inputs=[input])
    if str(output) != STANDARD_OUTPUT:
        say(f"Wrote {counted(len(moves), 'move')} to {output}.")


def hint(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An instance of any puzzle.")],
    puzzle: options.PuzzleHint = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
    engine: options.EngineChoice = Engine.AUTO,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    memory: options.Memory = None,
) -> None:
    """Print the best next move.

    Example: `pipeline hint chessInitialSetup.txt`
    """
    from pipeline.inputs.plugins import load_rulebook
    from pipeline.workers.runner import Runner

    rulebook = load_rulebook(plugins)
    context = reading_context(rulebook.catalog, puzzle, settings)
    with Runner(rulebook, context, search_limits(timeout, memory)) as runner:
        instance = runner.read_file(file)
        warn_if_uncompiled(engine)
        moves = _moves_of(runner.solve(instance, engine), engine)
    print(printable(moves[0]) if moves else "Already solved.")


def _print_steps(
    name: str, numbers: Sequence[str], style: Style, engine: Engine, limits: Limits
) -> None:
    # Unknown options arrive here among the numbers, as negative numbers must.
    if unknown := [word for word in numbers if word.startswith("--")]:
        raise CommandError(f"no such option: {unknown[0]}")
    try:
        puzzle = build(BUILT_IN[name], numbers)
    except InvalidInstance as error:
        raise CommandError(error.cause) from error
    moves = _shortest_path(puzzle, engine, limits)
    write_text(Path(STANDARD_OUTPUT), solution_text(puzzle, moves, style))


def _shortest_path(puzzle: AnyPuzzle, engine: Engine, limits: Limits) -> Sequence[str]:
    warn_if_uncompiled(engine)
    return _moves_of(solve(puzzle, engine, limits), engine)


def _moves_of(result: Result, asked: Engine) -> Sequence[str]:
    """The answer. If there is none to give, the command ends with the reason."""
    if asked not in (Engine.AUTO, result.engine):
        say(f"note: {asked} cannot run on this instance, so {result.engine} did")
    if result.status is Status.UNSOLVABLE:
        print("No solution.")
    if result.status is not Status.SOLVED:
        raise BadNews(f"{result.status}: {result.message}")
    return result.moves
