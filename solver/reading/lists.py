"""Lines that are an instance each, of any puzzle."""

import re
from collections.abc import Iterable, Iterator

from solver.errors import InvalidInstance, quote
from solver.oneline import unknown_puzzle
from solver.puzzle import AnyPuzzle
from solver.reading.captions import COMMENT_ADVICE
from solver.reading.entries import Entry, TooSlow, build_checked, failure
from solver.reading.naming import find_name
from solver.reading.page import is_wrapping
from solver.reading.readers import Readers
from solver.reading.text import Line, plain, tokens, without_comment

_PLAIN_WORDS = re.compile(r"[a-zA-Z0-9/,| -]{1,1000}")


def read_list(lines: Iterable[tuple[int, str]], readers: Readers) -> Iterator[Entry]:
    catalog, options, context = readers.catalog, readers.page.options, readers.page.context
    is_plain = _PLAIN_WORDS.fullmatch
    for number, text in lines:
        name, _, rest = text.partition(" ")
        if (kind := catalog.get(name)) and is_plain(rest):
            try:  # Nearly every line is a one-line form, which needs no reader.
                puzzle = build_checked(kind, rest.split(), options.for_puzzle(kind), context)
                yield Entry(number, puzzle, None, name)
                continue
            except TooSlow as error:
                yield failure(number, error, kind, number)
                continue
            except InvalidInstance:
                pass  # It may only be untidy.
        if number in options.lines:
            try:
                options.check(options.lines[number])
            except InvalidInstance as error:
                yield failure(number, error, None, number)
        elif without_comment(text).strip("\t ,;") and not is_wrapping(text):
            yield read_line(Line(number, text), readers)


def read_line(line: Line, readers: Readers) -> Entry:
    """The instance on a line that still has its comment."""
    number, raw = line
    text, kind = without_comment(raw).rstrip(), None
    try:
        if named := find_name(text.lstrip(), readers.catalog):
            kind, raw = named.kind, named.arguments + raw[len(text) :]
        else:
            kind = _kind_of_unnamed(Line(number, plain(text).lstrip()), readers)
        draft = readers.ask(kind, lambda reader: reader.draft(Line(number, raw)))
    except InvalidInstance as error:
        return failure(number, error, kind, number)
    return readers.entry(kind, draft)


def _kind_of_unnamed(line: Line, readers: Readers) -> type[AnyPuzzle]:
    number, text = line
    if setting := re.fullmatch(r"([A-Za-z][\w-]*+)\s*+[:=]\s*+[^\s/]*+", text):
        raise InvalidInstance(f"unknown option {quote(setting[1])}; {COMMENT_ADVICE}")
    if len(kinds := readers.claimants_of_line(text)) > 1:
        raise readers.tie(kinds, number)
    if kinds:
        return kinds[0]
    if (first := (tokens(text) or [text])[0])[:1].isalpha():
        raise unknown_puzzle(first, readers.catalog)
    raise InvalidInstance(
        f"{quote(text)} is not an instance; in a list, each line starts with a puzzle's name, "
        "and notes start with #"
    )
