"""One glob chooses the same files in a folder and in either kind of store."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.globs import file_pattern
from tests.models.support import add_files, add_run, results

NAMES = ["a.txt", "b.csv", "[a].txt", "x/a.txt", "x/y/a.txt", "x/ya.txt", "^.txt", "new\nline"]
PATHS = sorted(f"/in/{name}" for name in NAMES)
CHOICES = {
    "*.csv": ["b.csv"],
    "in/?.txt": ["a.txt", "^.txt"],
    "in/[a].txt": ["a.txt", "[a].txt"],
    "/in/[!a-c].*": ["^.txt"],
    "in/[]^\\].txt": ["^.txt"],
    "[z-a].txt": [],
    "x/**/a.txt": ["x/a.txt", "x/y/a.txt"],
    "**/y/*": ["x/y/a.txt"],
    "./b.*": ["b.csv"],
    "new*": ["new\nline"],
    "A.txt": [],
}


def test_a_glob_means_the_same_everywhere(store, monkeypatch):
    add_files(store, add_run(store), dict.fromkeys(PATHS))
    monkeypatch.setattr("os.getcwd", lambda: "/in")
    for glob, names in CHOICES.items():
        expected = sorted(f"/in/{name}" for name in names)
        assert [path for path in PATHS if re.search(file_pattern(glob), path)] == expected, glob
        assert results(store, "source", source=glob) == expected, glob


@pytest.mark.filterwarnings("error::FutureWarning")
@settings(max_examples=300)
@given(st.text("ab[]!^-\\&|~: \n", min_size=1, max_size=7))
def test_a_name_that_is_pasted_finds_its_file(name):
    assert re.search(file_pattern(name), f"/in/{name}")
