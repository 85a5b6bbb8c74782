"""A file that holds one instance, and how its title and caption are told from the instance.

A line is passed over only when it is plainly prose. Whatever might be a damaged part of an
instance is kept, so that it is refused aloud.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from solver.errors import InvalidInstance, quote
from solver.puzzle import Catalog
from solver.reading.naming import find_name
from solver.reading.text import Line

COMMENT_ADVICE = "if it is a note, start it with #"

_RULE = r"([-=~*_])\1{2,}+"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]{0,6}\.?"
_DATE = (
    r"\d{4}-\d\d-\d\d(?:[ T][\d:]++)?|\d\d?[./]\d\d?[./]\d{4}"
    rf"|(?:\d\d?\.? {_MONTH}|{_MONTH} \d\d?),? \d{{4}}"
)
_NUMBER = r"[-+]?\d[\d.]*+"
_CODE = r"(?![KQRBNP]++ ?\d)[A-Z]{2,5} ?\d++"
_TITLE_WORD = (
    r"(?i)\b(?:puzzle|problem|level|example|exercise|card|week|instance|test|game|board|jug)s?\b"
)


class Page(NamedTuple):
    lines: Sequence[Line]
    """Those that hold text, apart from comments and options."""
    prose: frozenset[int]
    """The numbers of the lines that can pass for a title or a caption."""
    raw: Sequence[Line]
    """The lines with their indents, and those that hold only tabs."""
    file: bytes
    """For the few questions that turn on a blank line or a comment."""

    @property
    def data(self) -> list[Line]:
        return [line for line in self.lines if line.number not in self.prose]


def is_prose(text: str, catalog: Catalog, goal_word: str) -> bool:
    """Whether a line can pass for a title or a caption."""
    if is_rule(text) or re.fullmatch(f"{_DATE}|{_CODE}", text) or is_printed_step(text):
        return True
    if not has_word(text) or _might_be_option(text, catalog):
        return False
    words = tokens(text)
    if named := find_name(text, catalog):
        words = tokens(named.arguments)
        titled = text[0].isupper() or re.search(_TITLE_WORD, named.arguments)
        if words and not titled and not (named.kind.options and named.arguments.isdigit()):
            return False
    elif _is_misspelt_instance(words, catalog):
        return False
    return not (
        mostly_numbers(words)
        or any(map(_might_be_board, words))
        or might_be_towers(words, goal_word)
        or might_be_towers(words[1:], goal_word)
    )


def stray(line: Line, what: str) -> InvalidInstance:
    """The error for a line that is neither prose nor a part of the instance."""
    if setting := re.fullmatch(r"([A-Za-z][\w-]*+)\s*+[:=]\s*+\S*+", line.text):
        cause = f"unknown option {quote(setting[1])}; check its spelling, or"
    else:
        cause = f"{quote(line.text)} is neither {what} nor plainly a caption;"
    return InvalidInstance(f"{cause} {COMMENT_ADVICE}", line.number)


def tokens(text: str) -> list[str]:
    return re.findall(r"""[^\s,;|()\[\]{}"']+""", text)


def is_printed_step(text: str) -> bool:
    return bool(re.match(r"(?i)step \d++:", text))


def is_unknown_instance(text: str) -> bool:
    """Whether this is like `hanoi 3`, rather than like `level 3`."""
    return bool(re.fullmatch(r"[a-z-]++ \d++", text)) and not re.search(_TITLE_WORD, text)


def is_rule(text: str) -> bool:
    """Whether this is a line drawn with one character, as under a title."""
    return bool(re.fullmatch(_RULE, text))


def has_word(text: str) -> bool:
    """Whether anything here could be spoken: `Easy` and `No. 5`, but not `N . x` or `oooo`."""
    for word in re.findall(r"[^\W\d_]{2,}+", text.lower()):
        varied = len(set(word)) >= min(len(word), 3)
        if varied and (not word.isascii() or re.search("[aeiou]|[^x]y(?!z)", word)):
            return True
    return False


def mostly_numbers(words: Sequence[str]) -> bool:
    numbers = sum(bool(re.fullmatch(_NUMBER, word)) for word in words)
    return numbers >= 2 and numbers * 2 > len(words)


def might_be_towers(words: Sequence[str], goal_word: str) -> bool:
    """Whether these are about three towers with about the goal's letters."""
    if not 2 <= len(words) <= 4 or not all(word.isalpha() or word == "-" for word in words):
        return False
    letters = "".join(words).replace("-", "").lower()
    if abs(len(letters) - len(goal_word)) > 2 or max(map(len, words)) == 1:
        return False
    if goal_word in map(str.lower, words):
        return len(words) == 3 and letters == goal_word
    have, need = Counter(letters), Counter(goal_word)
    return (have - need).total() + (need - have).total() <= len(goal_word) // 4


def _might_be_board(word: str) -> bool:
    if "/" not in word:
        return len(word) > 30 and word.isalnum()
    squares = re.findall(r"[KQRBNPkqrbnp\d./]", word)
    return len(squares) * 4 >= len(word) * 3 and bool(re.search("[A-Za-z]", word))


def _might_be_option(text: str, catalog: Catalog) -> bool:
    """`towr=B`, `rule: solo` and `goal: tower B` must not vanish as captions."""
    if re.search(r"\w=|^[\w-]++\s*+=", text):
        return True
    words = re.findall(r"[\w-]+", text.lower())
    options = [option for kind in catalog.values() for option in kind.options.items()]
    last = re.search(r"(?<![\w-])([\w-]++)\s*+[:=]\s*+\w++$", text.lower())
    if last and last[1] in dict(options):
        return True
    for name, option in options if len(words) <= 4 else ():
        chosen = {choice.lower() for choice in option.choices}.intersection(words[1:])
        if chosen and (name in words or words[0] in ("goal", "target", "mode", "variant")):
            return True
    is_setting = len(words) == 2 and ":" in text
    return is_setting and _resembles(words[0], (name for name, _ in options))


def _is_misspelt_instance(words: Sequence[str], catalog: Catalog) -> bool:
    if len(words) < 2 or not (words[0].islower() or len(words) > 2):
        return False
    if all(map(has_word, words[1:])) and not (words[0].islower() and len(words) == 4):
        return False
    return (words[0].islower() or not has_word(words[1])) and _resembles(words[0], catalog)


def _resembles(word: str, names: Iterable[str]) -> bool:
    """Whether one slip of the fingers turns a name into this word."""
    return len(word) < 40 and any(_slips(word.lower()) & _slips(name) for name in names)


def _slips(word: str) -> set[str]:
    return {word[:index] + word[index + 1 :] for index in range(len(word) + 1)}
