import csv
import io
import json

import pytest

from pipeline.output.tabular import Column, Format, write_rows
from solver.errors import quote

PERSIAN = "نیک\u200cبخت"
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
        (Format.EXCEL, r"'=1+1|[red]<b>\x1b[31m\n,-1"),
        (Format.MARKDOWN, r"| =1+1\|\[red\]&lt;b&gt;\\x1b\[31m\\n | -1 |"),
    ],
)
def test_text_stays_text(format, line):
    assert written(format, [(HOSTILE, -1)]).splitlines()[-1] == line


@pytest.mark.parametrize("format", [Format.TABLE, Format.CSV, Format.EXCEL, Format.MARKDOWN])
def test_joiners_and_spaces_are_spelling_and_other_invisible_characters_are_shown(format):
    for name in (PERSIAN, "क्\u200dष", "山田\u3000太郎", "de\xa0Vries"):
        assert name in written(format, [(name, 1)])
    for char in "\u202e\u2066\u200f\u200b\u2028\x9b\ufeff":
        assert ascii(char)[1:-1] in written(format, [(f"a{char}b", 1)])


def test_a_quoted_name_keeps_its_joiner_and_a_stray_one_is_shown():
    assert quote(PERSIAN) == f"'{PERSIAN}'"
    assert quote("15\u200c") == r"'15\u200c'"
    assert quote(r"é\u200c") == r"'é\\u200c'"


def test_only_excel_gets_a_byte_order_mark():
    assert written(Format.CSV, [("José", 1)]).encode() == b"name,size\nJos\xc3\xa9,1\n"
    assert written(Format.EXCEL, [("José", 1)]).encode() == (
        b"\xef\xbb\xbfname,size\r\nJos\xc3\xa9,1\r\n"
    )


def test_text_that_excel_would_alter_is_marked_as_text():
    def cells(format, names):
        lines = written(format, [(name, 1) for name in names]).splitlines()
        return [name for name, _ in csv.reader(lines[1:])]

    altered, kept = ["007", "1234567890123456", "12e3", "3-4", "1/2/3"], ["0", "410", "007 Bond"]
    assert cells(Format.EXCEL, altered + kept) == [f"'{name}" for name in altered] + kept
    assert cells(Format.EXCEL, [10**15 - 1, 10**15]) == ["9" * 15, f"'{10**15}"]
    assert cells(Format.CSV, altered) == altered
    assert cells(Format.CSV, ["\u200d\xa0=1"]) == ["'\u200d\xa0=1"]


@pytest.mark.parametrize("count", [0, 1, 3])
def test_json_is_exact(count):
    expected = [{"name": HOSTILE, "size": None}] * count
    rows = [(HOSTILE, None)] * count
    assert json.loads(written(Format.JSON, rows)) == expected
    assert list(map(json.loads, written(Format.JSONL, rows).splitlines())) == expected


def test_wide_characters_are_cut_by_the_room_they_take(monkeypatch):
    monkeypatch.setenv("COLUMNS", "15")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    columns = [Column("name", shrink="start"), Column("size", right=True)]
    assert written(Format.TABLE, [("一二三四五六七八", 7)], columns) == (
        "name       size\n…五六七八     7\n"
    )
