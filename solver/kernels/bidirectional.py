"""Search from both ends: the compiled twin of `solver.search.bidirectional`."""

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
            complete: cython.int = backward.mark()
            backward_turn: cython.bint = (
                backward.count - backward.first < forward.count - forward.first
            )
            if not backward_turn or backward.advance(forward.seen, forward.mark()):
                met = forward.advance(backward.seen, complete)
    account.close()
    if not met:
        return None
    middle: cython.size_t = forward.count - 1
    return forward.path_to(middle) + descend(
        kernel, backward.seen, forward.states + middle * kernel.width, forward.batch
    )
