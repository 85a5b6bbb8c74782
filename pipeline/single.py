"""Solving one instance, here and now, with no store."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from pipeline.errors import BadNews, CommandError
from pipeline.filenames import INSTANCE_FILE, SOLUTION_FILE
from pipeline.output import STANDARD_OUTPUT, refuse_to_harm, write_text
from pipeline.searching import search_limits, warn_if_uncompiled
from pipeline.terminal import counted, say
from solver import Engine, InvalidInstance, Limits, Result, Status, Style, solution_text, solve
from solver.oneline import NO_OPTIONS, build
from solver.puzzle import AnyPuzzle
from solver.puzzles import BUILT_IN
from solver.puzzles.fruitcake import Fruitcake

INITIAL_STATE, SOLUTION = Path(INSTANCE_FILE), Path(SOLUTION_FILE)


def print_steps(
    name: str,
    numbers: Sequence[str],
    style: Style = Style.STEPS,
    engine: Engine = Engine.AUTO,
    limits: Limits | None = None,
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


def solve_towers(
    input: Path = INITIAL_STATE,
    output: Path = SOLUTION,
    *,
    options: Mapping[str, str] = NO_OPTIONS,
    style: Style = Style.MOVES,
    engine: Engine = Engine.AUTO,
    limits: Limits | None = None,
) -> None:
    from pipeline.files import Found, read_named
    from solver.reading import Context, read_one

    context = Context(puzzle=Fruitcake.name, options=options)
    puzzle = read_named(input, lambda data, path: read_one(data, path, context))
    if not isinstance(puzzle, Fruitcake):
        raise BadNews(f"{input} holds a {puzzle.name} instance; `pipeline solve` takes any puzzle")
    refuse_to_harm(output, [input])
    if output.is_file():  # As in `pipeline fruitcake *.txt`.
        with suppress(InvalidInstance):
            other = read_one(Found(str(output)).read(), str(output), context)
            if not other.is_goal(other.start()):
                raise CommandError(f"{output} holds an instance; choose another file to write")
    moves = _shortest_path(puzzle, engine, limits)
    write_text(output, solution_text(puzzle, moves, style), inputs=[input])
    if str(output) != STANDARD_OUTPUT:
        say(f"Wrote {counted(len(moves), 'move')} to {output}.")


def _shortest_path(puzzle: AnyPuzzle, engine: Engine, limits: Limits | None) -> Sequence[str]:
    warn_if_uncompiled(engine)
    return moves_of(solve(puzzle, engine, limits or search_limits()), engine)


def moves_of(result: Result, asked: Engine) -> Sequence[str]:
    """The answer. If there is none to give, the command ends with the reason."""
    if asked not in (Engine.AUTO, result.engine):
        say(f"note: {asked} cannot run on this instance, so {result.engine} did")
    if result.status is Status.UNSOLVABLE:
        print("No solution.")
    if result.status is not Status.SOLVED:
        raise BadNews(f"{result.status}: {result.message}")
    return result.moves
