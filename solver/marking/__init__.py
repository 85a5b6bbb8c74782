"""Judging anybody's solution file by replaying it under the rules.

>>> from solver import parse, solve
>>> clock = parse("clock 15 2 14")
>>> mark(clock, "Step 0: 2\\nStep 1: 1\\nStep 2: 14\\n", solve(clock)).message
"line 3: expected a state one move after '1', got '14'"

`script` turns each line into moves, a state, a claim of no solution, or noise, and `replay` follows
them. Noise between states is passed over, since each state checks the one before. Moves alone have
no such check, so noise among them makes a file unreadable. Only a broken rule is illegal.
"""

from solver.marking.directions import Directions
from solver.marking.marks import mark
from solver.marking.notation import Notation
from solver.marking.verdicts import Mark, Verdict

__all__ = ["Directions", "Mark", "Notation", "Verdict", "mark"]
