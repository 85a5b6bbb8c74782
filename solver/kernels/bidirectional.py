"""Search from both ends: the compiled twin of `solver.engines.bidirectional`."""

import cython
from cython.cimports.solver.kernels.account import Account
from cython.cimports.solver.kernels.kernel import Kernel
from cython.cimports.solver.kernels.sweep import Sweep, descend


def search(kernel: Kernel, budget: object) -> list[str] | None:
    account: Account = Account(budget)
    forward: Sweep = Sweep(kernel, account, traced=True)
    backward: Sweep = Sweep(kernel, account, traced=False)
    forward.plant(kernel.start)
    backward.plant(kernel.goals)
    met: cython.bint = kernel.is_goal(forward.states)
    with cython.nogil:
        while not met and forward.first < forward.count and backward.first < backward.count:
            if forward.count - forward.first <= backward.count - backward.first:
                forward.advance(False)
                met = forward.first_in(backward.seen) < forward.count
            else:
                backward.advance(False)
                met = backward.first_in(forward.seen) < backward.count
    account.close()
    if not met:
        return None
    middle: cython.size_t = forward.first_in(backward.seen)
    return forward.path_to(middle) + descend(
        kernel, backward.seen, forward.states + middle * kernel.width, forward.batch
    )
