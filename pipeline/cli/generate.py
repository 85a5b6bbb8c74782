"""`pipeline generate`"""

import inspect
import random
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from pathlib import Path
from typing import Annotated, Any

import typer

from pipeline.cli import options
from pipeline.errors import BadNews, CommandError
from pipeline.inputs.option_values import puzzle_name
from pipeline.inputs.plugins import load_rulebook
from pipeline.output.terminal import counted, say
from pipeline.output.writing import write_new
from pipeline.teaching import handouts
from pipeline.workers.search_limits import DEFAULT_TIMEOUT, search_limits, warn_if_uncompiled
from solver import generation
from solver.errors import quote
from solver.generation import Wanted
from solver.generation.grades import dealt
from solver.limits import MAX_MOVES
from solver.puzzles import BUILT_IN

DEFAULT_COUNT = 10
_MOST_FILES = 1_000_000


def _option(scope: str, help: str, metavar: str | None = None, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=f"{scope}: {help}", metavar=metavar, **more)


def _with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Give the command a flag for each setting of a built-in generator. They arrive as keywords."""
    flags = {}
    for kind in BUILT_IN.values():
        for name, (help, read, metavar) in generation.generator_class(kind).settings().items():
            is_typed = read is bool or (isinstance(read, type) and issubclass(read, Enum))
            flag, scope = f"--{name.replace('_', '-')}", kind.name.title()
            option = _option(scope, help, None if is_typed else metavar, flag, case_sensitive=False)
            value: Any = read if is_typed else str
            flags[name] = inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=False if read is bool else None,
                annotation=Annotated[value, option],
            )
    *own, _ = inspect.signature(command).parameters.values()
    vars(command)["__signature__"] = inspect.Signature([*own, *flags.values()])
    command.__annotations__ |= {name: flag.annotation for name, flag in flags.items()}
    return command


@_with_flags
def generate(
    puzzle: Annotated[
        str,
        typer.Argument(
            metavar="PUZZLE", help="Such as water or chess.", autocompletion=lambda: list(BUILT_IN)
        ),
    ],
    folder: Annotated[Path, typer.Argument(metavar="DIR", file_okay=False, help="Where to write.")],
    count: Annotated[
        int | None,
        typer.Option(
            min=1, max=_MOST_FILES, metavar="N", help=f"How many. {DEFAULT_COUNT} by default."
        ),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The same seed gives the same files.")
    ] = None,
    names: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write DIR/NAME/initial_state.txt for each line's name."),
    ] = None,
    min_length: Annotated[
        int | None, _option("Difficulty", "the fewest moves.", "N", min=0, max=MAX_MOVES)
    ] = None,
    max_length: Annotated[int | None, _option("Difficulty", "the most moves.", "N", min=0)] = None,
    unsolvable: Annotated[
        bool, _option("Difficulty", "only instances with no solution.", None, "--unsolvable")
    ] = False,
    allow_unsolvable: Annotated[
        bool, _option("Difficulty", "instances with or without one.", None, "--allow-unsolvable")
    ] = False,
    unique: Annotated[
        bool, _option("Difficulty", "one shortest solution, but for its order.", None, "--unique")
    ] = False,
    hardest: Annotated[
        bool, _option("Difficulty", "move each start far from its goal.", None, "--hardest")
    ] = False,
    graded: Annotated[
        bool, _option("Difficulty", "sort into four folders, easiest first.", None, "--graded")
    ] = False,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    memory: options.Memory = None,
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="NAME=VALUE", help="An option of the puzzle, or of its generator."
        ),
    ] = None,
    plugins: options.Plugins = None,
    **flags: object,
) -> None:
    """Write new instance files, all different, and solvable unless you ask otherwise.

    No file is overwritten. If too few are found, those are written and the exit code is 1.
    `--timeout` is the time allowed for finding each one.

    Example: `pipeline generate water deck --count 40 --seed 1 --unique --graded`
    """
    from pipeline.teaching.levels import Order, make_levels

    rulebook = load_rulebook(plugins)
    name = puzzle_name(puzzle or " ", rulebook.catalog) or ""
    typed = _typed(settings or (), flags)
    wanted = _wanted(unsolvable, allow_unsolvable, min_length, max_length)
    if not wanted.solvable and (unique or hardest or graded):
        raise CommandError("--unique, --hardest and --graded describe solvable instances only")
    if graded and names:
        raise CommandError("--graded and --names each choose the folders; give one of them")
    files = _files(folder, name, count, names)
    seed = random.randrange(10**6) if seed is None else seed
    warn_if_uncompiled()
    wanted, limits = wanted._replace(unique=unique, hardest=hardest), search_limits(timeout, memory)
    order = Order(name, wanted, tuple(typed.items()), len(files), seed, limits, graded)
    levels, shortfall = make_levels(order, rulebook)
    placed = dealt(levels) if graded else [("", level.text) for level in levels]
    texts = {
        file.parent / grade / file.name: text
        for file, (grade, text) in zip(files, placed, strict=False)
    }
    if not texts:
        raise BadNews(f"Nothing written: {shortfall}.")
    written = write_new(texts)
    kept = f"; {len(texts) - written:,} were there already" if written < len(texts) else ""
    say(f"Wrote {counted(written, 'file')} to {folder} with --seed {seed}{kept}.")
    if shortfall:
        raise BadNews(f"That is only {len(texts):,} of the {len(files):,} asked for: {shortfall}.")


def _typed(settings: Sequence[str], flags: Mapping[str, object]) -> dict[str, str]:
    typed = {}
    for setting in settings:
        name, _, value = (part.strip() for part in setting.partition("="))
        if not (name and value):
            raise CommandError(f"--set takes NAME=VALUE, got {quote(setting)}")
        typed[name.lower()] = value
    return typed | {name: str(value) for name, value in flags.items() if value not in (None, False)}


def _wanted(unsolvable: bool, either: bool, least: int | None, most: int | None) -> Wanted:
    if least is not None and most is not None and least > most:
        raise CommandError(f"--min-length {least} is more than --max-length {most}")
    if unsolvable and (either or (least, most) != (None, None)):
        raise CommandError("--unsolvable goes with neither --allow-unsolvable nor a length")
    return Wanted(None if either else not unsolvable, least, most)


def _files(folder: Path, stem: str, count: int | None, names: Path | None) -> list[Path]:
    if names is None:
        return handouts.numbered_files(folder, stem, count or DEFAULT_COUNT)
    files = handouts.roster_files(folder, names)
    if count not in (None, len(files)):
        raise CommandError(f"{names} has {counted(len(files), 'name')}; leave out --count {count}")
    return files
