"""Rows as a terminal table, or in a format for other programs. In each, users' text stays text."""

import re
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple, TextIO

from pipeline.output.terminal import JOINERS, printable

Row = Sequence[Any]

_FORMULA = re.compile(rf"[\s{JOINERS}]*[-=+@]")
# Excel drops leading zeros and a sixteenth digit, and reads 12e3 as a number and 3-4 as a date.
_ALTERED_BY_EXCEL = re.compile(
    rf"{_FORMULA.pattern}|(0\d+|\d{{16,}}|\d+[eE]\d+|\d+([-/:]\d+){{1,2}})$"
)


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    EXCEL = "excel"
    JSON = "json"
    JSONL = "jsonl"
    MARKDOWN = "markdown"


class Column(NamedTuple):
    """How a terminal or a page shows a field. The other formats print every field as it is."""

    field: str
    show: Callable[[Any], str] = str
    heading: str | None = None
    right: bool = False
    shrink: str | None = None
    """Which end to cut, `start` or `end`, if the table is too wide. None keeps the cell whole."""

    @property
    def title(self) -> str:
        return self.heading or self.field

    def text(self, value: object) -> str:
        return "" if value is None else printable(self.show(value))


def write_rows(
    format: Format,
    fields: Sequence[str],
    rows: Iterable[Row],
    columns: Sequence[Column] | None = None,
    out: TextIO | None = None,
) -> None:
    """Print the rows, each a value for every field. All but the terminal table are streamed."""
    out = out or sys.stdout
    if format is Format.TABLE:
        records = (dict(zip(fields, row, strict=False)) for row in rows)
        lines = table_lines(records, columns or [Column(field) for field in fields])
        out.writelines(f"{line}\n" for line in lines)
    else:
        _WRITERS[format](fields, rows, out)


def table_lines(rows: Iterable[Mapping[Any, Any]], columns: Sequence[Column]) -> Iterable[str]:
    """A heading and then a line for each row, cut to fit a terminal where columns allow."""
    from rich.cells import cell_len

    table = [[column.title for column in columns]]
    table += ([column.text(row[column.field]) for column in columns] for row in rows)
    widths = [max(map(cell_len, cells)) for cells in zip(*table, strict=True)]
    if sys.stdout.isatty():  # A pipe gets it all, so that `grep` can find a path.
        widths = _fit(widths, columns)
    for cells in table:
        yield "  ".join(map(_padded, cells, widths, columns)).rstrip()


def _fit(widths: list[int], columns: Sequence[Column]) -> list[int]:
    """Narrow the widest of the columns that may shrink until the table fits."""
    room = shutil.get_terminal_size().columns - 2 * (len(widths) - 1)
    elastic = [index for index, column in enumerate(columns) if column.shrink]
    for index in elastic:
        widths[index] = min(widths[index], max(room, 8))
    while sum(widths) > room and elastic:
        widest = max(elastic, key=widths.__getitem__)
        if widths[widest] <= 8:
            break
        widths[widest] -= 1
    return widths


def _padded(cell: str, width: int, column: Column) -> str:
    from rich.cells import cell_len, set_cell_size

    if cell_len(cell) > width:
        if column.shrink == "start":
            return "…" + set_cell_size(cell[::-1], width - 1)[::-1]
        return set_cell_size(cell, width - 1) + "…"
    gap = " " * (width - cell_len(cell))
    return gap + cell if column.right else cell + gap


def _write_csv(
    fields: Sequence[str],
    rows: Iterable[Row],
    out: TextIO,
    line_end: str = "\n",
    misread: re.Pattern[str] = _FORMULA,
) -> None:
    import csv

    writer = csv.writer(out, lineterminator=line_end)
    writer.writerow(fields)
    writer.writerows(
        [as_text(cell, misread) if isinstance(cell, str) else cell for cell in row] for row in rows
    )


def _write_excel(fields: Sequence[str], rows: Iterable[Row], out: TextIO) -> None:
    out.write("\N{BYTE ORDER MARK}")  # Without it, Excel takes UTF-8 for the system's code page.
    exact = ([str(c) if isinstance(c, int) and c >= 10**15 else c for c in row] for row in rows)
    _write_csv(fields, exact, out, "\r\n", _ALTERED_BY_EXCEL)


def as_text(text: str, misread: re.Pattern[str]) -> str:
    """A leading apostrophe makes a spreadsheet read the cell as text."""
    text = printable(text)
    return f"'{text}" if misread.match(text) else text


def _json_objects(fields: Sequence[str], rows: Iterable[Row]) -> Iterable[str]:
    import json

    encode = json.JSONEncoder(default=str).encode
    return (encode(dict(zip(fields, row, strict=True))) for row in rows)


def _write_json(fields: Sequence[str], rows: Iterable[Row], out: TextIO) -> None:
    separator = "[\n"
    for line in _json_objects(fields, rows):
        out.write(f"{separator}  {line}")
        separator = ",\n"
    out.write("[]\n" if separator == "[\n" else "\n]\n")


def _write_jsonl(fields: Sequence[str], rows: Iterable[Row], out: TextIO) -> None:
    out.writelines(f"{line}\n" for line in _json_objects(fields, rows))


def _write_markdown(fields: Sequence[str], rows: Iterable[Row], out: TextIO) -> None:
    out.write(f"| {' | '.join(fields)} |\n|{'---|' * len(fields)}\n")
    for row in rows:
        cells = ("" if cell is None else markdown_text(str(cell)) for cell in row)
        out.write(f"| {' | '.join(cells)} |\n")


def markdown_text(text: str) -> str:
    r"""Text that Markdown shows as it is, in a table cell too.

    >>> print(markdown_text("a|b <i>"))
    a\|b &lt;i&gt;
    """
    escaped = re.sub(r"[\\`*_\[\]|~$]", r"\\\g<0>", printable(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


_WRITERS = {
    Format.CSV: _write_csv,
    Format.EXCEL: _write_excel,
    Format.JSON: _write_json,
    Format.JSONL: _write_jsonl,
    Format.MARKDOWN: _write_markdown,
}
