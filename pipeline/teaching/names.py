"""When two spellings are one student's name.

Namesakes are told apart by a tag, as in `Nia Okafor (50)`.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

from pipeline.output.terminal import JOINERS

LONGEST_NAME = 255

_JOINER = re.compile(f"[{JOINERS}]")
_TAGGED = re.compile(r"(.+?) ?(?:\((.+)\)|(?<= )(\d+))")
_ACCENT = re.compile("[\u0300-\u036f]")
# Letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN = str.maketrans(
    {"æ": "ae", "œ": "oe", "þ": "th", **dict(zip("øłđð\u0131", "olddi", strict=True))}
)
_ACCENTED = re.compile("[\xc0-\u024f\u1e00-\u1eff]")
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


def folder_key(name: str) -> str:
    """What two spellings share if some file system takes them for one folder."""
    return unicodedata.normalize("NFC", _JOINER.sub("", name)).casefold()


def words(name: str) -> list[str]:
    """Without case, accents, punctuation or order.

    >>> words("Søren O'Brien-Núñez")
    ['brien', 'nunez', 'o', 'soren']
    """
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", name)).casefold().translate(_PLAIN)
    kept = (char if unicodedata.category(char)[0] in "LMN" else " " for char in plain)
    return sorted("".join(kept).split())


def tagged(name: str, tag: str) -> str:
    return f"{name} ({tag})"


class _Spelling(NamedTuple):
    name: str
    text: str
    """The name, or the name without its tag."""
    tag: str | None
    words: list[str]


class Register:
    """A class's names, to look up as other programs spell them.

    >>> register = Register(["Zoë Müller", "Nia Okafor (50)", "Nia Okafor (51)"])
    >>> register.find("muellerzoe"), register.find("Okafor, Nia", ids=["51"])
    ('Zoë Müller', 'Nia Okafor (51)')
    >>> register.find("Okafor, Nia"), register.candidates("Okafor, Nia")
    (None, ['Nia Okafor (50)', 'Nia Okafor (51)'])
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._by_letters: dict[str, list[_Spelling]] = defaultdict(list)
        self._by_words: dict[tuple[str, ...], set[str]] = defaultdict(set)
        """By each word of a name, and by each pair of them."""
        for name in names:
            parts = words(name)
            for key in *combinations(parts, 1), *combinations(parts, 2):
                self._by_words[key].add(name)
            self._add(name, folder_key(name), None)
            if match := _TAGGED.fullmatch(name):
                self._add(name, folder_key(match[1]), match[2] or match[3])

    def _add(self, name: str, text: str, tag: str | None) -> None:
        # Programs keep an accented letter, strip its accent, spell it out, or drop it.
        for parts in map(words, {text, text.translate(_SPELT_OUT), _ACCENTED.sub("", text)}):
            self._by_letters[_letters(parts)].append(_Spelling(name, text, tag, parts))

    def find(self, text: str, ids: Collection[str] = ()) -> str | None:
        """The one name that this must be. If several fit, an id or the exact spelling decides."""
        fitting = self._fitting(text)
        names = (
            {spelling.name for spelling in fitting if spelling.tag in ids}
            or {spelling.name for spelling in fitting if spelling.text == folder_key(text)}
            or {spelling.name for spelling in fitting}
        )
        return names.pop() if len(names) == 1 else None

    def candidates(self, text: str) -> list[str]:
        return sorted({spelling.name for spelling in self._fitting(text)})

    def similar(self, text: str) -> list[str]:
        """Names to suggest, and never to take: they share two words with this, or all of it."""
        letters = "".join(words(text))[:LONGEST_NAME]
        pieces = (letters[start:end] for start, end in combinations(range(len(letters) + 1), 2))
        held = {piece for piece in pieces if len(piece) > 1 and (piece,) in self._by_words}
        keys = (letters,), *combinations_with_replacement(sorted(held), 2)
        return sorted({name for key in keys for name in self._by_words.get(key, ())})

    def _fitting(self, text: str) -> list[_Spelling]:
        given = words(text)
        return [
            spelling
            for spelling in self._by_letters.get(_letters(given), ())
            if given and (_divides(given, spelling.words) or _divides(spelling.words, given))
        ]


def _letters(parts: list[str]) -> str:
    return "".join(sorted("".join(parts)))


def _divides(runs: list[str], parts: list[str]) -> bool:
    """Whether the runs are the parts, with some of them run together in any order.

    >>> _divides(["okafornia"], ["nia", "okafor"]), _divides(["ian", "okafor"], ["nia", "okafor"])
    (True, False)
    """
    if not runs:
        return not parts
    first, *others = runs
    return any(
        _divides([*filter(None, [first[len(part) :]]), *others], _without(parts, part))
        for part in set(parts)
        if first.startswith(part)
    )


def _without(parts: list[str], part: str) -> list[str]:
    place = parts.index(part)
    return parts[:place] + parts[place + 1 :]
