"""Depth-first search: the compiled twin of `solver.search.dfs`.

The `stack` holds the moves not yet tried, the next on top. Each entry is a state and then one word
with the move's code and its depth.
"""

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.solver.kernels.account import Account, Block
from cython.cimports.solver.kernels.batch import Batch, unpack
from cython.cimports.solver.kernels.kernel import Kernel, keys_of
from cython.cimports.solver.kernels.native import index, indexes, word, words
from cython.cimports.solver.kernels.seen import Seen


def search(kernel: Kernel, budget: object) -> list[str] | None:
    account: Account = Account(budget)
    seen: Seen = Seen(kernel, account)
    batch: Batch = Batch(kernel, account, 1)
    width: cython.int = kernel.width
    stack_block: Block = Block(account)
    path_block: Block = Block(account)
    stack: words = cython.cast(words, stack_block.resize((width + 1) * cython.sizeof(word)))
    path: indexes = cython.cast(indexes, path_block.resize(cython.sizeof(index)))
    unpack([*kernel.start, 0], stack)
    height: cython.size_t = 1
    room: cython.size_t = 1
    deepest: cython.size_t = 0
    depth: cython.size_t = 0
    solved: cython.bint = False
    i: cython.int

    with cython.nogil:
        while height and not solved:
            height -= 1
            entry: words = stack + height * (width + 1)
            account.spend(4)
            keys_of(kernel, entry, 1, batch.keys)
            if not seen.add(batch.keys, 1, 0, batch.fresh):
                continue
            depth = entry[width] >> 32
            path[depth] = cython.cast(index, entry[width])
            account.states += 1
            account.depth = depth
            solved = kernel.is_goal(entry)
            count: cython.int = kernel.expand(entry, batch.states, batch.moves)
            if depth == deepest or height + count > room:
                deepest, room = max(deepest, 2 * depth + 8), max(room, 2 * (height + count) + 64)
                with cython.gil:
                    stack_block.resize(room * (width + 1) * cython.sizeof(word))
                    path_block.resize((deepest + 1) * cython.sizeof(index))
                stack = cython.cast(words, stack_block.data)
                path = cython.cast(indexes, path_block.data)
            for i in range(count - 1, -1, -1):
                entry = stack + height * (width + 1)
                memcpy(entry, batch.states + i * width, width * cython.sizeof(word))
                entry[width] = cython.cast(word, depth + 1) << 32 | batch.moves[i]
                height += 1
            # The children's slots can come from memory together.
            keys_of(kernel, batch.states, count, batch.keys)
            seen.prefetch_all(batch.keys, count)

    account.close()
    return [kernel.move_name(path[step + 1]) for step in range(depth)] if solved else None
