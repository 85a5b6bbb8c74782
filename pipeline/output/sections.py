"""A report as titled sections, which a terminal, Markdown and a web page each set their own way."""

import re
import shutil
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pipeline.output.tabular import Column, Format, markdown_text, table_lines, write_rows
from pipeline.output.terminal import printable

_FIGURE = re.compile(r"([\d,.]+( \S+)?)?")


class Section(NamedTuple):
    title: str
    sentences: Sequence[str] = ()
    rows: Sequence[Mapping[str, str]] = ()
    """By heading, the cells as they are to be shown."""
    notes: Sequence[str] = ()
    """The project's own words, in which backticks mark commands."""
    tone: str = ""
    """`good`, `warn`, `bad` or `plain` for a section that a page must put first."""

    @property
    def columns(self) -> list[Column]:
        """Figures go to the right, and words give way if there is no room."""
        return [
            Column(heading, right=True)
            if all(_FIGURE.fullmatch(row[heading]) for row in self.rows)
            else Column(heading, shrink="end")
            for heading in self.rows[0]
        ]


def print_plain(sections: Iterable[Section]) -> None:
    print("\n\n".join("\n".join(_plain_lines(section)) for section in sections))


def print_markdown(sections: Iterable[Section]) -> None:
    for title, sentences, rows, notes, _ in sections:
        print(f"### {markdown_text(title)}", *map(markdown_text, sentences), "", sep="\n\n", end="")
        if rows:
            write_rows(Format.MARKDOWN, [*rows[0]], ([*row.values()] for row in rows))
            print()
        print(*notes, "", sep="\n\n", end="")


def _plain_lines(section: Section) -> Iterator[str]:
    yield printable(section.title)
    yield from _wrapped(section.sentences)
    if section.rows:
        yield from table_lines(section.rows, section.columns)
    yield from _wrapped(section.notes)


def _wrapped(sentences: Iterable[str]) -> Iterator[str]:
    width = max(40, shutil.get_terminal_size().columns)
    for sentence in sentences:
        yield from textwrap.wrap(printable(sentence), width, break_on_hyphens=False)
