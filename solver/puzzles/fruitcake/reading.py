"""Tower of Fruitcake in a file: a tower a line. Among captions, the letters tell which lines."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice

from solver.errors import InvalidInstance, quote
from solver.puzzles.fruitcake.rules import TOWER_NAMES, wrong_letters
from solver.puzzles.fruitcake.towers import (
    DASH_ADVICE,
    checked_tower,
    in_order,
    letters_of,
    named_towers,
    tower_name,
    towers_on_line,
)
from solver.reading.entries import Draft
from solver.reading.notes import is_prose
from solver.reading.reader import Claim, Reader
from solver.reading.text import Line, has_word, is_rule, plain

_BULLET = r"(?i)([abc123])(?:[).\s,;]|$)"
_GOAL = r"\b(?:goal|target|end|finish|final|destination|build|spell|onto|(?:re)?stack)\w*+"
_TOWER = "(?:tower|peg|stack|pole|rod)"
_PLACE = r"(?:[bc]|(?-i:A)|any|middle|right|last|second|third)"

_Named = tuple[str, str, int]


class FruitcakeReader(Reader):
    may_hold_hash = False
    mentions = (
        rf"(?i)\b{_TOWER} (?:[abc]|\d)\b|\b{_PLACE} {_TOWER}\b|\b(?:the word|word is) (?!fruitcake)"
        rf"|{_GOAL}.*(?:\b{_PLACE}\b|\d|[:=]\W*+(?!fruitcake$)\w++$)|\bspell\w*+ (?!fruitcake)"
        r"|\btop[ -](?:first|to|down)|\b(?:on|to|for) (?-i:[BC])\b"
        r"|\b(?:reversed?|backwards?|upside)\b"
    )

    @staticmethod
    def tidy(lines: list[str]) -> Sequence[str] | None:
        return lines if len(lines) == 3 and " " not in lines[0] and "." not in lines[0] else None

    def claim(self) -> Claim:
        if not (lines := self._head):
            return Claim.NO
        if self._named(lines) or self._fits(lines) or self._one_liners:
            return Claim.CERTAINLY
        towers = [letters_of(text) for _, text in lines]
        shared = Counter("".join(filter(None, towers))) & Counter(self._word)
        is_likely = shared.total() * 3 >= len(self._word) * 2
        is_few = len(lines) <= 3 and not any(text.istitle() and len(text) > 3 for _, text in lines)
        is_few = is_few and (None not in towers or self._misfit(lines) <= 2)
        # Without vowels, a few letters that make a rectangle are likelier a board.
        texts = [text for _, text in lines]
        widths = set(map(len, texts))
        is_ragged = "".join(texts).islower() and (len(widths) > 1 or widths == {1})
        is_spoken = len({*"aeiou"} & {*"".join(texts).lower()}) > 1 or is_ragged
        return Claim.POSSIBLY if is_likely or (is_few and is_spoken) else Claim.NO

    def claims_line(self, text: str) -> bool:
        """Whether these are about three towers with about the word's letters."""
        own = re.search(r"(?i)\bword\s*+[:=]\s*+(\w++)", text)
        text, word = re.sub(r"(?i)\b(?:word|tower)\s*+[:=]\s*+\w++", "", text), self._word
        word = own[1].lower() if own else word
        if text.count("[") >= 3 and len(re.findall(r"\[[^\[\]]*+\]", text)) == 3:
            return True
        parts = re.findall(r"""[^\s,;|/\[\]"']+""", text.lower())
        if not 2 <= len(parts) <= 4 or not all(part.isalpha() or part == "-" for part in parts):
            return False
        letters = "".join(parts).replace("-", "")
        if word in parts:
            return len(parts) == 3 and letters == word
        return max(map(len, parts)) > 1 and _difference(letters, word) <= len(word) // 4

    def words(self, text: str) -> list[str]:
        return towers_on_line(plain(text))

    def counts(self, words: Sequence[str]) -> Mapping[str, int]:
        letters = len("".join(words).replace("-", ""))
        return {"tower": 3, "letter": letters, "disk": letters}

    def read(self) -> Iterable[Draft]:
        if len(self._one_liners) > 1:
            return self._each_line()
        lines = [Line(number, plain(text)) for number, text in self.page.only_instance()]
        if self._one_liners:
            draft, used = self.draft(self._one_liners[0]), {self._one_liners[0].number}
        elif named := self._named(lines):
            draft, used = Draft(named[0][2], in_order(named)), {line for *_, line in named}
        else:
            towers = self._choose(lines) if len(lines) > 3 else lines
            draft, used = Draft(towers[0].number, self._bare(towers)), set(dict(towers))
        others = [line for line in lines if line.number not in used and not _is_filler(line.text)]
        numbers = [line for line in others if line.text.rstrip(".").isdecimal()]
        if numbers and numbers[0].number < draft.line:
            others.remove(numbers[0])  # The instance's own number.
        self._check_no_fourth(others)
        self.check_notes(others, () if isinstance(draft.words, InvalidInstance) else draft.words)
        return [draft]

    @cached_property
    def _word(self) -> str:
        return plain(self.page.options.value(self.kind, "word")).lower()

    @cached_property
    def _head(self) -> list[Line]:
        return [Line(number, plain(text)) for number, text in self.page.head[:100]]

    @cached_property
    def _one_liners(self) -> list[Line]:
        """The lines that each hold three towers. `kr f` alone may be one damaged tower of three."""
        found = [line for line in self._head if self.claims_line(line.text)]
        is_alone = all(line in found or is_prose(line.text) for line in self._head)
        is_whole = found and (
            len(self._head) == 1 or self.page.form(self.kind, self.draft(found[0]))
        )
        return found if len(found) > 1 or (is_alone and is_whole) else []

    def _each_line(self) -> Iterator[Draft]:
        for line in self.page.lines():
            if self.claims_line(plain(line.text)) or not is_prose(plain(line.text)):
                yield self.draft(line)
            else:
                cause = f"{quote(line.text)} is not three towers; in a list, notes start with #"
                yield Draft(line.number, InvalidInstance(cause))

    def _named(self, lines: Sequence[Line]) -> list[_Named]:
        """Each tower with its name. One name alone may be a title, as in `A: warm-up`."""
        named = [(*pair, number) for number, text in lines for pair in named_towers(text)]
        if named and len({name for name, _, _ in named} & {*TOWER_NAMES}) >= min(2, len(lines)):
            return named
        # In `A krf` the name may be a letter of the tower, so all the letters must bear it out.
        bullets = [
            (tower_name(bullet[1]), text[bullet.end() :].strip(), number)
            for number, text in lines
            if (bullet := re.match(_BULLET, text))
        ]
        is_listed = "".join(name for name, _, _ in bullets) == TOWER_NAMES
        letters = [Line(number, text) for _, text, number in bullets]
        return bullets if is_listed and not self._misfit(letters) else []

    def _choose(self, lines: Sequence[Line]) -> Sequence[Line]:
        """The three lines that are the towers, when there are more."""
        texts = [line for line in lines if not _is_filler(line.text)]
        fits = self._fits(texts) if len(texts) >= 3 else []
        if len(fits) == 1:
            return fits[0]
        towers = [line for line in texts if letters_of(line.text) is not None]
        if not fits and len(texts) >= 3:
            nearest = min(_triples(texts[:100]), key=self._misfit)
            if len(towers) <= 3 or self._misfit(nearest) < self._misfit(towers):
                return nearest
        raise InvalidInstance(
            f"more than three lines could be towers; {DASH_ADVICE}, and start any other with #",
            (towers if len(towers) > 3 else lines)[3].number,
        )

    def _bare(self, lines: Sequence[Line]) -> list[str]:
        towers = [checked_tower(text, number) for number, text in lines]
        if self._misfit(lines) and not (self._misfit(lines[1:]) and self._misfit(lines[:-1])):
            # Perhaps a title has taken the place of an empty tower.
            cause = wrong_letters("".join(towers).replace("-", ""), self._word)
            raise InvalidInstance(f"{cause}; {DASH_ADVICE}", lines[0].number)
        if len(towers) == 3:
            return towers
        # With fewer lines, blank ones are empty towers, if all that lies within the first three.
        last = lines[-1].number
        blanks = (n for n, text in self.page.raw_lines() if n < last and not text.strip())
        found = dict(zip(dict(lines), towers, strict=True))
        if len(places := sorted([*islice(blanks, 3), *found])) > 3:
            raise InvalidInstance(f"it is unclear which towers are empty; {DASH_ADVICE}", last)
        return [found.get(place, "-") for place in places] + ["-"] * (3 - len(places))

    def _check_no_fourth(self, others: Iterable[Line]) -> None:
        for number, text in others:
            letters = letters_of(text)
            if letters is None or letters == self.kind.name:
                continue
            if set(letters) <= set(self._word) or len(letters.encode()) < 3 or not has_word(text):
                cause = f"{quote(text)} would be a fourth tower; {DASH_ADVICE}"
                raise InvalidInstance(f"{cause}, and start any other with #", number)

    def _fits(self, lines: Sequence[Line]) -> list[Sequence[Line]]:
        """Each three lines in a row that are towers with just the right letters."""
        are_towers = {line: letters_of(line.text) is not None for line in lines}
        threes = (three for three in _triples(lines) if all(map(are_towers.get, three)))
        return [three for three in threes if not self._misfit(three)]

    def _misfit(self, lines: Iterable[Line]) -> int:
        texts = (text.lower().replace("(empty)", "") for _, text in lines)
        return _difference("".join(filter(str.isalpha, "".join(texts))), self._word)


def _difference(letters: str, word: str) -> int:
    """How many letters are lacking or to spare."""
    have, need = Counter(letters), Counter(word)
    return (have - need).total() + (need - have).total()


def _triples(lines: Sequence[Line]) -> list[Sequence[Line]]:
    return [lines[start : start + 3] for start in range(max(len(lines) - 2, 1))]


def _is_filler(text: str) -> bool:
    return is_rule(text) or not text.strip(",; ")
