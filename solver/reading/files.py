"""A whole file: a list of named instances, one with its captions, or a puzzle's own form."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import chain, islice

from solver.errors import InvalidInstance
from solver.limits import MAX_FILE_BYTES, format_bytes
from solver.reading.entries import Context, Entry, failure
from solver.reading.lists import read_line, read_list
from solver.reading.naming import find_name
from solver.reading.notes import is_naming, is_prose
from solver.reading.page import Page
from solver.reading.reader import Claim
from solver.reading.readers import Readers
from solver.reading.text import NOT_TEXT, Line, decode, encoding_of, numbered_lines, plain, tokens

_DOCUMENTS = (b"PK\3\4", b"%PDF-", b"{\\rtf", b"\xd0\xcf\x11\xe0")
_UNMARKED = ("windows-1252", "utf-16-le", "utf-16-be")
"""Nearly any bytes pass for these encodings, so a fault in such a file may lie in its decoding."""


def read_file(data: bytes, path: str, context: Context) -> Iterable[Entry]:
    try:
        if len(data) > MAX_FILE_BYTES:
            raise InvalidInstance(f"past the limit of {format_bytes(MAX_FILE_BYTES)} a file")
        if data.startswith(_DOCUMENTS):
            raise InvalidInstance(NOT_TEXT)
        encoding = encoding_of(data)
    except InvalidInstance as error:
        return [failure(0, error, None, 0)]
    try:
        entries = _entries(Readers(Page(decode(data, encoding=encoding), path, context)))
    except InvalidInstance as error:
        entries = [failure(0, error, None, 0)]
    if encoding.lower() in _UNMARKED:
        return (_doubting(encoding, entry) for entry in entries)
    return entries


def _doubting(encoding: str, entry: Entry) -> Entry:
    if not entry.error:
        return entry
    doubt = f"the file was read as {encoding}; if that is wrong, save all of it in UTF-8"
    return entry._replace(error=InvalidInstance(f"{entry.error.cause} ({doubt})", entry.error.line))


def _entries(readers: Readers) -> Iterable[Entry]:
    page = readers.page
    named = list(islice(filter(None, (_named_instance(line, readers) for line in page.head)), 2))
    if len(named) == 1:
        others = [line for line in page.head if line.number != named[0].line]
        if not any(_is_bad_instance(line, named[0], readers) for line in others):
            return [_with_captions(named[0], readers)]
    if named:
        return read_list(numbered_lines(page.text), readers)
    if any("\0" in text for _, text in page.head):
        raise InvalidInstance(NOT_TEXT)
    entries = readers.read(readers.claimant())
    first, second = next(entries), next(entries, None)
    return chain((first, second), entries) if second else [first._replace(line=0)]


def _named_instance(line: Line, readers: Readers) -> Entry | None:
    """The entry of a line that names its puzzle, good or bad, unless it is only a title."""
    if not (named := find_name(line.text, readers.catalog)):
        return None
    raw = readers.page.raw_head[line.number]
    is_bare_name = not named.arguments.strip(",;")
    if is_bare_name and "#" not in raw:
        return None
    if (entry := read_line(Line(line.number, raw), readers)).puzzle:
        return entry
    is_titled = line.text[0].isupper() or any(map(is_naming, tokens(named.arguments)))
    is_title = is_titled and is_prose(plain(line.text))
    if is_bare_name or (is_title and not readers.claimants_of_line(named.arguments)):
        return None
    # It may give the size or the number of a drawing below it, as `chess 4 4` does.
    is_heading = re.fullmatch(r"\d++(?:[ x]++\d++)?", named.arguments) and readers.page.head[1:]
    return None if is_heading and readers.claim(named.kind) is Claim.CERTAINLY else entry


def _is_bad_instance(line: Line, named: Entry, readers: Readers) -> bool:
    """Whether a line beside a named instance makes the file a list, rather than being a caption."""
    text = plain(line.text)
    if text in readers.catalog:
        return text != named.name or line.number > named.line
    if re.match(r"[A-Za-z][\w ]*+[:=]", text):
        return bool(re.search(r"=\s*+\D", text))
    first, *rest = tokens(text) or [""]
    if not is_prose(text) or readers.claimants_of_line(text):
        return True
    if rest and get_close_matches(first.lower(), readers.catalog, 1, 0.8):
        is_misspelt = first.islower() and not any(map(is_naming, rest))
        return is_misspelt or bool(readers.claimants_of_line(" ".join(rest)))
    return bool(re.fullmatch(r"[a-z-]++ (?:\d++|\S{31,})", text)) and not is_naming(first)


def _with_captions(entry: Entry, readers: Readers) -> Entry:
    if puzzle := entry.puzzle:
        try:
            notes = [line for line in readers.page.only_instance() if line.number != entry.line]
            readers.ask(
                type(puzzle), lambda reader: reader.check_notes(notes, puzzle.arguments().split())
            )
        except InvalidInstance as error:
            return failure(0, error, type(puzzle), entry.line)
    return entry._replace(line=0)
