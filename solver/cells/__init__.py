"""Rules as data. A state is a row of `cells`, and each `Rule` is one move in one place.

`moves` plays the rules in plain Python, and `solver.kernels.cells` runs the same list compiled.
"""

from solver.cells.puzzle import CellPuzzle, SlowSearchWarning
from solver.cells.rules import Rule

__all__ = ["CellPuzzle", "Rule", "SlowSearchWarning"]
