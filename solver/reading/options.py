"""Options. One on an instance's own line beats one on a line of its own, which beats `--set`."""

import re
from collections.abc import Container, Mapping

from solver.errors import InvalidInstance, quote
from solver.oneline import NO_OPTIONS, option_value
from solver.puzzle import AnyPuzzle, Catalog
from solver.reading.text import Line, numbered_lines, plain, without_comment

_SETTING = r"""(?<![^\s,;"])([A-Za-z][\w-]*+)\s*+[:=]\s*+((?:[^\s,;]|[,;](?![\w-]++[:=]))++)"""


def split_options(text: str, names: Container[str]) -> tuple[str, Mapping[str, str]]:
    """The text without the options of these names, and their values.

    >>> split_options("krf uict ae Tower: B", {"tower"})
    ('krf uict ae', {'tower': 'B'})
    """
    if "=" not in text and ":" not in text:
        return text, NO_OPTIONS
    options: dict[str, str] = {}

    def take(setting: re.Match[str]) -> str:
        name, value = setting[1].lower(), setting[2].rstrip(",;").strip("\"'")
        if name not in names:
            return setting[0]
        if options.setdefault(name, value).lower() != value.lower():
            raise InvalidInstance(f"the option {quote(name)} is given two different values")
        return ""

    return re.sub(_SETTING, take, text).strip(), options


class FileOptions:
    """The options on lines of their own. Each holds for the whole file, for the puzzles with it."""

    def __init__(self, text: str, catalog: Catalog, defaults: Mapping[str, str]) -> None:
        self.names = {name for kind in catalog.values() for name in kind.options}
        self.lines: dict[int, Mapping[str, str]] = {}
        """By line number, what each of those lines sets."""
        self._catalog, self._defaults = catalog, defaults
        self._values: dict[str, Line] = {}
        self._clashes: dict[str, int] = {}
        for number, line in numbered_lines(text) if "=" in text or ":" in text else ():
            if options := self._on_line(without_comment(line)):
                self._take(number, options)

    def _on_line(self, text: str) -> Mapping[str, str]:
        """The options that a line sets, if it does nothing else."""
        first = text.replace(":", "=").partition("=")[0].strip('\t ,;"')
        if first.lower() not in self.names:
            return NO_OPTIONS
        try:
            rest, options = split_options(plain(text), self.names)
        except InvalidInstance:
            return NO_OPTIONS  # Whoever reads it as an instance will report it.
        return NO_OPTIONS if rest.strip('\t ,;"') else options

    def _take(self, number: int, options: Mapping[str, str]) -> None:
        self.lines[number] = options
        for name, value in options.items():
            if self._values.setdefault(name, Line(number, value)).text.lower() != value.lower():
                self._clashes.setdefault(name, number)

    def value(self, kind: type[AnyPuzzle], name: str) -> str:
        """The value that holds in this file, unchecked."""
        if name in self._values:
            return self._values[name].text
        return self._defaults.get(name, kind.options[name].default)

    def for_puzzle(
        self, kind: type[AnyPuzzle], own: Mapping[str, str] = NO_OPTIONS
    ) -> Mapping[str, str]:
        """Everything set for an instance. A faulty option line spoils those that rely on it."""
        if not (self._values or self._defaults):
            return own
        options = dict(own)
        for name in kind.options.keys() - own.keys():
            if name in self._values:
                options[name] = self._checked(kind, name)
            elif name in self._defaults:
                options[name] = self._defaults[name]
        return options

    def check(self, options: Mapping[str, str]) -> None:
        """Refuse an option line's value if no puzzle takes it."""
        for name, value in options.items():
            first, *others = (kind for kind in self._catalog.values() if name in kind.options)
            if not others:
                option_value(first, name, value)

    def _checked(self, kind: type[AnyPuzzle], name: str) -> str:
        number, value = self._values[name]
        if name in self._clashes:
            raise InvalidInstance(
                f"{name} is already {quote(value)} for the whole file, from line {number}; "
                "keep one, or write the option after each instance",
                self._clashes[name],
            )
        try:
            return option_value(kind, name, value)
        except InvalidInstance as error:
            raise InvalidInstance(error.cause, number) from error
