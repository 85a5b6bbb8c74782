import os

import pytest

from pipeline.inputs.files import Finder, Found
from solver.puzzles import BUILT_IN
from solver.reading import Context

READ = ["a.TXT", "b/c.fen", "b/d", "b.water", "e.Chess", "licensed.txt"]
LEFT = [".hidden.txt", "LICENCE", "README.txt", "b/Solution-2.txt", "notes.md", "solution.txt"]


@pytest.fixture
def find(tmp_path):
    for name in [*READ, *LEFT, ".git/config"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()

    def find(*roots, **globs):
        finder = Finder([tmp_path / root for root in roots], BUILT_IN, **globs)
        return [os.path.relpath(found.path, tmp_path) for found in finder], finder.skipped

    return find


def test_folders_are_searched_in_sorted_order(find):
    assert find(".") == (READ, len(LEFT))


def test_globs(find):
    assert find(".", include=["*.md", "b/*.fen"])[0] == ["b/c.fen", "notes.md"]
    assert find(".", exclude=["b", "*.Chess"])[0] == ["a.TXT", "b.water", "licensed.txt"]


def test_a_named_file_is_always_read(find):
    assert find("solution.txt", "notes.md", exclude=["*"])[0] == ["solution.txt", "notes.md"]


def test_overlapping_paths_read_each_file_once(find):
    assert sorted(find("b", ".", "a.TXT", "b/d", "b")[0]) == sorted(READ)
    assert sorted(find(".", "b")[0]) == sorted(READ)


def test_a_file_that_cannot_be_read_is_one_entry_with_the_cause(tmp_path):
    (entry,) = Found(str(tmp_path / "gone.txt")).entries(Context(BUILT_IN))
    assert (entry.line, entry.puzzle) == (0, None)
    assert "cannot be read: No such file" in str(entry.error)
