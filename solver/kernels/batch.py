"""Room for the states that are generated together, and for what is known of each."""

from collections.abc import Sequence

import cython
from cython.cimports.solver.kernels.account import Account, Block
from cython.cimports.solver.kernels.kernel import Kernel
from cython.cimports.solver.kernels.native import index, indexes, word, words


class Batch:
    def __init__(self, kernel: Kernel, account: Account, size: cython.int) -> None:
        """Room for `size` states, and for one more expansion after them."""
        self.size = size
        room: cython.size_t = size + kernel.max_moves
        self.block = Block(account)
        self.block.resize(
            room * (2 * kernel.width * cython.sizeof(word) + 3 * cython.sizeof(index))
        )
        self.states = cython.cast(words, self.block.data)
        self.keys = self.states + room * kernel.width
        self.moves = cython.cast(indexes, self.keys + room * kernel.width)
        self.parents = self.moves + room
        self.fresh = self.parents + room


def unpack(packed: Sequence[int], out: words) -> cython.int:
    i: cython.Py_ssize_t
    for i in range(len(packed)):
        out[i] = packed[i]
    return 0
