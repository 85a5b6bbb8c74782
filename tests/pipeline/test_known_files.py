"""Files that were once misread or mismarked, each with its right answer."""

from argparse import ArgumentParser

import pytest

from pipeline.inputs.plugins import load_rulebook
from solver import solve
from solver.marking import mark
from solver.reading import Context, read_entries
from solver.reading.text import decode
from tests.support import DATA, ROOT, read_tsv

COMMAND = ArgumentParser()
COMMAND.add_argument("files", nargs="+")
COMMAND.add_argument("--plugin", action="append", default=[])
COMMAND.add_argument("--puzzle")


def length_of(puzzle):
    result = solve(puzzle)
    return str(result.status if result.length is None else result.length)


@pytest.mark.parametrize(
    "case", read_tsv(DATA / "files" / "cases.tsv"), ids=lambda case: case["folder"]
)
def test_a_file_has_its_right_answer(case):
    folder, right = DATA / "files" / case["folder"], case["right"].split(" | ")
    words = [word.replace("EXAMPLES", str(ROOT / "examples")) for word in case["command"].split()]
    command = COMMAND.parse_args(words[1:])
    start, *solutions = (folder / name for name in command.files)
    catalog = load_rulebook([folder / name for name in command.plugin]).catalog
    entries = read_entries(start.read_bytes(), start.name, Context(catalog, command.puzzle))
    puzzles = [entry.puzzle for entry in entries]
    if solutions:
        answers = [mark(*puzzles, decode(solutions[0].read_bytes()), solve(*puzzles)).verdict]
    else:
        answers = [
            "; ".join(show(puzzle) if puzzle else "invalid" for puzzle in puzzles)
            for show in (str, length_of)
        ]
    assert set(answers) & set(right), answers
