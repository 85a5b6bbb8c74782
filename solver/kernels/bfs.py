"""Breadth-first search: the compiled twin of `solver.search.python`."""

import cython
from cython.cimports.solver.kernels.account import Account
from cython.cimports.solver.kernels.kernel import Kernel
from cython.cimports.solver.kernels.sweep import Sweep


def search(kernel: Kernel, budget: object) -> list[str] | None:
    account: Account = Account(budget)
    sweep: Sweep = Sweep(kernel, account, traced=True, until_goal=True)
    solved: cython.bint = sweep.plant(kernel.start)
    with cython.nogil:
        while not solved and sweep.first < sweep.count:
            solved = sweep.advance(None, 0)
    account.close()
    return sweep.path_to(sweep.count - 1) if solved else None
