"""A puzzle's generator, set up from what the user typed."""

from collections.abc import Mapping
from typing import Any

from solver.errors import InvalidInstance, quote
from solver.generation.generator import Generator, RandomGenerator, Setting, Wanted
from solver.oneline import option_values
from solver.parts import part
from solver.puzzle import AnyPuzzle

_SWITCH = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


def generator_class(kind: type[AnyPuzzle]) -> type[Generator[Any]]:
    return part(kind, "generator") or RandomGenerator


def generator_for(
    kind: type[AnyPuzzle], wanted: Wanted, typed: Mapping[str, str]
) -> Generator[Any]:
    """`typed` has the puzzle's options and the generator's settings. Raises InvalidInstance."""
    generator = generator_class(kind)
    settings = generator.settings()
    typed = {n if n in kind.options else n.replace("-", "_"): text for n, text in typed.items()}
    if unknown := [name for name in typed if name not in {*settings, *kind.options}]:
        known = ", ".join(dict.fromkeys([*kind.options, *settings])) or "none"
        cause = f"{kind.name} has no option {quote(_dashed(unknown[0]))}; it takes {_dashed(known)}"
        raise InvalidInstance(cause)
    options = option_values(kind, {name: typed[name] for name in typed if name in kind.options})
    chosen = {name: _value(name, settings[name], typed[name]) for name in typed.keys() - options}
    if generator is RandomGenerator:
        return RandomGenerator(wanted, kind, options)
    return generator(wanted, **options, **chosen)


def _dashed(name: str) -> str:
    return name.replace("_", "-")


def _value(name: str, setting: Setting, text: str) -> Any:
    try:
        if setting.read is bool and text.lower() not in _SWITCH:
            raise ValueError(f"expected yes or no, got {quote(text)}")
        return _SWITCH[text.lower()] if setting.read is bool else setting.read(text)
    except ValueError as error:
        raise InvalidInstance(f"{_dashed(name)}: {error}") from error
