"""An instance on one line, whether or not the line names its puzzle."""

import re
from collections.abc import Mapping
from functools import cached_property

from solver.errors import InvalidInstance, quote
from solver.limits import MAX_INSTANCE_BYTES
from solver.oneline import option_value, unknown_puzzle
from solver.puzzle import AnyPuzzle
from solver.puzzles import BUILT_IN, Chess, Clock, Fruitcake, Water
from solver.reading import notation, numbers, towers
from solver.reading.entries import TOO_LONG, Context, Entry, build_checked, is_built_in
from solver.reading.hints import Hint, find_hint
from solver.reading.labels import Header
from solver.reading.naming import Named, find_name
from solver.reading.options import FileOptions, split_options
from solver.reading.page import might_be_towers, mostly_numbers, stray, tokens
from solver.reading.text import Line, byte_count, plain


class LineReader:
    """Reads the lines of one file, under its options and the hints in its path."""

    def __init__(self, path: str, context: Context) -> None:
        self.catalog = context.catalog
        self.options = FileOptions(context.catalog, context.options)
        self.table: type[AnyPuzzle] | None = None
        """The puzzle of a file that is rows of bare numbers."""
        self.header: Header | None = None
        self._path, self._chosen = path, context.puzzle

    @cached_property
    def hint(self) -> Hint:
        return find_hint(self._path, self.catalog, self._chosen)

    @property
    def plugin(self) -> type[AnyPuzzle] | None:
        """The hinted puzzle, if it is a user's own."""
        kind = self.hint.kind if len(self.catalog) > len(BUILT_IN) else None
        return None if kind is None or is_built_in(kind) else kind

    @property
    def goal_word(self) -> str:
        return plain(self.options.value(Fruitcake, "word")).lower()

    def entry(self, number: int, text: str) -> Entry:
        kind = None
        try:
            if byte_count(text) > MAX_INSTANCE_BYTES:
                named = find_name(text[:200].strip(), self.catalog)
                kind = named.kind if named else None
                raise InvalidInstance(TOO_LONG)
            text = text.strip()
            named = find_name(text, self.catalog)
            kind, arguments = named or Named(self._unnamed_kind(Line(number, text)), text)
            words, own = _words(kind, arguments, None if named else self.header)
            puzzle = build_checked(kind, words, self.options.for_puzzle(kind, own))
        except InvalidInstance as error:
            return failure(number, error, kind, number)
        return Entry(number, puzzle, None, kind.name)

    def evident_kind(self, text: str) -> type[AnyPuzzle] | None:
        """The puzzle of a line that is a whole instance by its looks: FEN, or three towers."""
        try:
            text, own = split_options(text, self.options.names)
        except InvalidInstance:
            return None
        if notation.is_fen(text):
            return Chess
        words = re.findall(r"""[^\s,;|/\[\]"']+""", text)
        word = own.get("word", self.goal_word).lower()
        as_lists = text.count("[") >= 3 and len(re.findall(r"\[[^\[\]]*+\]", text)) == 3
        return Fruitcake if as_lists or might_be_towers(words, word) else None

    def numbers_kind(self) -> type[AnyPuzzle]:
        """Clock or Water, which bare numbers fit alike."""
        if self.hint.kind in (Clock, Water):
            return self.hint.kind
        names = " and ".join(kind.name for kind in self.hint.kinds)
        raise InvalidInstance(
            "bare numbers could be clock or water"
            + (f", and the path or --puzzle says {names}" if names else "")
            + "; write the puzzle's name before them, or pass --puzzle clock or --puzzle water"
        )

    def _unnamed_kind(self, line: Line) -> type[AnyPuzzle]:
        text = plain(line.text)
        first = (tokens(text) or [text])[0]
        if re.fullmatch(r"[A-Za-z][\w-]*+\s*+[:=]\s*+\S*+", text) and not notation.is_fen(text):
            split_options(text, self.options.names)
            raise stray(line, "an instance")
        if self.table and (self.header or not first[:1].isalpha()):
            return self.table
        if kind := self.plugin or self.evident_kind(text):
            return kind
        if notation.is_piece_list(text):
            return Chess
        if first[:1].isalpha():
            raise unknown_puzzle(first, self.catalog)
        if mostly_numbers(tokens(text)):
            return self.numbers_kind()
        raise InvalidInstance(
            f"{quote(text)} is not an instance; in a list, each line starts with a puzzle's name, "
            "and notes start with #"
        )


def failure(line: int, error: InvalidInstance, kind: type[AnyPuzzle] | None, near: int) -> Entry:
    """An invalid entry, whose error is placed `near` unless it knows its own line.

    The error is a new one: a million tracebacks would keep a million frames alive.
    """
    located = InvalidInstance(error.cause, error.line or near or None)
    return Entry(line, None, located, kind.name if kind else None)


def _words(
    kind: type[AnyPuzzle], arguments: str, header: Header | None
) -> tuple[list[str], Mapping[str, str]]:
    """The words of the one-line form, and the options that follow them."""
    text, own = split_options(plain(arguments) if is_built_in(kind) else arguments, kind.options)
    if kind in (Clock, Water):
        words = numbers.read_line(kind, text, header)
    elif kind is Fruitcake:
        words = towers.read_line(text)
    elif kind is Chess:
        words = notation.read_line(text)
    else:
        words = text.split()
    for before, word in zip(["", *words], words, strict=False):
        name, equals, value = word.partition("=")
        if equals:
            option_value(kind, (name or before).lower(), value)
    return words, own
