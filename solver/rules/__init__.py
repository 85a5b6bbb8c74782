"""Rules as data. A state is a row of cells, and each `Rule` is one move in one place.

`moves` plays the rules in plain Python, and `solver.kernels.cells` runs the same list compiled.
"""

from solver.rules.puzzle import CellPuzzle, SlowSearchWarning
from solver.rules.rule import Rule

__all__ = ["CellPuzzle", "Rule", "SlowSearchWarning"]
