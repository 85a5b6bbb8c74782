"""What reading takes and gives."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial
from typing import NamedTuple

from solver.errors import InvalidInstance, quote
from solver.limits import MAX_INSTANCE_BYTES, format_bytes
from solver.oneline import NO_OPTIONS, as_invalid, build, option_values, parse
from solver.puzzle import AnyPuzzle, Catalog
from solver.reading.read_back import dropped_option, lost_part

TOO_LONG = f"past the limit of {format_bytes(MAX_INSTANCE_BYTES)} an instance"


class TooSlow(InvalidInstance):
    """A plugin's code passed its time limit, so no other reading of the text is worth trying."""


class Context(NamedTuple):
    catalog: Catalog
    puzzle: str | None = None
    """`--puzzle`: the puzzle of the files that do not say."""
    options: Mapping[str, str] = NO_OPTIONS
    """`--set`: each applies only to the puzzles that declare it."""
    time_limit: AbstractContextManager[object] = nullcontext()
    """Entered round each call of a plugin's code. It may raise TooSlow."""


class Draft(NamedTuple):
    """One instance of a file, not yet judged by its puzzle."""

    line: int
    """Where it starts."""
    words: Sequence[str] | InvalidInstance
    """What `Puzzle.parse` takes, or why there are none."""
    options: Mapping[str, str] = NO_OPTIONS
    uses: Collection[int] = ()
    """The other lines that it was read from."""


class Entry(NamedTuple):
    """An instance, or why the text in its place is none."""

    line: int
    """0 when the whole file is one instance."""
    puzzle: AnyPuzzle | None
    error: InvalidInstance | None
    name: str | None
    """The puzzle's name where it is known, even if the instance is invalid."""


def failure(line: int, error: InvalidInstance, kind: type[AnyPuzzle] | None, near: int) -> Entry:
    """An invalid entry, whose error is placed `near` unless it knows its own line.

    The error is a new one: a million tracebacks would keep a million frames alive.
    """
    located = InvalidInstance(error.cause, error.line or near or None)
    return Entry(line, None, located, kind.name if kind else None)


@cache
def is_plugin(kind: type[AnyPuzzle]) -> bool:
    return not kind.__module__.startswith("solver.")


def build_checked(
    kind: type[AnyPuzzle], words: Sequence[str], options: Mapping[str, str], context: Context
) -> AnyPuzzle:
    """Like `build`, but a plugin's instance must also survive being printed and read again.

    Workers and the store know an instance only by its one-line form.
    """
    if not is_plugin(kind):
        return build(kind, words, options)
    with context.time_limit:
        puzzle = build(kind, words, options)
        line = _printed(kind, puzzle)
        if line.split() == [kind.name, *words] and not options and "=" not in line:
            return puzzle
        try:
            loss = _loss(kind, puzzle, line, words, option_values(kind, options))
        except (Exception, SystemExit) as error:
            raise as_invalid(kind, error) from error
    if loss:
        raise InvalidInstance(loss)
    return puzzle


def _loss(
    kind: type[AnyPuzzle],
    puzzle: AnyPuzzle,
    line: str,
    words: Sequence[str],
    options: Mapping[str, str],
) -> str | None:
    name = kind.name
    read_back = partial(parse, line, {name: kind})
    try:
        again = read_back()
    except InvalidInstance as error:
        return f"{name} cannot read its own one-line form {quote(line)}: {error}"
    if (printed := _printed(kind, again)) != line:
        return f"{name} reads its own {quote(line)} as {quote(printed)}"
    if option := dropped_option(puzzle, words, options):
        return f"{name}'s parse does not keep the option {option} in the attribute of that name"
    if part := lost_part(puzzle, again, read_back):
        return f"the one-line form {quote(line)} loses the {part}, so arguments() must print more"
    return None


def _printed(kind: type[AnyPuzzle], puzzle: object) -> str:
    if not isinstance(puzzle, kind):
        raise InvalidInstance(f"{kind.name}'s parse gave {type(puzzle).__name__}, not an instance")
    try:
        line = str(puzzle)
    except (Exception, SystemExit) as error:
        raise InvalidInstance(f"{kind.name} could not print this: {error!r}") from error
    if not line.isprintable():
        raise InvalidInstance(f"{kind.name} printed {quote(line)}, which is not one plain line")
    if len(line.encode()) > MAX_INSTANCE_BYTES:
        raise InvalidInstance(TOO_LONG)
    return line
