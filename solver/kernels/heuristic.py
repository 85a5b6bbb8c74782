"""IDA*: depth-first rounds under a rising limit. The compiled twin of `solver.search.own_bound`.

The limit never passes the shortest length, so the first path found is the first shortest one. A big
round is cut into `pieces`, each the paths with one `prefix`. Threads take those in move order, and
the earliest that succeeds has the answer.
"""

from functools import partial
from itertools import count
from typing import Any

import cython
from cython.cimports.solver.kernels.account import Account
from cython.cimports.solver.kernels.estimator import NEVER, Estimator
from cython.cimports.solver.kernels.kernel import Kernel
from cython.cimports.solver.kernels.native import word

from solver.kernels.threads import together
from solver.kernels.walker import Path, Walker

BIG_ROUND = 2**20
PIECES_A_THREAD = 32
LONGEST_PREFIX = 64


def search(kernel: Kernel, estimator: Estimator, budget: object) -> list[str] | None:
    rounds, path = Rounds(kernel, estimator, budget), None
    while path is None and not rounds.are_over:
        path = rounds.next()
    return path


@cython.final
@cython.cclass
class Rounds:
    limit = cython.declare(word, visibility="readonly")
    """No path is shorter."""
    forecast = cython.declare(word, visibility="readonly")
    """About how many states the next round will take."""
    last_size: word
    kernel: Kernel
    estimator: Estimator
    account: Account
    walkers: list[Any]
    pieces: Any
    wanted: word
    """How many of the pieces could still have the answer."""
    found: dict[int, Path]

    def __init__(self, kernel: Kernel, estimator: Estimator, budget: object) -> None:
        """It goes on from the depth and the states that the budget has reached."""
        self.kernel, self.estimator, self.account = kernel, estimator, Account(budget)
        self.limit, self.account.states = max(budget.depth, estimator.least), budget.states or 1
        self.walkers, self.found = [self._walker()], {}
        self.account.close()

    @property
    def are_over(self) -> bool:
        """Whether it is proved that there is no path."""
        return self.limit >= NEVER

    def next(self) -> list[str] | None:
        """The path, if its length is the limit. Otherwise the limit rises."""
        account, before = self.account, self.account.states
        account.depth = self.limit
        account.report()
        prefixes = self._prefixes()
        self.pieces, self.wanted = count(), len(prefixes)
        while self._share(prefixes):
            pass
        account.close()
        if self.found:
            return [self.kernel.move_name(move) for move in self.found[min(self.found)]]
        size = account.states - before + 1
        self.forecast, self.last_size = size * min(16, size / (self.last_size or size)), size
        self.limit = min([walker.least_cut_off() for walker in self.walkers])
        return None

    def _prefixes(self) -> list[Path]:
        prefixes: list[Path] = [()]
        walk = self.walkers[0].walk
        for length in range(1, min(self.limit, LONGEST_PREFIX) if self.forecast > BIG_ROUND else 0):
            if len(prefixes) < PIECES_A_THREAD * max(2, self.account.budget.threads):
                prefixes = [p for each in prefixes for p in walk(each, length, self.limit)]
        return prefixes

    def _share(self, prefixes: list[Path]) -> bool:
        """Search the pieces. Returns early, with True, if cores have come free or been taken."""
        budget, is_done = self.account.budget, []
        threads = budget.threads

        def work(walker: Any) -> None:
            while budget.threads == threads:
                if (piece := next(self.pieces)) >= self.wanted:
                    is_done.append(True)
                    break
                is_wanted = partial(self._is_wanted, piece)
                for path in walker.walk(prefixes[piece], self.limit, self.limit, is_wanted):
                    self.found[piece] = path
                    self.wanted = min(self.found)

        hands = max(1, min(threads, len(prefixes)))
        self.walkers += [self._walker() for _ in range(hands - len(self.walkers))]
        together(work, self.walkers[:hands], self._stop)
        return not is_done

    def _walker(self) -> Walker:
        return Walker(self.kernel, self.estimator, self.account)

    def _is_wanted(self, piece: int) -> bool:
        return piece < self.wanted

    def _stop(self) -> None:
        self.wanted = 0
