"""A puzzle that is a few whole numbers: `4, 5, 3`, a number a line, with labels, or in a table."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby, islice, pairwise, takewhile
from typing import ClassVar

from solver.errors import InvalidInstance, quote
from solver.reading.entries import Draft
from solver.reading.labels import NOTE, Vocabulary, split_numbers
from solver.reading.notes import SPELT, is_printed_step, is_prose, label_words, mostly_numbers
from solver.reading.reader import Claim, Reader
from solver.reading.sheets import Header, Totals, cells, find_header
from solver.reading.text import Line, plain, tokens, without_comment

_FIRST_LINES = 50


class NumberReader(Reader):
    vocabulary: ClassVar[Vocabulary]
    may_hold_hash = False

    @staticmethod
    def tidy(lines: list[str]) -> Sequence[str] | None:
        return lines[0].split(" ") if len(lines) == 1 and lines[0][:1].isdigit() else None

    def claim(self) -> Claim:
        """Bare numbers fit any such puzzle, but labels or its name above them may tell."""
        texts = [without_comment(text).strip() for _, text in self._first]
        labels = [field.label for text in texts for field in self.vocabulary.fields(text)]
        labels += self._header.labels if self._header else ()
        said = {word for label in labels for word in label_words(label)}
        if not said.isdisjoint(self.vocabulary.telling.split()):
            return Claim.CERTAINLY
        data = [text for text in texts if text.strip(",;|-+: ") and not is_prose(text)]
        is_misnamed = len(data) == 1 and re.match(r"[A-Za-z][a-z-]{2,}+ \d", data[0])
        if not labels and (is_misnamed or sum(map(_is_numbers, data)) * 2 <= len(data)):
            return Claim.NO
        is_named = next(filter(None, texts), "").lower().rstrip(":") == self.kind.name
        return Claim.CERTAINLY if is_named else Claim.POSSIBLY

    def claims_line(self, text: str) -> bool:
        return mostly_numbers(tokens(text)) and not (text[:1].isalpha() or is_prose(text))

    def words(self, text: str) -> list[str]:
        text = plain(text)
        fields = self.vocabulary.fields(text)
        return self.vocabulary.words(fields) if fields else split_numbers(text)

    def read(self) -> Iterable[Draft]:
        rows = [line for line in self._first if self._is_row(line)]
        if self._is_table(rows):
            return self._each_row()
        self.page.only_instance()
        lines = list(self._lines())
        if not (rows := [line for line in lines if self._is_row(line)]):
            self.check_notes(self._notes(lines))
            raise InvalidInstance("there are no numbers here")
        self._check_between(rows, self._notes(lines))
        draft = self._row(rows[0]) if len(rows) == 1 else self._spread(rows)
        if not isinstance(draft.words, InvalidInstance):
            self.check_notes(self._notes(lines), draft.words)
        return [draft]

    def check_notes(self, lines: Iterable[Line], words: Sequence[str] = ()) -> None:
        """A pasted run may repeat the instance with labels, and add its own figures."""
        lines = list(lines)
        if any(is_printed_step(text) or text.lower() == "no solution" for _, text in lines):
            lines = [
                line
                for line in lines
                if not re.fullmatch(r"\w++ \w++: \d++", line.text)
                or self.vocabulary.fields(line.text)
            ]
        super().check_notes([line for line in lines if not self._repeats(line, words)], words)

    def counts(self, words: Sequence[str]) -> Mapping[str, int]:
        roles, repeated = self.vocabulary.roles, self.vocabulary.repeated
        return {repeated: len(words) - len(roles) + 1} if repeated else {}

    @cached_property
    def _first(self) -> list[Line]:
        return list(islice(self._lines(), _FIRST_LINES))

    @cached_property
    def _header(self) -> Header | None:
        return find_header(self._first, self.vocabulary) or self._commented_header()

    def _commented_header(self) -> Header | None:
        """`#id,amount,jug` is a row of headings if it names each column just below it."""
        above = takewhile(lambda line: line.number < self._first[0].number, self.page.raw_lines())
        for number, text in list(above)[-1:] if self._first else ():
            header = find_header([Line(number, re.sub("^#(?! of )", "", text))], self.vocabulary)
            if header and header.separator and None not in header.roles:
                is_fit = len(cells(self._first[0].text, header.separator)) == len(header.roles)
                return header if is_fit and header.is_row(self._first[0].text) else None
        return None

    def _lines(self) -> Iterator[Line]:
        """With their comments, since only the header tells which `#` starts one."""
        for number, raw in self.page.raw_lines():
            text = plain(raw).strip(" ")
            if "#" in text:
                text = re.sub(r"(?<=[A-Za-z]) ?#(?=\d++\s*+(?:[:=,;|\t]|$))", " ", text)
            if without_comment(text).strip("\t ,;|-+:=") or re.match(r"\s*+#[\d,;|\t]", text):
                yield Line(number, text)

    def _is_row(self, line: Line) -> bool:
        """Whether a line holds the instance's numbers, or should."""
        if header := self._header:
            if line.number <= header.line:
                return False
            if header.is_row(line.text):
                return True
        text = without_comment(line.text).strip()
        is_spelt = text.lower() in SPELT or re.fullmatch(r"\d++ ?\w++", text)
        return bool(text and (is_spelt or not is_prose(text) or self.vocabulary.fields(text)))

    def _notes(self, lines: Iterable[Line]) -> list[Line]:
        heading = self._header and self._header.line
        notes = (line for line in lines if line.number != heading and not self._is_row(line))
        return [Line(number, without_comment(text)) for number, text in notes]

    def _is_table(self, rows: Sequence[Line]) -> bool:
        """Whether every row is an instance of its own."""
        if self._header:
            return len(rows) > 1
        texts = [without_comment(text).strip() for _, text in rows]
        whole = sum(self.claims_line(text) or self._is_labelled_instance(text) for text in texts)
        return whole > 1 and not texts[0].isalnum()

    def _is_labelled_instance(self, text: str) -> bool:
        return {field.role for field in self.vocabulary.fields(text)} >= set(self.vocabulary.roles)

    def _each_row(self) -> Iterator[Draft]:
        # What stands above the rows speaks of them all.
        first = next(filter(self._is_row, self._first))
        self.check_notes(self._notes(line for line in self._first if line < first))
        totals = Totals()
        for line in self._lines():
            if self._is_row(line):
                names = self._header.names(line.text) if self._header else ()
                yield totals.checked(self._row(line), names)
            elif line > first and (header := find_header([line], self.vocabulary)):
                self._header, totals = header, Totals()  # Another table starts here.
            elif line > first:
                try:
                    self.check_notes(self._notes([line]))
                except InvalidInstance as error:
                    yield Draft(line.number, error)

    def _row(self, line: Line) -> Draft:
        if not self._header:
            return self.draft(line)
        try:
            return Draft(line.number, self.vocabulary.words(self._header.fields(line.text)))
        except InvalidInstance as error:
            return Draft(line.number, error)

    def _check_between(self, rows: Sequence[Line], notes: Sequence[Line]) -> None:
        """Among bare numbers, words may be what is left of one."""
        for number, text in notes:
            if text.strip() and rows[0].number < number < rows[-1].number and ":" not in text:
                raise InvalidInstance(
                    f"{quote(text)} stands among the numbers; take it out", number
                )

    def _spread(self, rows: Sequence[Line]) -> Draft:
        """Labelled lines, or a number a line, or the first number above the rest."""
        lines = [Line(number, without_comment(text).strip()) for number, text in rows]
        fields = [self.vocabulary.fields(text) for _, text in lines]
        for (number, text), labelled in zip(lines, fields, strict=True):
            if not (labelled or re.match(r"\W*+\d", text)):
                raise InvalidInstance(f"{quote(text)} is neither numbers nor a caption", number)
            if any(fields) and not labelled:
                cause = f"{quote(text)} has no label, but other numbers do"
                raise InvalidInstance(f"{cause}; label all of them or none", number)
        # A message about all the numbers points at the first that is plainly wrong.
        wrong = (number for number, text in lines if re.search(r"-\d|\d[.a-z]|\b0++\b", text))
        place = next(wrong, lines[0].number)
        if any(fields):
            return Draft(place, self.vocabulary.words(each for line in fields for each in line))
        numbers = [split_numbers(text) for _, text in lines]
        gaps = {lower.number - upper.number for upper, lower in pairwise(lines[1:])}
        if len(numbers[0]) > 1 or (len(lines) > 2 and max(map(len, numbers)) > 1) or len(gaps) > 1:
            cause = "these lines could be one instance or several; write each instance on one line"
            raise InvalidInstance(cause, lines[1].number)
        return Draft(place, [number for row in numbers for number in row])

    def _repeats(self, line: Line, words: Sequence[str]) -> bool:
        """Whether a line only gives the instance's labels, or its numbers again with labels."""
        roles = list(self.vocabulary.roles)
        if words and (header := find_header([line], self.vocabulary)) and header.separator:
            if [role for role, _ in groupby(header.roles) if role in roles] != roles:
                cause = f"the numbers after {self.kind.name} are always {', '.join(roles)}"
                raise InvalidInstance(f"{cause}, but {quote(line.text)} differs", line.number)
            return len(header.roles) - len(words) <= 1 and None not in header.roles[1:]
        fields = [field for field in self.vocabulary.fields(line.text) if field.role != NOTE]
        own = {role: list(words[at : at + 1]) for at, role in enumerate(roles)}
        if self.vocabulary.repeated:
            own[roles[-1]] = list(words[len(roles) - 1 :])
        return bool(fields) and all(own.get(f.role or "") == tokens(f.text) for f in fields)


def _is_numbers(text: str) -> bool:
    words = tokens(text.replace("=", " ").replace(":", " "))
    return sum(word.lstrip("+-")[:1].isdigit() for word in words) * 2 > len(words)
