"""From a file's bytes to clean lines, a block at a time so that a big file is never held twice."""

import codecs
import re
from collections.abc import Iterator
from functools import cache
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from solver.limits import MAX_INSTANCE_BYTES

_BLOCK = 64 * 1024
# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_COMMENT = r"#(?!N/A|DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!).*"
"""A spreadsheet's error stands where a number should, so it must stay and be refused."""
_WRAPPING = r"(?m)^(?:```\w*+ *+|sep=[,;|\t])$"
"""Markdown's code fences, and the line that tells Excel the separator."""
_CONTROLS = {"\v": "\n", "\f": " ", "\x1a": ""}
_INVISIBLE = "\xad\u200b\u200c\u200d\u200e\u200f\u202a\u202c\u2060\ufe0e\ufe0f\ufeff"
_SPACES = "\xa0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_TYPOGRAPHY = {
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},
    **dict.fromkeys((*range(0x2010, 0x2016), 0x2212), ord("-")),
    **dict.fromkeys(range(0x2018, 0x2020), ord('"')),
    ord("\N{MULTIPLICATION SIGN}"): ord("x"),
}


class Line(NamedTuple):
    number: int
    text: str


def decode(data: bytes) -> str:
    r"""The text of a file in UTF-8, UTF-16 or Windows-1252, with plain spaces and line ends.

    >>> decode(b"caf\xe9\xa01\r\n")
    'café 1\n'
    """
    return "".join(_decoded(data))


def content_lines(data: bytes) -> Iterator[tuple[int, str]]:
    r"""The lines that hold more than spaces and a comment, numbered. Indents and tabs are kept.

    >>> list(content_lines(b"# jugs\n\nwater 4 5 3  # classic\n"))
    [(3, 'water 4 5 3')]
    """
    return chain.from_iterable(_content(*block) for block in _blocks(data))


def all_lines(data: bytes) -> Iterator[tuple[int, str]]:
    """Every line, numbered, with its comment."""
    return chain.from_iterable(enumerate(text.split("\n"), first) for first, text in _blocks(data))


def plain(text: str) -> str:
    """Undo a word processor's dashes, quotes and dots, and full-width typing."""
    if text.isascii():
        return text
    from unicodedata import normalize

    # Not NFKC, which would read 10 with a raised 2 as 102.
    return normalize("NFC", text).translate(_TYPOGRAPHY).replace("\N{HORIZONTAL ELLIPSIS}", "...")


def byte_count(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


def _content(first: int, block: str) -> Iterator[tuple[int, str]]:
    if block.startswith("#") and block.count("\n#") == block.count("\n"):
        return iter(())
    if "#" in block:
        block = re.sub(_COMMENT, "", block)
    if "```" in block or "sep=" in block:
        block = re.sub(_WRAPPING, "", block)
    lines = block.split("\n") if block.strip("\n ") else []
    if " \n" in block or block.endswith(" "):
        lines = [line.rstrip(" ") for line in lines]
    return filter(itemgetter(1), enumerate(lines, first))


def _blocks(data: bytes) -> Iterator[tuple[int, str]]:
    """Runs of whole lines, each with the number of its first."""
    number, rest = 1, ""
    for text in _decoded(data):
        block, newline, rest = (rest + text).rpartition("\n")
        if newline:
            yield number, block
            number += block.count("\n") + 1
        if len(rest) > MAX_INSTANCE_BYTES:
            rest = _shortened(rest)
    if rest:
        yield number, rest


def _shortened(line: str) -> str:
    """As little of an endless line as shows whether it is past the limit or only a comment."""
    text, comment, _ = line.partition("#")
    if len(text) > MAX_INSTANCE_BYTES:
        return text[:MAX_INSTANCE_BYTES] + "?#"
    return text + comment


def _decoded(data: bytes) -> Iterator[str]:
    encoding = _encoding(data)
    errors = "surrogateescape" if encoding == "utf-8" else "replace"
    decoder = codecs.getincrementaldecoder(encoding)(errors)
    held = ""
    for start in range(0, len(data), _BLOCK):
        last = start + _BLOCK >= len(data)
        text = held + decoder.decode(data[start : start + _BLOCK], last)
        # A line end may straddle two blocks.
        cut = len(text) if last else max(len(text.rstrip("\r")), len(text) - 2)
        held = text[cut:]
        yield _tidy(text[:cut])


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without its mark, UTF-16 shows as a zero beside each Latin letter.
    even, odd = data[:256:2].count(0), data[1:256:2].count(0)
    if abs(even - odd) > min(len(data), 256) // 4:
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"


def _tidy(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    for odd, usual in (_CONTROLS if text.isascii() else _replacements()).items():
        if odd in text:
            text = text.replace(odd, usual)
    return text


@cache
def _replacements() -> dict[str, str]:
    """In order: bytes that were not UTF-8 are Windows-1252, and then the odd characters go."""
    windows = bytes(range(0x80, 0x100))
    escaped = windows.decode("ascii", "surrogateescape")
    return {
        **dict(zip(escaped, windows.decode("cp1252", "replace"), strict=True)),
        **_CONTROLS,
        **dict.fromkeys(_INVISIBLE, ""),
        **dict.fromkeys(_SPACES, " "),
        **dict.fromkeys("\x85\u2028\u2029", "\n"),
    }
