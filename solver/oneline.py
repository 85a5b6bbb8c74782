"""The one-line form, as reports print and the store keeps it: `fruitcake krf uict ae tower=B`."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from types import MappingProxyType

from solver.errors import InvalidInstance, quote
from solver.puzzle import AnyPuzzle, Catalog

NO_OPTIONS: Mapping[str, str] = MappingProxyType({})


def parse(line: str, catalog: Catalog) -> AnyPuzzle:
    """The instance that a line names, or InvalidInstance."""
    name, *words = line.split() or [""]
    kind = catalog.get(name.lower())
    if kind is None:
        raise unknown_puzzle(name, catalog)
    if "=" not in line:
        return build(kind, words)
    options: dict[str, str] = {}
    for option, _, value in (word.partition("=") for word in words if "=" in word):
        if options.setdefault(option.lower(), value) != value:
            raise InvalidInstance(f"the option {quote(option)} is given two different values")
    return build(kind, [word for word in words if "=" not in word], options)


def unknown_puzzle(name: str, catalog: Catalog) -> InvalidInstance:
    known = f"the puzzles are {', '.join(catalog)}, and any given as --plugin"
    return InvalidInstance(f"unknown puzzle {quote(name)}; {known}")


def build(
    kind: type[AnyPuzzle], words: Sequence[str], options: Mapping[str, str] = NO_OPTIONS
) -> AnyPuzzle:
    """An instance from its words and options. Whatever the puzzle raises makes it invalid."""
    values = option_values(kind, options)
    try:
        return kind.parse(words, values)
    except InvalidInstance:
        raise
    except (Exception, SystemExit) as error:
        raise as_invalid(kind, error) from error


def as_invalid(kind: type[AnyPuzzle], error: BaseException) -> InvalidInstance:
    """A ValueError is a puzzle's refusal, put in a user's words. Anything else is its fault."""
    if isinstance(error, ValueError):
        cause = re.sub(
            r"^invalid literal for int\(\).*?:", "expected a whole number, got", str(error)
        )
        return InvalidInstance(re.sub(r"^(.*) values to unpack", r"\1 words", cause))
    return InvalidInstance(f"{kind.name} could not read this: {error!r}")


def option_values(kind: type[AnyPuzzle], options: Mapping[str, str]) -> dict[str, str]:
    """A value for every option that the puzzle declares: the one given, or its default."""
    values = _defaults(kind).copy()
    for name in options:
        values[name] = option_value(kind, name, options[name])
    return values


@cache
def _defaults(kind: type[AnyPuzzle]) -> dict[str, str]:
    return {name: option.default for name, option in kind.options.items()}


def option_value(kind: type[AnyPuzzle], name: str, value: str) -> str:
    """The value as the puzzle spells it, or InvalidInstance."""
    if name not in kind.options:
        known = f"its options are {', '.join(kind.options)}" if kind.options else "it takes none"
        raise InvalidInstance(f"{kind.name} has no option {quote(name)}; {known}")
    choices = kind.options[name].choices
    for choice in choices:
        if choice.lower() == value.lower():
            return choice
    if choices:
        raise InvalidInstance(f"{name} must be one of {', '.join(choices)}, got {quote(value)}")
    return value
