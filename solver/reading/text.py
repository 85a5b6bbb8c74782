"""From a file's bytes to text, and from text to lines and words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from solver.errors import InvalidInstance

NOT_TEXT = "not a plain text file; save it as text, in UTF-8"

_COMMENT = r"#(?!N/A|DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!).*"
_LETTERS = re.compile(r"[^\W\d_]{2,}+")
_ODDS: dict[str | None, int] = {"Windows-1252": 2}
"""One or two accents fit many code pages, and this is the commonest."""
_BLOCK = 64 * 1024
_INVISIBLE = "\x1a\xad\u200b\u200c\u200d\u200e\u200f\u202a\u202c\u2060\ufe0e\ufe0f\ufeff"
_SPACES = "\f\xa0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_USUAL = {
    **dict.fromkeys(("\r\r\n", "\r\n", *"\r\v\x85\u2028\u2029"), "\n"),
    **dict.fromkeys(_INVISIBLE, ""),
    **dict.fromkeys(_SPACES, " "),
}
_TYPOGRAPHY = {
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},
    **dict.fromkeys((*range(0x2010, 0x2016), 0x2212), ord("-")),
    **dict.fromkeys(range(0x2018, 0x2020), ord('"')),
    ord("\N{MULTIPLICATION SIGN}"): ord("x"),
    ord("\N{MIDDLE DOT}"): ord("."),
    **dict.fromkeys(range(0x2500, 0x2580), ord("+")),  # Boxes.
    **dict.fromkeys(map(ord, "─━═"), ord("=")),
    **dict.fromkeys(map(ord, "│┃║"), ord("|")),
    **dict(zip(range(0x2654, 0x2660), b"KQRBNP" * 2, strict=True)),
}


class Line(NamedTuple):
    number: int
    text: str


def encoding_of(data: bytes) -> str:
    import chardet  # Tidy files never come here, and need not wait for it.

    era, size = chardet.EncodingEra.MODERN_WEB, len(data) or 1
    guesses = chardet.detect_all(data, ignore_threshold=True, encoding_era=era, max_bytes=size)
    found = max(guesses, key=lambda guess: guess["confidence"] * _ODDS.get(guess["encoding"], 1))
    # A terminal's colour codes make plain ASCII look binary.
    if not (found["encoding"] or data.isascii()):
        raise InvalidInstance(NOT_TEXT)
    return found["encoding"] or "ascii"


def decode(data: bytes, keep: str = "", encoding: str | None = None) -> str:
    r"""The text of a file, with plain spaces and line ends, or InvalidInstance.

    Invisible characters are dropped, but for those to `keep`.

    >>> decode(b"caf\xe9\xa01\r\n")
    'café 1\n'
    """
    text = data.decode(encoding or encoding_of(data), "replace")
    for odd, usual in _USUAL.items():
        if odd not in keep:
            text = text.replace(odd, usual)
    return text


def numbered_lines(text: str) -> Iterator[Line]:
    """Split a block at a time: a million lines at once would take many times the text's room."""
    number, start = 1, 0
    while start < len(text):
        end = text.find("\n", start + _BLOCK)
        end = len(text) if end < 0 else end
        lines = text[start:end].split("\n")
        yield from map(Line._make, enumerate(lines, number))
        number, start = number + len(lines), end + 1


def without_comment(text: str) -> str:
    """A spreadsheet's error, such as `#N/A`, stands where a number should, and so must stay."""
    return re.sub(_COMMENT, "", text) if "#" in text else text


def plain(text: str) -> str:
    """ASCII for a word processor's punctuation, full-width typing, boxes and chess figurines."""
    if text.isascii():
        return text
    from unicodedata import normalize

    # Not NFKC, which would read 10 with a raised 2 as 102.
    return normalize("NFC", text).translate(_TYPOGRAPHY).replace("\N{HORIZONTAL ELLIPSIS}", "...")


def tokens(text: str) -> list[str]:
    return re.findall(r"""[^\s,;|()\[\]{}"']+""", text)


def has_word(text: str) -> bool:
    """Whether anything here could be spoken: `Easy` and `No. 5`, but not `N . x` or `oooo`."""
    for word in _LETTERS.findall(text.lower()):
        varied = len(set(word)) >= min(len(word), 3)
        if varied and (not word.isascii() or re.search("[aeiou]|[^x]y(?!z)", word)):
            return True
    return False


def is_rule(text: str) -> bool:
    """Whether this is a line drawn with one character, as under a title."""
    return len(text) > 2 and text[0] in "-=~*_" and not text.strip(text[0])


def mostly_numbers(words: list[str]) -> bool:
    numbers = sum(bool(re.fullmatch(r"[-+]?\d[\d.]*+", word)) for word in words)
    return numbers >= 2 and numbers * 2 > len(words)


def byte_count(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="replace"))
