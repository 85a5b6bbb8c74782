"""What a puzzle's reader must say, and what all readers share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from textwrap import wrap
from typing import ClassVar

from solver.errors import InvalidInstance
from solver.limits import MAX_INSTANCE_BYTES
from solver.oneline import option_value
from solver.puzzle import AnyPuzzle
from solver.reading import notes
from solver.reading.comments import either_reading, without_remark
from solver.reading.entries import TOO_LONG, Draft
from solver.reading.options import split_options
from solver.reading.page import Page
from solver.reading.text import Line, byte_count, plain, without_comment

_PARAGRAPH = 500
"""How much of a note is judged at once, since a pattern's time may grow with the square of it."""


class Claim(IntEnum):
    """Whether a file is this puzzle's. The surest reader gets it, and only a hint breaks a tie."""

    NO = 0
    POSSIBLY = 1
    CERTAINLY = 2


class Reader(ABC):
    """Reads one page for one puzzle."""

    mentions: ClassVar[str | None] = None
    """A pattern for a caption that speaks of the instance, and so cannot be passed over."""
    may_hold_hash: ClassVar[bool] = True
    """Whether `#` may be one of the puzzle's own marks. If not, it always starts a comment."""

    def __init__(self, kind: type[AnyPuzzle], page: Page) -> None:
        self.kind, self.page = kind, page

    @abstractmethod
    def claim(self) -> Claim:
        """Asked of a page in which no line names a puzzle."""

    @abstractmethod
    def read(self) -> Iterable[Draft]:
        """The page's instances. InvalidInstance refuses whatever is left of it."""

    def words(self, text: str) -> list[str]:
        """The words for `parse` in one line, which has lost its puzzle's name and its options."""
        return text.split()

    def claims_line(self, text: str) -> bool:
        """Whether a line that names no puzzle is a whole instance of this one, by its looks."""
        return False

    def counts(self, words: Sequence[str]) -> Mapping[str, int]:
        """What a caption may count, if it agrees: `{"piece": 4}` allows `4 pieces`."""
        return {}

    @staticmethod
    def tidy(lines: list[str]) -> Sequence[str] | None:
        """The words of a small file that is just as a program would write it. Only for speed."""
        return None

    def check_notes(self, lines: Iterable[Line], words: Sequence[str] = ()) -> None:
        """Raise InvalidInstance unless each line is a title or a caption for these words."""
        counts = {thing: count if words else None for thing, count in self.counts(words).items()}
        for number, text in lines:
            text = " ".join(plain(text).split()).strip(' ,;"')
            for part in wrap(text, _PARAGRAPH):
                if cause := notes.objection(part, self.kind, counts, self.mentions):
                    raise InvalidInstance(f"{cause}; {notes.COMMENT_ADVICE}", number)

    def draft(self, line: Line) -> Draft:
        """The instance on one line, which has lost its puzzle's name but not its comment."""
        return self.draft_of(line.number, [line.text])

    def draft_of(self, number: int, texts: Sequence[str]) -> Draft:
        """The instance whose words are spread over these lines."""
        cut = self._draft(number, " ".join(map(without_comment, texts)))
        if not (self.may_hold_hash and any("#" in text for text in texts)):
            return cut
        texts = [without_remark(text) for text in texts]
        whole = self._draft(number, " ".join(texts))
        return either_reading(texts, whole, cut, lambda draft: self.page.form(self.kind, draft))

    def _draft(self, number: int, text: str) -> Draft:
        try:
            if byte_count(text := text.strip()) > MAX_INSTANCE_BYTES:
                raise InvalidInstance(TOO_LONG)
            text, options = split_options(text, self.kind.options)
            words = self.words(text)
            for before, word in zip(["", *words], words, strict=False) if "=" in text else ():
                name, equals, value = word.partition("=")
                if equals:
                    option_value(self.kind, (name or before).lower(), value)
        except InvalidInstance as error:
            return Draft(number, error)
        return Draft(number, words, options)
