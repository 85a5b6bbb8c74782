"""What a puzzle says about its files, and the parts that any reader may use."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import IntEnum
from functools import cached_property
from itertools import chain, islice
from typing import ClassVar

from solver.cell_puzzle import CellPuzzle
from solver.errors import InvalidInstance, quote
from solver.limits import MAX_INSTANCE_BYTES
from solver.oneline import option_value
from solver.puzzle import AnyPuzzle
from solver.reading.captions import COMMENT_ADVICE, is_prose, may_be_headings, objection
from solver.reading.entries import TOO_LONG, Draft
from solver.reading.formats import Format, Reading, TwoReadings, choose_reading
from solver.reading.options import split_options
from solver.reading.page import Page
from solver.reading.text import Line, byte_count, has_word, plain, tokens, without_comment
from solver.search.paths import nearest_states

_MOVES_SAMPLED = 100


class Claim(IntEnum):
    """Whether a file is this puzzle's. The surest reader gets it, and only a hint breaks a tie."""

    NO = 0
    POSSIBLY = 1
    CERTAINLY = 2


class Reader:
    """Reads one page for one puzzle. Define `formats`, or else `read`."""

    own_words: ClassVar[str] = ""
    """The words that no caption may have, besides the puzzle's options and moves."""
    title: ClassVar[str] = ""
    """A pattern for what the puzzle is called, which a caption may have all the same."""
    may_hold_hash: ClassVar[bool] = True
    """Whether `#` may be one of the puzzle's own marks. If not, it always starts a comment."""

    def __init__(self, kind: type[AnyPuzzle], page: Page) -> None:
        self.kind, self.page = kind, page
        self._move_words: set[str] | None = None

    def formats(self) -> Iterable[Format]:
        """The ways to read the page."""
        return [self.each_line()]

    def claim(self) -> Claim:
        """Asked of a page in which no line names a puzzle. By default, the hint says."""
        if self.page.hint.kind is not self.kind:
            return Claim.NO
        is_sure = not self.page.hint.from_folder or self.finds_any()
        return Claim.CERTAINLY if is_sure else Claim.POSSIBLY

    def read(self) -> Iterable[Draft]:
        """The page's instances. InvalidInstance refuses whatever is left of it."""
        return chain(self._reading.first, self._reading.rest)

    def words(self, text: str) -> list[str]:
        """The words for `parse` in one line, which has lost its puzzle's name and its options."""
        return text.split()

    def claims_line(self, text: str) -> bool:
        """Whether a line that names no puzzle is a whole instance of this one."""
        return self.page.hint.kind is self.kind and self.is_valid(self.draft(Line(0, text)))

    def counts(self, words: Sequence[str]) -> Mapping[str, int]:
        """What a caption may count, if it agrees: `{"piece": 4}` allows `4 pieces`."""
        return {}

    @classmethod
    def tidy(cls, lines: list[str]) -> Sequence[str] | None:
        """The words of a small file that is just as a program would write it. Only for speed."""
        return None

    # Parts.

    def finds_any(self) -> bool:
        """Whether the page holds an instance."""
        if type(self).read is not Reader.read:
            return any(map(self.is_valid, islice(self.read(), 20)))
        first, forms, _ = self._reading
        return any(forms) or any(isinstance(draft.words, TwoReadings) for draft in first)

    def is_valid(self, draft: Draft) -> bool:
        return self.page.form(self.kind, draft) is not None

    def each_line(self) -> Iterator[Draft]:
        """The format with an instance on each line."""
        for line in self.page.lines():
            is_data = not is_prose(plain(line.text)) or self.claims_line(line.text)
            if is_data and line.text.strip(",; "):
                yield self.draft(line)

    def check_notes(self, lines: Iterable[Line], draft: Draft | None = None) -> None:
        """Raise InvalidInstance unless each line is a caption."""
        for line in lines:
            if fault := self.caption_fault(line, draft or Draft(0, [])):
                raise fault

    def caption_fault(self, line: Line, draft: Draft) -> InvalidInstance | None:
        """Why a line is no caption for this instance, if it is none."""
        words = draft.words if isinstance(draft.words, Sequence) and self.is_valid(draft) else ()
        if words and self._move_words is None:
            self._move_words = _move_words(self.page.build(self.kind, draft))
        own = [*self.own_words.split(), *map(re.escape, self.kind.options)]
        own += sorted(self._move_words or ())
        fault = objection(line.text, self.title, own, self.counts(words) if words else {})
        is_above = line.number < draft.line and len(tokens(line.text)) == len(words) > 1
        if is_above and "".join(words).isdecimal() and may_be_headings(line.text):
            fault = f"{quote(line.text)} may name the numbers below it, in another order"
        return InvalidInstance(f"{fault}; {COMMENT_ADVICE}", line.number) if fault else None

    def draft(self, *lines: Line) -> Draft:
        """The instance whose words are on these lines, which may still have their comments."""
        cut = self._draft(lines, without_comment)
        if not (self.may_hold_hash and any("#" in text for _, text in lines)):
            return cut
        whole, texts = self._draft(lines, without_remark), [without_remark(t) for _, t in lines]
        tails = [text[text.index("#") :] for text in texts if "#" in text]
        with_marks, without = self.page.form(self.kind, whole), self.page.form(self.kind, cut)
        if not with_marks:
            return cut if without and all(map(may_be_remark, tails)) else whole
        words = " ".join(texts).split()
        is_as_printed = with_marks.split()[1 : len(words) + 1] == words
        if without in (None, with_marks) or (is_as_printed and not any(map(has_word, tails))):
            return whole
        cause = f"with # as a comment this is {quote(without)}, and otherwise {quote(with_marks)}"
        return whole._replace(words=TwoReadings(f"{cause}; write it as one of those"))

    def _draft(self, lines: Sequence[Line], uncommented: Callable[[str], str]) -> Draft:
        first, *others = [number for number, _ in lines]
        text = " ".join([uncommented(text) for _, text in lines]).strip()
        try:
            if byte_count(text) > MAX_INSTANCE_BYTES:
                raise InvalidInstance(TOO_LONG)
            text, options = split_options(text, self.kind.options)
            words = self.words(text)
            for before, word in zip(["", *words], words, strict=False) if "=" in text else ():
                name, equals, value = word.partition("=")
                if equals:
                    option_value(self.kind, (name or before).lower(), value)
        except InvalidInstance as error:
            return Draft(first, error, uses=others)
        return Draft(first, words, options, others)

    @cached_property
    def _reading(self) -> Reading:
        return choose_reading(self)


def may_be_remark(tail: str) -> bool:
    """Anything but words, numbers or a ruled line may be a damaged part of the instance."""
    return has_word(tail) or not tail.strip("#-=*~ 0123456789")


def without_remark(text: str) -> str:
    """Without a comment that is plainly one: `#` standing alone, and then words.

    >>> without_remark("S.#G # a wall"), without_remark("S . # G")
    ('S.#G ', 'S . # G')
    """
    for mark in re.finditer(r"(?<!\S)#++\s([^#]*+)", text):
        if has_word(mark[1]):
            return text[: mark.start()]
    return text


def _move_words(puzzle: AnyPuzzle) -> set[str]:
    """The words in the first few moves, such as `pour`."""
    with suppress(Exception):  # A fault in the rules is for the search to report.
        moves = " ".join(islice(_moves(puzzle), _MOVES_SAMPLED)).lower()
        return set(filter(has_word, re.findall(r"[^\W\d_]{3,}", moves))) - {puzzle.name}
    return set()


def _moves(puzzle: AnyPuzzle) -> Iterator[str]:
    if isinstance(puzzle, CellPuzzle):
        return (rule.move for rule in puzzle.rules())
    return (move for state in nearest_states(puzzle) for move, _ in puzzle.moves(state))
