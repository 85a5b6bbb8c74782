"""Breadth-first search: the compiled twin of `solver.engines.bfs`."""

import cython
from cython.cimports.solver.kernels.account import Account
from cython.cimports.solver.kernels.kernel import Kernel
from cython.cimports.solver.kernels.sweep import Sweep


def search(kernel: Kernel, budget: object) -> list[str] | None:
    account: Account = Account(budget)
    sweep: Sweep = Sweep(kernel, account, traced=True)
    sweep.plant(kernel.start)
    solved: cython.bint = kernel.is_goal(sweep.states)
    with cython.nogil:
        while not solved and sweep.first < sweep.count:
            solved = sweep.advance(True)
    account.close()
    return sweep.path_to(sweep.count - 1) if solved else None
