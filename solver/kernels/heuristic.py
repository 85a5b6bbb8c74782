"""IDA*: depth-first rounds under a rising limit. The compiled twin of `solver.search.heuristic`.

The limit never passes the shortest length, so the first path found is the first shortest one. The
`stack` holds the children of each node on the path, and a `cursor` for each depth points into it.
"""

import cython
from cython.cimports.libc.limits import LONG_MAX
from cython.cimports.solver.kernels.account import Account, Block
from cython.cimports.solver.kernels.batch import unpack
from cython.cimports.solver.kernels.guide import Guide
from cython.cimports.solver.kernels.native import index, indexes, word, words
from cython.cimports.solver.kernels.visits import Visits


def search(guide: Guide, budget: object) -> list[str] | None:
    account: Account = Account(budget)
    visits: Visits = Visits(guide.key_width, account)
    limit: cython.long = guide.least
    guide.generated = 1
    while True:
        account.states, account.depth, guide.overshoot = guide.generated, limit, LONG_MAX
        account.report()
        path = _round(guide, limit, visits, account)
        if path is not None or guide.overshoot == LONG_MAX:
            account.states = guide.generated
            account.close()
            return path
        limit += guide.overshoot


@cython.cfunc
def _round(guide: Guide, limit: cython.long, visits: Visits, account: Account) -> list[str] | None:
    width: cython.size_t = guide.width
    stack_block, move_block, cursor_block = Block(account), Block(account), Block(account)
    room: cython.size_t = 1
    stack: words = cython.cast(words, stack_block.resize(width * cython.sizeof(word)))
    moves: indexes = cython.NULL
    cursors: words = cython.cast(words, cursor_block.resize(2 * (limit + 2) * cython.sizeof(word)))
    ends: words = cursors + limit + 2
    unpack(guide.start, stack)
    cursors[0], ends[0] = 0, 1
    depth: cython.long = 0
    solved: cython.bint = False

    with cython.nogil:
        while depth >= 0 and not solved:
            place: word = cursors[depth]
            top: word = ends[depth]
            if place == top:
                depth -= 1
                continue
            cursors[depth] += 1
            if not visits.is_due(stack + place * width, depth, limit):
                continue
            if depth == limit and guide.is_goal(stack + place * width):
                solved = True
                continue
            if top + guide.max_moves > room:
                room = 2 * top + guide.max_moves
                with cython.gil:
                    stack_block.resize(room * width * cython.sizeof(word))
                    move_block.resize(room * cython.sizeof(index))
                stack = cython.cast(words, stack_block.data)
                moves = cython.cast(indexes, move_block.data)
            depth += 1
            count: cython.int = guide.expand(
                stack + place * width, limit - depth, stack + top * width, moves + top
            )
            cursors[depth], ends[depth] = top, top + count
            account.spend(4 * (guide.generated - account.states) + 1)
            account.states = guide.generated

    path = [guide.move_name(moves[cursors[at + 1] - 1]) for at in range(depth)] if solved else None
    stack_block.release()
    move_block.release()
    cursor_block.release()
    return path
