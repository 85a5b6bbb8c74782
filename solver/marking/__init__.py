"""Judging anybody's solution file by replaying it under the rules.

>>> from solver import parse, solve
>>> clock = parse("clock 15 2 14")
>>> mark(clock, "Step 0: 2\\nStep 1: 1\\nStep 2: 14\\n", solve(clock)).message
"line 3: expected a state one move after '1', got '14'"
"""

from solver.marking.marks import mark
from solver.marking.verdicts import Mark, Verdict

__all__ = ["Mark", "Verdict", "mark"]
