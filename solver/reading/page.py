"""A file as a reader sees it."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from solver.errors import InvalidInstance
from solver.limits import MAX_INSTANCE_BYTES
from solver.puzzle import AnyPuzzle
from solver.reading.entries import TOO_LONG, Context, Draft, TooSlow, build_checked
from solver.reading.hints import Hint, find_hint
from solver.reading.options import FileOptions
from solver.reading.text import Line, byte_count, numbered_lines, without_comment

_WRAPPING = re.compile(r"(?i)\s*+(?:```\w*+|sep=[,;|\t])\s*+")
_ENOUGH_LINES = 100


def is_wrapping(text: str) -> bool:
    """Whether this is a Markdown code fence, or the line that tells Excel the separator."""
    return bool(_WRAPPING.fullmatch(text))


class Page:
    def __init__(self, text: str, path: str, context: Context) -> None:
        self.text = text
        """All of it, with `\\n` for every line end."""
        self.context = context
        self.options = FileOptions(text, context.catalog, context.options)
        self._path = path
        self._built: dict[object, AnyPuzzle] = {}

    def raw_lines(self) -> Iterator[Line]:
        """The lines as they stand, blank ones included, apart from those that set options."""
        for line in numbered_lines(self.text):
            if line.number not in self.options.lines and not is_wrapping(line.text):
                yield line

    def lines(self) -> Iterator[Line]:
        """The lines that hold text, without their comments and the spaces round them."""
        return iter(self.head) if len(self.head) < _ENOUGH_LINES else self._lines()

    @cached_property
    def head(self) -> list[Line]:
        """Enough of `lines` to show what kind of file this is."""
        return list(islice(self._lines(), _ENOUGH_LINES))

    @cached_property
    def hint(self) -> Hint:
        """The puzzle that the first line names and no more, or else that the path suggests."""
        first = self.head[0].text.lower().rstrip(":") if self.head[1:] else ""
        chosen = first if first in self.context.catalog else self.context.puzzle
        return find_hint(self._path, self.context.catalog, chosen)

    def only_instance(self) -> list[Line]:
        """All of `lines`, or InvalidInstance if they are too long to be one instance."""
        lines, size = [], -1
        for line in self.lines():
            if (size := size + byte_count(line.text) + 1) > MAX_INSTANCE_BYTES:
                raise InvalidInstance(TOO_LONG, line.number)
            lines.append(line)
        return lines

    def build(self, kind: type[AnyPuzzle], draft: Draft) -> AnyPuzzle:
        """The instance, under its own options and the file's, or InvalidInstance."""
        if isinstance(draft.words, InvalidInstance):
            raise draft.words
        # Choosing a format builds the first instances, which need not be built again.
        key = kind, tuple(draft.words), tuple(draft.options.items())
        if key not in self._built:
            if len(self._built) > _ENOUGH_LINES:
                self._built.clear()
            options = self.options.for_puzzle(kind, draft.options)
            self._built[key] = build_checked(kind, draft.words, options, self.context)
        return self._built[key]

    def form(self, kind: type[AnyPuzzle], draft: Draft) -> str | None:
        """The one-line form, if the draft is an instance."""
        try:
            return str(self.build(kind, draft)) if draft.words else None
        except TooSlow:
            raise
        except InvalidInstance:
            return None

    def _lines(self) -> Iterator[Line]:
        for number, text in self.raw_lines():
            if text := without_comment(text).strip():
                yield Line(number, text)
