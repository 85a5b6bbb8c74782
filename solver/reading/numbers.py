"""A puzzle that is a few whole numbers: in a table, with labels, on a line or down a column."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice, pairwise
from typing import ClassVar

from solver.errors import InvalidInstance, quote
from solver.reading.captions import SPELT, is_prose, label_words
from solver.reading.entries import Draft
from solver.reading.formats import Format
from solver.reading.labels import Vocabulary, split_numbers
from solver.reading.reader import Claim, Reader
from solver.reading.tables import headings_in, table
from solver.reading.text import Line, mostly_numbers, plain, tokens, without_comment


class NumberReader(Reader):
    vocabulary: ClassVar[Vocabulary]
    may_hold_hash = False

    @classmethod
    def tidy(cls, lines: list[str]) -> Sequence[str] | None:
        return lines[0].split(" ") if len(lines) == 1 and lines[0][:1].isdigit() else None

    def formats(self) -> Iterable[Format]:
        if self._headings:
            return [table(self.page.raw_lines(), self.vocabulary)]
        rows = [line.text for line in self._head if self._is_row(line)]
        is_list = sum(map(self._is_whole, rows)) > 1 and not rows[0].isalnum()
        return [map(self.draft, filter(self._is_row, self._lines())) if is_list else self._one()]

    def claim(self) -> Claim:
        """Bare numbers fit any such puzzle, but their labels may tell."""
        if not re.search(r"\d", self.page.text):
            return Claim.NO
        texts = [text for _, text in self._head]
        labels = [field.label for text in texts for field in self.vocabulary.fields(text)]
        labels += self._headings
        if {*label_words(" ".join(labels))} & {*self.vocabulary.telling.split()}:
            return Claim.CERTAINLY
        data = [text for text in texts if not is_prose(text)]
        return Claim.POSSIBLY if labels or sum(map(_is_numbers, data)) * 2 > len(data) else Claim.NO

    def claims_line(self, text: str) -> bool:
        return mostly_numbers(tokens(text)) and not (text[:1].isalpha() or is_prose(text))

    def words(self, text: str) -> list[str]:
        fields = self.vocabulary.fields(text := plain(text))
        return self.vocabulary.words(fields) if fields else split_numbers(text)

    def counts(self, words: Sequence[str]) -> Mapping[str, int]:
        roles, repeated = self.vocabulary.roles, self.vocabulary.repeated
        return {repeated: len(words) - len(roles) + 1} if repeated else {}

    @cached_property
    def _headings(self) -> list[str]:
        return headings_in(islice(self.page.raw_lines(), 100), self.vocabulary)

    @cached_property
    def _head(self) -> list[Line]:
        return list(islice(self._lines(), 50))

    def _lines(self) -> Iterator[Line]:
        for number, raw in self.page.raw_lines():
            raw = re.sub(r"(?<=[A-Za-z]) ?#(?=\d++\s*+[:=,])", " ", raw)  # As in `Jug #1: 5`.
            if (text := without_comment(plain(raw)).strip()).strip("\t ,;|-+:="):
                yield Line(number, text)

    def _is_row(self, line: Line) -> bool:
        """Whether a line holds numbers of an instance, or should."""
        text = line.text
        is_spelt = text.lower() in SPELT or re.fullmatch(r"\d++ ?\w++", text)
        return bool(is_spelt or not is_prose(text) or self.vocabulary.fields(text))

    def _is_whole(self, text: str) -> bool:
        roles = {field.role for field in self.vocabulary.fields(text)}
        return self.claims_line(text) or roles >= set(self.vocabulary.roles)

    def _one(self) -> Iterator[Draft]:
        """On one line, on labelled lines, a number a line, or the first number above the rest."""
        self.page.only_instance()
        lines = list(self._lines())
        if len(rows := list(filter(self._is_row, lines))) < 2:
            yield from map(self.draft, rows)
            return
        fields = [self.vocabulary.fields(text) for _, text in rows]
        for (number, text), labelled in zip(rows, fields, strict=True):
            if not (labelled or re.match(r"\W*+\d", text)):
                raise InvalidInstance(f"{quote(text)} is neither numbers nor a caption", number)
            if any(fields) and not labelled:
                cause = f"{quote(text)} has no label, but other numbers do"
                raise InvalidInstance(f"{cause}; label all of them or none", number)
        if any(fields):
            words = self.vocabulary.words(field for line in fields for field in line)
        else:
            words = _column([line for line in lines if rows[0] <= line <= rows[-1]])
        # A message about all the numbers points at the first that is plainly wrong.
        wrong = (number for number, text in rows if re.search(r"-\d|\d[.a-z]|\b0++\b", text))
        yield Draft(next(wrong, rows[0].number), words, uses=dict(rows))


def _column(rows: Sequence[Line]) -> list[str]:
    """Words among the numbers are taken too, since they may be what is left of one."""
    numbers = [split_numbers(text) for _, text in rows]
    gaps = {lower.number - upper.number for upper, lower in pairwise(rows[1:])}
    if len(numbers[0]) > 1 or (len(rows) > 2 and max(map(len, numbers)) > 1) or len(gaps) > 1:
        cause = "these lines could be one instance or several; write each instance on one line"
        raise InvalidInstance(cause, rows[1].number)
    return [number for row in numbers for number in row]


def _is_numbers(text: str) -> bool:
    words = tokens(text)
    numbers = sum(word.lstrip("+-")[:1].isdigit() for word in words)
    return numbers * 2 > len(words) and not text[0].isalpha()
