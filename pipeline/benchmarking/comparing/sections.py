"""A report as titled sections, which a terminal, Markdown and a web page each set their own way."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pipeline.output.tabular import Column, Format, markdown_text, table_lines, write_rows
from pipeline.output.terminal import printable

MOST_ROWS = 20


class Section(NamedTuple):
    title: str
    sentences: Sequence[str] = ()
    columns: Sequence[Column] = ()
    rows: Sequence[Sequence[str]] = ()
    """Ready to show, with a cell for each column."""
    notes: Sequence[str] = ()
    """The project's own words, in which backticks mark commands."""
    tone: str = ""
    """`good`, `warn`, `bad` or `plain` for a section that a page must put first."""

    @property
    def headings(self) -> list[str]:
        return [column.field for column in self.columns]

    @property
    def records(self) -> list[dict[str, str]]:
        return [dict(zip(self.headings, row, strict=True)) for row in self.rows]


def print_plain(sections: Iterable[Section]) -> None:
    print("\n\n".join("\n".join(_plain_lines(section)) for section in sections))


def print_markdown(sections: Iterable[Section]) -> None:
    for section in sections:
        print(f"### {markdown_text(section.title)}\n")
        for sentence in section.sentences:
            print(f"{markdown_text(sentence)}\n")
        if section.rows:
            write_rows(Format.MARKDOWN, section.headings, section.rows)
            print()
        sys.stdout.writelines(f"{note}\n\n" for note in section.notes)


def _plain_lines(section: Section) -> Iterator[str]:
    yield printable(section.title)
    yield from _wrapped(section.sentences)
    if section.rows:
        yield from table_lines(section.headings, section.rows, section.columns)
    yield from _wrapped(section.notes)


def _wrapped(sentences: Iterable[str]) -> Iterator[str]:
    width = max(40, shutil.get_terminal_size().columns)
    for sentence in sentences:
        yield from textwrap.wrap(printable(sentence), width, break_on_hyphens=False)
