import re

from solver import solve
from solver.puzzles import BUILT_IN
from tests.solver.reading.support import read
from tests.support import ROOT


def test_each_puzzle_has_an_example_that_reads_and_solves_as_the_manual_says():
    manual = (ROOT / "docs" / "puzzles.md").read_text(encoding="utf-8")
    examples = re.findall(r"This file is `(.+)`, solved in (\d+) moves:\n\n```\n([^`]+)```", manual)
    assert [instance.split()[0] for instance, _, _ in examples] == list(BUILT_IN)
    for instance, length, text in examples:
        assert read(text) == instance
        assert solve(instance).length == int(length)
