"""Search from both ends: the compiled twin of `solver.search.bidirectional`."""

import cython
from cython.cimports.libc.string import memcmp, memcpy
from cython.cimports.solver.kernels.account import Account
from cython.cimports.solver.kernels.kernel import Kernel, keys_of
from cython.cimports.solver.kernels.native import word, words
from cython.cimports.solver.kernels.sweep import Sweep, descend


def search(kernel: Kernel, budget: object, reverse: Kernel = None) -> list[str] | None:
    account: Account = Account(budget)
    reverse = reverse or kernel.backwards()
    is_one_way: cython.bint = reverse is not kernel
    forward: Sweep = Sweep(kernel, account, traced=True)
    backward: Sweep = Sweep(reverse, account, traced=is_one_way)
    forward.plant(kernel.start)
    backward.plant(kernel.goals)
    layer_starts: list[int] = [0]
    met: cython.bint = kernel.is_goal(forward.states)
    with cython.nogil:
        while not met and forward.first < forward.count and backward.first < backward.count:
            complete: cython.int = backward.mark()
            backward_turn: cython.bint = (
                backward.count - backward.first < forward.count - forward.first
            )
            if not backward_turn or backward.advance(forward.seen, forward.mark()):
                met = forward.advance(backward.seen, complete)
            elif is_one_way:
                with cython.gil:
                    layer_starts.append(backward.first)
    account.close()
    if not met:
        return None
    path = forward.path_to(forward.count - 1)
    middle: words = forward.states + (forward.count - 1) * kernel.width
    if is_one_way and path:
        return path + _descend_layers(forward, backward, layer_starts, middle)
    return path + descend(kernel, backward.seen, middle, forward.batch)


@cython.cfunc
def _descend_layers(forward: Sweep, backward: Sweep, starts: list[int], state: words) -> list[str]:
    """A one-way move may lose any distance, which marks modulo 3 hide, so look in each layer."""
    kernel: Kernel = forward.kernel
    size: cython.size_t = kernel.width * cython.sizeof(word)
    path: list[str] = []
    depth: cython.Py_ssize_t
    place: cython.size_t
    i: cython.int
    for depth in range(len(starts) - 2, -1, -1):
        first: cython.size_t = starts[depth]
        end: cython.size_t = starts[depth + 1]
        count: cython.int = kernel.expand(state, forward.batch.states, forward.batch.moves)
        keys_of(kernel, forward.batch.states, count, forward.batch.keys)
        is_closer: cython.bint = False
        for i in range(count):
            child: words = forward.batch.states + i * kernel.width
            if backward.seen.mark_of(forward.batch.keys + i * kernel.width) == depth % 3 + 1:
                for place in range(first, end):
                    is_closer |= not memcmp(child, backward.states + place * kernel.width, size)
            if is_closer:
                memcpy(state, child, size)
                path.append(kernel.move_name(forward.batch.moves[i]))
                break
    return path
