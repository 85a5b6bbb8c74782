import io
import json

import pytest

from pipeline.tabular import Column, Format, write_rows

HOSTILE = "=1+1|[red]<b>\x1b[31m\n"


def written(format, rows, columns=None):
    out = io.StringIO()
    write_rows(format, ("name", "size"), rows, columns, out)
    return out.getvalue()


@pytest.mark.parametrize(
    ("format", "line"),
    [
        (Format.TABLE, r"=1+1|[red]<b>\x1b[31m\n  -1"),
        (Format.CSV, r"'=1+1|[red]<b>\x1b[31m\n,-1"),
        (Format.MARKDOWN, r"| =1+1\|\[red\]&lt;b&gt;\\x1b\[31m\\n | -1 |"),
    ],
)
def test_text_stays_text(format, line):
    assert written(format, [(HOSTILE, -1)]).splitlines()[-1] == line


@pytest.mark.parametrize("count", [0, 1, 3])
def test_json_is_exact(count):
    expected = [{"name": HOSTILE, "size": None}] * count
    rows = [(HOSTILE, None)] * count
    assert json.loads(written(Format.JSON, rows)) == expected
    assert list(map(json.loads, written(Format.JSONL, rows).splitlines())) == expected


def test_wide_characters_are_cut_by_the_room_they_take(monkeypatch):
    monkeypatch.setenv("COLUMNS", "15")
    columns = [Column("name", shrink="start"), Column("size", right=True)]
    assert written(Format.TABLE, [("一二三四五六七八", 7)], columns) == (
        "name       size\n…五六七八     7\n"
    )
