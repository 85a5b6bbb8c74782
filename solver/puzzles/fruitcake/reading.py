"""Tower of Fruitcake in a file: named towers, a tower a line, or three towers on each line."""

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
    towers_on_line,
)
from solver.reading.entries import Draft
from solver.reading.formats import Format
from solver.reading.reader import Claim, Reader
from solver.reading.text import Line, has_word, is_rule, plain


class FruitcakeReader(Reader):
    may_hold_hash = False
    own_words = r"goal target peg rod top(?=.(?:to|first|down)\b) (?:on|to|onto|for).(?-i:[BC])"
    title = r"towers? of \w++|^towers$|goal: (?:spell )?fruitcake|your move"

    @classmethod
    def tidy(cls, lines: list[str]) -> Sequence[str] | None:
        return lines if len(lines) == 3 and " " not in lines[0] and "." not in lines[0] else None

    def formats(self) -> Iterable[Format]:
        if self._named():
            return [self._by_name()]
        # `kr f` alone may be one damaged tower of three.
        whole = [line for line in self._head if self.claims_line(line.text)]
        if len(whole) > 1 or (whole and (not self._head[1:] or self.is_valid(self.draft(*whole)))):
            return [self.each_line()]
        threes = [self._head[at : at + 3] for at in range(max(len(self._head) - 2, 1))]
        fitting = [three for three in threes if not self._misfit(three)]
        return map(self._by_line, fitting[:3] or [min(threes, key=self._misfit)])

    def claim(self) -> Claim:
        towers = [letters_of(text) for _, text in self._head]
        if self._named() or any(self.claims_line(text) for _, text in self._head):
            return Claim.CERTAINLY
        words = (
            tower or text * (" " not in text)
            for tower, (_, text) in zip(towers, self._head, strict=True)
        )
        shared = Counter("".join(words)) & Counter(self._word)
        if shared.total() * 3 >= len(self._word) * 2:
            return Claim.CERTAINLY if self.finds_any() else Claim.POSSIBLY
        is_three = len(towers) == 3 and None not in towers and self.page.text.islower()
        return Claim.POSSIBLY if is_three and not self.page.hint.kind else Claim.NO

    def claims_line(self, text: str) -> bool:
        """Whether these are about three towers with about the word's letters."""
        own = re.search(r"(?i)\bword\s*+[:=]\s*+(\w++)", text := plain(text))
        text = re.sub(r"(?i)\b(?:word|tower)\s*+[:=]\s*+\w++", "", text)
        word = own[1].lower() if own else self._word
        parts = re.findall(r"\[[^\[\]]*+\]", text) or re.findall(r"""[^\s,;|/"']+""", text)
        towers = [letters_of(part) for part in parts[:5]]
        if not 2 <= len(towers) <= 4 or None in towers:
            return False
        letters = "".join(filter(None, towers))
        if word in towers:
            return len(towers) == 3 and letters == word
        return max(map(len, parts)) > 1 and _difference(letters, word) <= len(word) // 4

    def words(self, text: str) -> list[str]:
        return towers_on_line(plain(text))

    def counts(self, words: Sequence[str]) -> Mapping[str, int]:
        letters = len("".join(words).replace("-", ""))
        return {"tower": 3, "letter": letters, "disk": letters}

    @cached_property
    def _word(self) -> str:
        return plain(self.page.options.value(self.kind, "word")).lower()

    @cached_property
    def _head(self) -> list[Line]:
        lines = (Line(number, plain(text)) for number, text in self.page.head)
        has_title = len(self.page.head) > 3
        return [
            n for n in lines if not (has_title and (is_rule(n.text) or not n.text.strip(",; ")))
        ]

    def _named(self) -> list[tuple[str, str, int]]:
        """Each tower's name, text and line. One name alone may be a title, as in `A: warm-up`."""
        named = [(*pair, number) for number, text in self._head for pair in named_towers(text)]
        named = [tower for tower in named if not tower[1].strip(",; ").isdecimal()]
        names = {name for name, _, _ in named} & {*TOWER_NAMES}
        return named if len(names) >= min(2, len(self._head)) else []

    def _by_name(self) -> Iterator[Draft]:
        lines = [line for *_, line in self._named()]
        yield Draft(lines[0], in_order(self._named()), uses=lines)

    def _by_line(self, lines: Sequence[Line]) -> Iterator[Draft]:
        if not lines:
            return
        towers = {number: checked_tower(text, number) for number, text in lines}
        first, last = lines[0].number, lines[-1].number
        if self._misfit(lines) and not (self._misfit(lines[1:]) and self._misfit(lines[:-1])):
            # Perhaps a title has taken the place of an empty tower.
            cause = wrong_letters("".join(towers.values()).replace("-", ""), self._word)
            raise InvalidInstance(f"{cause}; {DASH_ADVICE}", first)
        for number, text in self._head:
            if number not in towers and self._may_be_tower(text):
                cause = f"{quote(text)} would be a fourth tower; {DASH_ADVICE}"
                raise InvalidInstance(f"{cause}, and start any other with #", number)
        places = list(towers)
        if (
            len(places) < 3
        ):  # Blank lines are empty towers, if all that lies within the first three.
            blanks = (n for n, text in self.page.raw_lines() if n < last and not text.strip())
            if len(places := sorted([*islice(blanks, 3), *towers])) > 3:
                raise InvalidInstance(f"it is unclear which towers are empty; {DASH_ADVICE}", last)
        words = [towers.get(place, "-") for place in places] + ["-"] * (3 - len(places))
        numbered = [n for n, text in self._head[:1] if text.rstrip(".").isdecimal()]
        yield Draft(first, words, uses=[*numbered, *towers])

    def _may_be_tower(self, text: str) -> bool:
        letters = letters_of(text)
        if letters is None or letters == self.kind.name:
            return False
        return set(letters) <= set(self._word) or len(letters.encode()) < 3 or not has_word(text)

    def _misfit(self, lines: Iterable[Line]) -> int:
        """How many letters are lacking or to spare, and how many lines are no towers."""
        towers = [letters_of(text) for _, text in lines]
        return _difference("".join(filter(None, towers)), self._word) + towers.count(None)


def _difference(letters: str, word: str) -> int:
    have, need = Counter(letters), Counter(word)
    return (have - need).total() + (need - have).total()
