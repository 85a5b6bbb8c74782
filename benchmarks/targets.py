"""Measure the speed targets and print them as a Markdown table. `make bench` runs this."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks import bounds, cells, comparisons, functions, spaces, twsearch
from benchmarks.measuring import Bench, Figure
from pipeline.run.conditions import observe
from solver import Engine, Limits, kernels
from solver.sources import solver_hash


def main() -> None:
    modules = comparisons, cells, functions, bounds, twsearch, spaces
    every = [comparison for module in modules for comparison in module.COMPARISONS]
    by_name = {comparison.__name__: comparison for comparison in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"only these, of: {', '.join(by_name)}")
    parser.add_argument("--rounds", type=int, default=3, help="each figure is the best of so many")
    parser.add_argument("--peers", type=Path, help="an environment with the peers' packages")
    parser.add_argument("--twsearch", type=Path, help="its program, as built in its own checkout")
    arguments = parser.parse_args()
    twsearch_program = arguments.twsearch and arguments.twsearch.absolute()
    if unknown := set(arguments.names) - set(by_name):
        parser.error(f"no such comparison: {', '.join(sorted(unknown))}")
    if problem := kernels.problem():
        sys.exit(problem)

    here = observe("bench", None, Engine.AUTO, Limits(), 2, solver_hash())
    print(f"{here.cpu}, {here.python}, load {here.load:.1f}, best of {arguments.rounds}\n")
    print("| Work | Beside | Ours | Theirs | Result | Target |\n|---|---|--:|--:|---|---|")
    for name in arguments.names or by_name:
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(arguments.rounds, Path(folder), arguments.peers, twsearch_program)
            for figure in by_name[name](bench):
                print(_row(figure), flush=True)


def _row(figure: Figure) -> str:
    if figure.theirs is None:
        return f"| {figure.work} | | {_number(figure.ours)} {figure.unit} | | | |"
    ratio, most = figure.ours / figure.theirs, figure.most
    if most is None:
        result, target = f"{_number(ratio)} times", ""
    elif most < 0.5 or 0.5 < most < 1:
        result, target = f"{_number(1 / ratio)} times faster", f"at least {1 / most:g}"
    else:
        result, target = f"{_number(ratio)} times", f"at most {most:g}"
    missed = ", **missed**" if most is not None and ratio > most else ""
    amounts = [f"{_number(amount)} {figure.unit}" for amount in (figure.ours, figure.theirs)]
    return f"| {' | '.join([figure.work, figure.beside, *amounts, result, target + missed])} |"


def _number(value: float) -> str:
    return f"{value:.3g}" if value < 999 else f"{value:,.0f}"


if __name__ == "__main__":
    main()
