"""Checking what a caller passes. Each function takes the keyword's name, for its error."""

import os
from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum
from numbers import Integral
from pathlib import Path
from typing import Any, TypeVar

from models.filters import LARGEST_NUMBER
from pipeline.errors import BadValue
from pipeline.inputs.option_values import usual_db

AnyPath = str | os.PathLike[str]
Settings = Mapping[str, object] | Iterable[str] | None

_Value = TypeVar("_Value")
_Choice = TypeVar("_Choice", bound=StrEnum)


def text(name: str, value: object) -> str:
    return str(_of_type(name, value, str, "text"))


def flag(name: str, value: object) -> bool:
    if value not in (True, False):
        raise TypeError(f"{name} must be True or False, got {value!r}")
    return bool(value)


def whole(name: str, value: object, least: int = 0, most: int = LARGEST_NUMBER) -> int:
    number = int(_of_type(name, value, Integral, "a whole number"))
    if not least <= number <= most:
        raise BadValue(f"{name} must be from {least:,} to {most:,}, got {number}")
    return number


def choice(name: str, value: object, kind: type[_Choice]) -> _Choice:
    if (word := text(name, value).lower()) not in list(kind):
        raise BadValue(f"{name} must be one of {', '.join(kind)}, got {value!r}")
    return kind(word)


def parsed(name: str, value: object, parse: Callable[[str], _Value]) -> _Value:
    """A number, or the text that the command would take."""
    try:
        return parse(str(value))
    except BadValue as error:
        raise BadValue(f"{name}: {error}") from None


def existing(name: str, value: object) -> Path:
    """No shell has been here to expand a `~`."""
    path = os.path.expanduser(_path(name, value))
    os.lstat(path)
    return Path(path)


def store(value: object) -> str:
    return usual_db() if value is None else _path("db", value)


def settings(value: Settings) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{name}={setting}" for name, setting in value.items()]
    return several(text, "set", value)


def optional(check: Callable[..., _Value], name: str, value: object, *more: Any) -> _Value | None:
    return None if value is None else check(name, value, *more)


def several(check: Callable[..., _Value], name: str, value: object, *more: Any) -> list[_Value]:
    """For an option that a command takes more than once. One value needs no list round it."""
    if value is None:
        return []
    values = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return [check(name, each, *more) for each in values]


def _path(name: str, value: object) -> str:
    return os.fsdecode(_of_type(name, value, str | os.PathLike, "a str or a Path"))


def _of_type(name: str, value: object, kind: Any, in_words: str) -> Any:
    if isinstance(value, bool) or not isinstance(value, kind):
        raise TypeError(f"{name} must be {in_words}, not {type(value).__name__}")
    return value
