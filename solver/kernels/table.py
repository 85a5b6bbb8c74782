"""One sweep from the goals over the whole space, kept as two bits a key."""

from collections.abc import Callable, Iterable

import cython
from cython.cimports.solver.kernels.account import Account
from cython.cimports.solver.kernels.batch import Batch, unpack
from cython.cimports.solver.kernels.kernel import Kernel
from cython.cimports.solver.kernels.seen import Seen
from cython.cimports.solver.kernels.sweep import Sweep, descend

from solver.kernels.dense import Dense


def fill(kernel: Kernel, marks: cython.uchar[::1], budget: object) -> list[int]:
    """Write the marks into a zeroed array. Returns the number of states at each distance."""
    space = Dense(kernel, budget, marks)
    space.sweep(kernel.goals)
    return space.layers


@cython.cclass
class Downhill:
    """Answers instances from a filled array."""

    marks: cython.const[cython.uchar][::1]

    def __init__(self, marks: cython.const[cython.uchar][::1]) -> None:
        self.marks = marks

    def search(self, kernel: Kernel, budget: object) -> list[str] | None:
        if kernel.key_range // 4 >= cython.cast(cython.size_t, self.marks.shape[0]):
            raise ValueError("the table is too small to be this instance's")
        account: Account = Account(budget)
        distances: Seen = Seen(kernel, account)
        distances.marks = cython.cast(cython.p_uchar, cython.address(self.marks[0]))
        batch: Batch = Batch(kernel, account, 1)
        unpack(kernel.start, batch.states)
        path = descend(kernel, distances, batch.states, batch)
        account.states = 1 + len(path or ())
        account.close()
        return path


def paths_of_length(
    kernel: Kernel, length: cython.size_t, choose: Callable[[int], Iterable[int]], budget: object
) -> list[list[str]]:
    """Paths from the start to some of the states that far away, chosen given how many there are."""
    sweep: Sweep = Sweep(kernel, Account(budget), traced=True)
    sweep.plant(kernel.start)
    with cython.nogil:
        while sweep.depth < length and sweep.first < sweep.count:
            sweep.advance(None, 0)
    return [sweep.path_to(sweep.first + place) for place in choose(sweep.count - sweep.first)]
