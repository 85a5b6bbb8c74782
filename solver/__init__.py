"""Shortest solutions of puzzles.

>>> from solver import solve
>>> solve("water 4 5 3").length
6
"""

from solver.cell_puzzle import CellPuzzle, SlowSearchWarning
from solver.errors import IllegalMove, InvalidInstance, RuleError
from solver.library import explore, parse, solutions, solve
from solver.limits import Limits
from solver.parts import Parts
from solver.puzzle import Option, Puzzle
from solver.puzzles.chess import Chess
from solver.puzzles.clock import Clock
from solver.puzzles.fruitcake import Fruitcake
from solver.puzzles.water import Water
from solver.result import Engine, Result, Status
from solver.rules.rule import Rule
from solver.search.budget import LimitReached
from solver.search.exploring import Exploration, ExplorationStatus
from solver.search.paths import Style, replay, solution_text

__all__ = [
    "CellPuzzle",
    "Chess",
    "Clock",
    "Engine",
    "Exploration",
    "ExplorationStatus",
    "Fruitcake",
    "IllegalMove",
    "InvalidInstance",
    "LimitReached",
    "Limits",
    "Option",
    "Parts",
    "Puzzle",
    "Result",
    "Rule",
    "RuleError",
    "SlowSearchWarning",
    "Status",
    "Style",
    "Water",
    "explore",
    "parse",
    "replay",
    "solution_text",
    "solutions",
    "solve",
]
