"""Judging anybody's solution file by replaying it under the rules.

>>> from solver import parse, solve
>>> clock = parse("clock 15 2 14")
>>> mark(clock, "Step 0: 2\\nStep 1: 1\\nStep 2: 14\\n", solve(clock)).message
"line 3: expected a state one move after '1', got '14'"

Marks follow the replay. A line that holds a move or a state is never passed over. Any other line
between states is, since the chain of states is the check. Moves alone have no such check, so among
them a line that cannot be understood makes the file unreadable. Only a broken rule is illegal.
"""

from solver.marking.marks import mark
from solver.marking.notation import Notation
from solver.marking.verdicts import Mark, Verdict

__all__ = ["Mark", "Notation", "Verdict", "mark"]
