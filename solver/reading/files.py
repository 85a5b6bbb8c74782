"""A whole file: a list of named instances, one with its captions, or a puzzle's own format."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import chain, islice, takewhile

from solver.errors import InvalidInstance
from solver.limits import MAX_FILE_BYTES, format_bytes
from solver.puzzle import options_of
from solver.reading.captions import is_note_label, is_prose
from solver.reading.entries import Context, Draft, Entry, failure
from solver.reading.lists import read_line, read_list
from solver.reading.naming import find_name
from solver.reading.page import Page
from solver.reading.reader import Claim, Reader
from solver.reading.readers import Readers
from solver.reading.text import (
    NOT_TEXT,
    Line,
    decode,
    encoding_of,
    numbered_lines,
    plain,
    without_comment,
)

_DOCUMENTS = (b"PK\3\4", b"%PDF-", b"{\\rtf", b"\xd0\xcf\x11\xe0")
_CERTAIN_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32")


def read_file(data: bytes, path: str, context: Context) -> Iterable[Entry]:
    encoding = "ascii"
    try:
        if len(data) > MAX_FILE_BYTES:
            raise InvalidInstance(f"past the limit of {format_bytes(MAX_FILE_BYTES)} a file")
        if data.startswith(_DOCUMENTS):
            raise InvalidInstance(NOT_TEXT)
        encoding = encoding_of(data)
        entries = _entries(Readers(Page(decode(data, encoding=encoding), path, context)))
    except InvalidInstance as error:
        entries = [failure(0, error, None, 0)]
    if encoding.lower() in _CERTAIN_ENCODINGS:
        return entries
    return (_doubting(encoding, entry) for entry in entries)


def _doubting(encoding: str, entry: Entry) -> Entry:
    if not entry.error:
        return entry
    doubt = f"the file was read as {encoding}; if that is wrong, save all of it in UTF-8"
    return entry._replace(error=InvalidInstance(f"{entry.error.cause} ({doubt})", entry.error.line))


def _entries(readers: Readers) -> Iterable[Entry]:
    page = readers.page
    last = page.head[-1].number if page.head else 0
    head = takewhile(lambda line: line.number <= last, page.raw_lines())
    named = list(islice(filter(None, (_named(line, readers) for line in head)), 2))
    if named and not _is_within_a_format(named, readers):
        others = (line for line in page.head if line.number != named[0].line)
        if len(named) > 1 or any(_is_bad_instance(line, readers) for line in others):
            return read_list(numbered_lines(page.text), readers)
        return [_with_captions(named[0], readers)]
    if any("\0" in text for _, text in page.head):
        raise InvalidInstance(NOT_TEXT)
    entries = readers.read(readers.claimant())
    first, second = next(entries), next(entries, None)
    return chain((first, second), entries) if second else [first._replace(line=0)]


def _named(line: Line, readers: Readers) -> Entry | None:
    """The entry of a line that names its puzzle, good or bad, unless it is only a title."""
    text = without_comment(line.text).strip()
    if not (named := find_name(text, readers.catalog)):
        return None
    if (entry := read_line(line, readers)).puzzle:
        return entry
    if not named.arguments.strip(",;"):  # The name alone may also be a tower of `fruitcake`.
        return None
    is_title = text[0].isupper() and is_prose(plain(text))
    return None if is_title and not readers.claimants_of_line(named.arguments) else entry


def _is_within_a_format(named: list[Entry], readers: Readers) -> bool:
    """Whether the puzzle's name only heads a drawing, as in `chess 4 4`, or fills a column."""
    head, first = dict(readers.page.head), named[0]
    if not first.name or all(find_name(text, readers.catalog) for text in head.values()):
        return False
    kind = readers.catalog[first.name]
    if any(entry.puzzle for entry in named):
        is_row = first.line > min(head) and re.search("[,;\t]", head[first.line])
        if not (is_row and readers.claim(kind) is Claim.CERTAINLY):
            return False
    return readers.claim(kind) > Claim.NO and readers.ask(kind, Reader.finds_any)


def _is_bad_instance(line: Line, readers: Readers) -> bool:
    """Whether a line beside a named instance makes the file a list, rather than being a caption."""
    text = plain(line.text)
    if re.match(r"[A-Za-z][\w ]*+[:=]", text) or not text.strip(",; "):
        return False
    if not is_prose(text) or readers.claimants_of_line(text):
        return True
    first, _, rest = text.partition(" ")
    if not rest:
        return text in readers.catalog and line != readers.page.head[0]
    if get_close_matches(first.lower(), readers.catalog, 1, 0.8):
        is_titled = first.istitle() or (rest[0].isalpha() and is_note_label(rest.split()[0]))
        return not is_titled or bool(readers.claimants_of_line(rest))
    return first.islower() and rest.isdecimal() and not is_note_label(first)


def _with_captions(entry: Entry, readers: Readers) -> Entry:
    def check(reader: Reader) -> None:
        draft = Draft(entry.line, words, options)
        others = (line for line in readers.page.only_instance() if line.number != entry.line)
        # A program may print the instance again, with labels.
        reader.check_notes((n for n in others if reader.draft(n).words != draft.words), draft)

    if puzzle := entry.puzzle:
        words = str(puzzle.arguments()).split()  # A plugin may well return a number.
        options = options_of(puzzle)
        try:
            readers.ask(type(puzzle), check)
        except InvalidInstance as error:
            return failure(0, error, type(puzzle), entry.line)
    return entry._replace(line=0)
