"""The reader of a puzzle that has none of its own: the one-line form, without the name."""

from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, filterfalse, islice, pairwise

from solver.limits import MAX_INSTANCE_BYTES
from solver.reading.captions import is_prose
from solver.reading.entries import Draft
from solver.reading.formats import Format, TwoReadings
from solver.reading.reader import Reader, may_be_remark, without_remark
from solver.reading.text import Line, plain, tokens, without_comment


class WordReader(Reader):
    """All the page's words are one instance, or each line is one, perhaps under its count."""

    def formats(self) -> Iterable[Format]:
        if not (lines := list(islice(self._lines(), MAX_INSTANCE_BYTES))):
            return []
        whole = self.draft(*lines)
        if len(lines) == 1 or isinstance(whole.words, TwoReadings):
            return [[whole]]
        rest = self.draft(*lines[1:])
        is_counted = lines[0].text == str(len(tokens(" ".join(text for _, text in lines[1:]))))
        below_count = [rest._replace(uses=dict(lines))] if is_counted and lines[2:] else []
        if self.is_valid(whole):
            return [[whole], self._counted(lines), below_count]
        # Where instances are words, a faulty one must not pass for a title.
        is_wordy = any(is_prose(line.text) and self.claims_line(line.text) for line in lines[:9])

        def is_title(line: Line) -> bool:
            text = plain(without_comment(line.text))
            return is_prose(text) and not (self.claims_line(text) or (is_wordy and text.islower()))

        untitled = self.draft(*list(dropwhile(is_title, lines)) or lines)
        rows = (line for line in self._lines() if not _is_comment(line.text))
        return [self._counted(filterfalse(is_title, rows)), [untitled], below_count]

    def _counted(self, lines: Iterable[Line]) -> Iterator[Draft]:
        counts: list[int] = []
        for line, below in pairwise(chain(lines, [Line(0, "")])):
            words = len(tokens(without_comment(below.text)))
            if words > 1 and without_comment(line.text).strip() == str(words):
                counts = [line.number]
            else:
                yield self.draft(line)._replace(uses=counts)
                counts = []

    def _lines(self) -> Iterator[Line]:
        for number, raw in self.page.raw_lines():
            if text := without_remark(raw).strip():
                yield Line(number, text)


def _is_comment(text: str) -> bool:
    """A line such as `#..#` is likelier a row."""
    return text.startswith("# ") or (text.startswith("#") and may_be_remark(text))
