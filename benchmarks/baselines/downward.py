"""Tower of Fruitcake as a planning task, for Fast Downward."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

# Each tower's base is a thing to stand on, as in the usual model of the Towers of Hanoi.
DOMAIN = """
(define (domain fruitcake)
  (:requirements :strips :typing :equality)
  (:types thing - object letter - thing)
  (:predicates (on ?letter - letter ?below - thing) (clear ?thing - thing))
  (:action move
    :parameters (?letter - letter ?from ?to - thing)
    :precondition (and (on ?letter ?from) (clear ?letter) (clear ?to) (not (= ?letter ?to)))
    :effect (and (on ?letter ?to) (clear ?from) (not (on ?letter ?from)) (not (clear ?to)))))
"""


def command(environment: Path, towers: Sequence[str], folder: Path) -> list[str]:
    """Write the task into the folder. The command, run there, leaves its plan in `sas_plan`."""
    stacks = [[f"base{number}", *tower] for number, tower in enumerate(towers)]
    facts = " ".join(f"{_stacked(stack)} (clear {stack[-1]})" for stack in stacks)
    (folder / "domain.pddl").write_text(DOMAIN)
    (folder / "task.pddl").write_text(
        "(define (problem task) (:domain fruitcake)"
        f" (:objects {' '.join('fruitcake')} - letter base0 base1 base2 - thing)"
        f" (:init {facts}) (:goal (and {_stacked(['base0', *'fruitcake'])})))"
    )
    driver = next(environment.absolute().rglob("fast-downward.py"))
    python = environment.absolute() / "bin" / "python"
    return [str(python), str(driver), "domain.pddl", "task.pddl", "--search", "astar(ipdb())"]


def plan_length(folder: Path) -> int:
    return sum(line.startswith("(") for line in (folder / "sas_plan").read_text().splitlines())


def _stacked(stack: Sequence[str]) -> str:
    return " ".join(f"(on {above} {below})" for below, above in pairwise(stack))
