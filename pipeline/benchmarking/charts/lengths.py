"""How the lengths of the answers are dealt into charts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from pipeline.benchmarking.charts import figures
from pipeline.benchmarking.charts.canvas import Chart, few_enough
from pipeline.output.terminal import counted

_FAR_OUT = 3  # Interquartile ranges, as in a box plot.
_NEVER_FAR = 40  # Moves.


def of_lengths(answers: Iterable[tuple[str, int]]) -> Iterator[Chart]:
    by_puzzle = defaultdict(list)
    for puzzle, length in answers:
        by_puzzle[puzzle].append(length)
    if not by_puzzle:
        return
    series = {name: np.array(some) for name, some in few_enough(by_puzzle).items()}
    every = np.concatenate(list(series.values()))
    # A few very long answers would squeeze all the rest into one bar, so they get their own chart.
    low, high = np.percentile(every, (25, 75), method="nearest")
    fence = high + max(_FAR_OUT * (high - low), _NEVER_FAR)
    far = every[every > fence]
    remark = f"The next chart has {counted(len(far), 'longer answer')}." if len(far) else ""
    yield figures.lengths({name: some[some <= fence] for name, some in series.items()}, remark)
    if len(far):
        longer = {name: some[some > fence] for name, some in series.items()}
        remark = f"The very longest has {far.max():,} moves."
        yield figures.lengths(longer, remark, "The longest answers")
