"""`pipeline generate`"""

import random
import re
from collections.abc import Iterator, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import typer

from pipeline.commands import options
from pipeline.errors import BadNews, CommandError
from pipeline.plugin_faults import plugin_faults
from pipeline.plugins import load_rulebook
from pipeline.progress import ProgressBar
from pipeline.searching import DEFAULT_TIMEOUT, search_limits, warn_if_uncompiled
from pipeline.teaching import handouts
from pipeline.terminal import counted, say
from solver import InvalidInstance, generation
from solver.errors import quote
from solver.generation import CannotGenerate, Recipe, Wanted
from solver.grading import Grade
from solver.limits import MAX_BOARD_SIDE, MAX_MOVES
from solver.oneline import option_value
from solver.puzzle import AnyPuzzle
from solver.puzzles import BUILT_IN

DEFAULT_COUNT = 10
_MOST_FILES = 1_000_000
_MOST_JUGS = 500  # Even at 100 digits each, they fit the limit on an instance's size.


def _option(scope: str, help: str, metavar: str | None = None, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=f"{scope}: {help}", metavar=metavar, **more)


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
    hours: Annotated[int | None, _option("Clock", "the dial's size.", "N", min=1)] = None,
    jugs: Annotated[
        int | None, _option("Water", "how many jugs. 2 by default.", "N", min=1, max=_MOST_JUGS)
    ] = None,
    max_capacity: Annotated[
        int | None, _option("Water", "the largest jug. By default, as lengths need.", "N", min=1)
    ] = None,
    word: Annotated[
        str | None, _option("Fruitcake", "the word to spell, as `--set word=`.", "LETTERS")
    ] = None,
    allow_empty: Annotated[
        bool, _option("Fruitcake", "let towers start empty.", None, "--allow-empty")
    ] = False,
    pieces: Annotated[int | None, _option("Chess", "how many pieces.", "N", min=1)] = None,
    size: Annotated[
        str | None, _option("Chess", "the board, such as 8 or 4x5. 4 by default.", "ROWSxCOLUMNS")
    ] = None,
    from_set: Annotated[
        str | None, _option("Chess", "the pieces to draw from, such as KQRRBBNNPP.", "LETTERS")
    ] = None,
    grade: Annotated[
        Grade | None, _option("Chess", "by the chance that random play wins.", case_sensitive=False)
    ] = None,
    unique: Annotated[
        bool, _option("Chess", "one solution, apart from its reorderings.", None, "--unique")
    ] = False,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    memory: options.Memory = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
) -> None:
    """Write new instance files, all different, and solvable unless you ask otherwise.

    No file is overwritten, and none is written unless all are found. `--timeout` is the time
    allowed for finding each one.

    Example: `pipeline generate chess deck --count 10 --seed 1 --grade advanced --unique`
    """
    catalog = load_rulebook(plugins).catalog
    kind = catalog[options.puzzle_name(puzzle or " ", catalog) or ""]
    chosen = options.puzzle_options(settings, catalog) | ({} if word is None else {"word": word})
    sizes = {
        "hours": hours,
        "jugs": jugs,
        "max_capacity": max_capacity,
        "allow_empty": allow_empty,
        "pieces": pieces,
        "size": None if size is None else _board_size(size),
        "from_set": None if from_set is None else _piece_set(from_set),
        "grade": grade,
        "unique": unique,
    }
    wanted = _wanted(unsolvable, allow_unsolvable, min_length, max_length)
    files = _files(folder, kind.name, count, names)
    seed = random.randrange(10**6) if seed is None else seed
    warn_if_uncompiled()
    with plugin_faults(kind):
        try:
            recipe = _recipe(kind, wanted, chosen, {name: v for name, v in sizes.items() if v})
            limits = search_limits(timeout, memory)
            found = generation.generate(recipe, len(files), seed, limits)
            texts = list(map(recipe.file_text, _with_progress(found, len(files))))
        except InvalidInstance as error:
            raise CommandError(str(error)) from error
        except CannotGenerate as error:
            raise BadNews(f"Nothing written: {error}.") from error
    written = handouts.write_new(dict(zip(files, texts, strict=True)))
    kept = f"; {len(files) - written:,} were there already" if written < len(files) else ""
    say(f"Wrote {counted(written, 'file')} to {folder} with --seed {seed}{kept}.")


def _recipe(
    kind: type[AnyPuzzle], wanted: Wanted, chosen: Mapping[str, str], sizes: Mapping[str, Any]
) -> Recipe[Any]:
    values = {name: option.default for name, option in kind.options.items()}
    values |= {name: option_value(kind, name, value) for name, value in chosen.items()}
    recipe = generation.RECIPES.get(kind.name)
    for name in sizes:
        if recipe is None or name not in {field.name for field in fields(recipe)}:
            raise CommandError(f"--{name.replace('_', '-')} is not an option of {kind.name}")
    if not wanted.solvable and sizes.keys() & {"grade", "unique"}:
        raise CommandError("--grade and --unique describe solvable boards only")
    if recipe is None:
        return generation.PluginRecipe(wanted, kind, values)
    return recipe(wanted, **values, **sizes)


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


def _board_size(text: str) -> tuple[int, int]:
    """Rows and columns.

    >>> _board_size("8"), _board_size("4x5")
    ((8, 8), (4, 5))
    """
    match = re.fullmatch(r"([0-9]{1,2})(?:[ x\xd7,]+([0-9]{1,2}))?", text.strip().lower())
    rows, columns = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
    if not 1 <= min(rows, columns) <= max(rows, columns) <= MAX_BOARD_SIDE:
        raise CommandError(
            f"--size takes sides of 1 to {MAX_BOARD_SIDE}, such as 8 or 4x5, got {quote(text)}"
        )
    return rows, columns


def _piece_set(text: str) -> str:
    """The letters in one order, so that how they were typed changes no board."""
    letters = re.sub("[ ,]", "", text).upper()
    if not re.fullmatch("[KQRBNP]+", letters):
        raise CommandError(f"--from-set takes the letters K Q R B N P, got {quote(text)}")
    return "".join(sorted(letters, key="KQRBNP".index))


def _with_progress(found: Iterator[AnyPuzzle], count: int) -> Iterator[AnyPuzzle]:
    with ProgressBar() as bar:
        bar.show("Generating", 0, count)
        for done, puzzle in enumerate(found, start=1):
            bar.show("Generating", done, count)
            yield puzzle
