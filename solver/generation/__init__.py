"""Making new instances. A `recipe` proposes candidates, and `generate` sifts them.

>>> print(*generate(WaterRecipe(Wanted(min_length=8)), count=2, seed=1), sep=", ")
water 1 13 10, water 3 17 5
"""

from collections.abc import Mapping
from typing import Any

from solver.generation.chess import ChessRecipe
from solver.generation.clock import ClockRecipe
from solver.generation.fruitcake import FruitcakeRecipe
from solver.generation.recipe import CannotGenerate, PluginRecipe, Recipe, Wanted
from solver.generation.sifting import generate
from solver.generation.water import WaterRecipe

RECIPES: Mapping[str, type[Recipe[Any]]] = {
    "clock": ClockRecipe,
    "water": WaterRecipe,
    "fruitcake": FruitcakeRecipe,
    "chess": ChessRecipe,
}

__all__ = [
    "RECIPES",
    "CannotGenerate",
    "ChessRecipe",
    "ClockRecipe",
    "FruitcakeRecipe",
    "PluginRecipe",
    "Recipe",
    "Wanted",
    "WaterRecipe",
    "generate",
]
