"""IDA*: depth-first rounds under a rising limit. The compiled twin of `solver.search.heuristic`.

The limit never passes the shortest length, so the first path found is the first shortest one. The
`stack` holds the children of each state on the path, and a `cursor` for each depth points into it.
"""

import cython
from cython.cimports.solver.kernels.account import Account, Block
from cython.cimports.solver.kernels.batch import unpack
from cython.cimports.solver.kernels.estimator import NEVER, Estimator, Nodes
from cython.cimports.solver.kernels.kernel import NO_MOVE, Kernel
from cython.cimports.solver.kernels.native import index, indexes, word, words
from cython.cimports.solver.kernels.visits import Visits

FIRST_DEPTH = cython.declare(cython.int, 4)


def search(kernel: Kernel, estimator: Estimator, budget: object) -> list[str] | None:
    if estimator.least == NEVER:
        return None
    account: Account = Account(budget)
    rounds: Rounds = Rounds(kernel, estimator, account)
    limit: word = estimator.least
    account.states, path = 1, None
    while path is None and limit < NEVER:
        account.depth = limit
        account.report()
        path, limit = rounds.within(limit), rounds.next_limit
    account.close()
    return path


@cython.final
@cython.cclass
class Rounds:
    """All that one thread writes as it searches. It only reads the kernel and the estimator."""

    kernel: Kernel
    estimator: Estimator
    account: Account
    visits: Visits
    move_block: Block
    state_block: Block
    note_block: Block
    bound_block: Block
    cursor_block: Block
    stack: Nodes
    room: cython.size_t
    next_limit: word
    """The least length that a path cut off in the last round could have had."""

    def __init__(self, kernel: Kernel, estimator: Estimator, account: Account) -> None:
        self.kernel, self.estimator, self.account = kernel, estimator, account
        self.visits, self.cursor_block = Visits(kernel.width, account), Block(account)
        self.move_block, self.state_block = Block(account), Block(account)
        self.note_block, self.bound_block = Block(account), Block(account)
        self._make_room(FIRST_DEPTH * kernel.max_moves + 1)
        unpack(kernel.start, self.stack.states)
        unpack(estimator.start, self.stack.notes)
        self.stack.moves[0], self.stack.bounds[0] = NO_MOVE, estimator.least

    @cython.cfunc
    def within(self, limit: word) -> list[str] | None:
        """One round."""
        width: cython.size_t = self.kernel.width
        size: cython.size_t = 2 * (limit + 2) * cython.sizeof(word)
        cursors: words = cython.cast(words, self.cursor_block.resize(size))
        ends: words = cursors + limit + 2
        cursors[0], ends[0] = 0, 1
        depth: word = 0
        next_limit: word = NEVER
        with cython.nogil:
            while True:
                place: word = cursors[depth]
                top: word = ends[depth]
                while place < top and depth + self.stack.bounds[place] > limit:
                    next_limit = min(next_limit, depth + self.stack.bounds[place])
                    place += 1
                if place == top:
                    if not depth:
                        break
                    depth -= 1
                    continue
                cursors[depth] = place + 1
                if not self.visits.is_due(self.stack.states + place * width, depth, limit):
                    continue
                if depth == limit and self.kernel.is_goal(self.stack.states + place * width):
                    break
                parent: word = cursors[depth - 1] - 1 if depth else place
                count: cython.int = self._push_children(place, parent, top, limit - depth)
                depth += 1
                cursors[depth], ends[depth] = top, top + count
        self.next_limit = next_limit
        if place == top:
            return None
        return [self.kernel.move_name(self.stack.moves[cursors[at + 1] - 1]) for at in range(depth)]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _push_children(self, place: word, parent: word, top: word, left: word) -> cython.int:
        if top + self.kernel.max_moves > self.room:
            with cython.gil:
                self._make_room(2 * top + self.kernel.max_moves)
        node: Nodes = self._from(place)
        children: Nodes = self._from(top)
        count: cython.int = self.kernel.expand_onward(
            node.states, self._from(parent).states, node.moves[0], children.states, children.moves
        )
        self.estimator.estimate(node.states, node.notes, cython.address(children), count, left)
        self.account.spend(4 * count + 1)
        self.account.states += count
        return count

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _from(self, place: word) -> Nodes:
        nodes: Nodes = self.stack
        nodes.moves += place
        nodes.states += place * self.kernel.width
        nodes.notes += place * self.estimator.width
        nodes.bounds += place
        return nodes

    @cython.cfunc
    def _make_room(self, room: cython.size_t) -> cython.int:
        size: cython.size_t = room * cython.sizeof(word)
        self.stack.moves = cython.cast(indexes, self.move_block.resize(room * cython.sizeof(index)))
        self.stack.states = cython.cast(words, self.state_block.resize(size * self.kernel.width))
        note_size: cython.size_t = size * self.estimator.width or 1  # No block is empty.
        self.stack.notes = cython.cast(words, self.note_block.resize(note_size))
        self.stack.bounds = cython.cast(words, self.bound_block.resize(size))
        self.room = room
        return 0
