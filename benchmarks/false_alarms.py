"""How often `compare` claims a change that is not there, and misses one that is.

Three copies of the code take turns, trial after trial: two are identical, and in the third every
search burns a fifth more CPU time. The twins are compared within a trial, which is interleaved, and
across trials, which is not. Any verdict of a change, overall or for one group, counts as a claim.

    python -m benchmarks.false_alarms [--trials 40] [--db FILE]
"""

import argparse
import shutil
import sys
from collections.abc import Sequence
from itertools import permutations
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from models.database import Access, Store, open_store
from models.records import Source
from pipeline.benchmarking.client import Parameters
from pipeline.benchmarking.comparing.comparison import Comparison
from pipeline.benchmarking.comparing.samples import MeasuredRun, load_run
from pipeline.benchmarking.comparing.statistics import RunVerdict
from pipeline.benchmarking.revisions import Revision, hash_of, running_code
from pipeline.benchmarking.session import Session
from pipeline.benchmarking.variants import COMPILED, Variant, assign_cases
from pipeline.output.tabular import Format, write_rows
from pipeline.output.terminal import say
from solver import Limits

# Far fewer than benchmarks/suite has, which makes each comparison quicker and noisier.
INSTANCES = (
    "clock 1440 1 700",
    "water 50 97 89 83",
    "water 200 401 397 389",
    "fruitcake d m osnal tower=any word=almonds",
    "fruitcake o dals mn tower=any word=almonds",
    "chess PPN1/Q1R1/1PRP/RPP1",
    "chess 2BP2/BQBP2/P3B1/N5/3Q2/3PB1 rules=solo",
)
ROUNDS = 5
MOST_FALSE_ALARMS, LEAST_CAUGHT = 2 / 40, 9 / 10

# The debt is paid in lumps, since reading the clock would add more than a fifth to a quick search.
SLOWDOWN = """

_at_full_speed, _debt = search, 0.0


def search(*arguments, **keywords):
    global _debt
    result = _at_full_speed(*arguments, **keywords)
    _debt += 0.2 * result.cpu_seconds
    if _debt > 100e-6:
        until, _debt = cpu_time() + _debt, 0.0
        while cpu_time() < until:
            pass
    return result
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--trials", type=int, default=40)
    parser.add_argument("--db", help="keep the runs in this store")
    options = parser.parse_args()
    if options.trials < 2:
        parser.error("separate runs need at least two trials")
    with (
        TemporaryDirectory() as scratch,
        open_store(options.db or f"{scratch}/runs.db", Access.CREATE) as store,
    ):
        trials = measure(store, Path(scratch), options.trials)
    sys.exit(0 if judge(trials) else 1)


def measure(store: Store, scratch: Path, count: int) -> list[list[MeasuredRun]]:
    variants = [
        Variant(name, copy_of_the_code(scratch / name, edit), COMPILED)
        for name, edit in (("first", ""), ("twin", ""), ("slowed", SLOWDOWN))
    ]
    parameters = Parameters(Limits(60, 2**30))
    assign_cases(variants, INSTANCES, parameters)
    trials = []
    for number in range(1, count + 1):
        say(f"Trial {number} of {count}")
        sources = [Source(__file__, 0, None, instance) for instance in INSTANCES]
        session = Session(store, variants, sources, parameters)
        trials.append([load_run(store, id) for id in session.run(ROUNDS)])
    return trials


def copy_of_the_code(root: Path, edit: str) -> Revision:
    original = running_code(compiled=True).root
    for package in ("models", "pipeline", "solver"):
        shutil.copytree(original / package, root / package)
    with (root / "solver" / "search" / "searching.py").open("a") as source:
        source.write(edit)
    return Revision(root.name, root, hash_of(root))


def judge(trials: Sequence[Sequence[MeasuredRun]]) -> bool:
    firsts, twins, slowed = zip(*trials, strict=True)
    far_twins = twins[len(twins) // 2 :] + twins[: len(twins) // 2]
    together, apart, changed = (
        list(map(Comparison, firsts, others)) for others in (twins, far_twins, slowed)
    )
    every_pairing = [Comparison(a[0], b[1]) for a, b in permutations(trials, 2)]
    write_rows(
        Format.TABLE,
        ("comparison", "trials", "slower", "faster", "ratios", "median interval"),
        [
            tally("identical, interleaved", together),
            tally("identical, separate", apart),
            tally("identical, every pairing", every_pairing),
            tally("20% slower, interleaved", changed),
        ],
    )
    loads = [first.run.conditions.load or 0 for first in firsts]
    print(f"{firsts[0].run.conditions.cpu}, load {min(loads):.1f} to {max(loads):.1f}")
    false_alarms = max(
        sum(each.verdict is not RunVerdict.NO_CHANGE for each in some) for some in (together, apart)
    )
    caught = sum(each.verdict is RunVerdict.SLOWER for each in changed)
    return false_alarms / len(trials) <= MOST_FALSE_ALARMS and caught / len(trials) >= LEAST_CAUGHT


def tally(name: str, comparisons: Sequence[Comparison]) -> tuple[object, ...]:
    verdicts = [each.verdict for each in comparisons]
    estimates = [each.overall.estimate for each in comparisons if each.overall]
    ratios = [estimate.ratio for estimate in estimates]
    margin = median(estimate.high / estimate.ratio - 1 for estimate in estimates)
    return (
        *(
            name,
            len(verdicts),
            verdicts.count(RunVerdict.SLOWER),
            verdicts.count(RunVerdict.FASTER),
        ),
        *(f"{min(ratios):.2f} to {max(ratios):.2f}", f"±{margin:.1%}"),
    )


if __name__ == "__main__":
    main()
