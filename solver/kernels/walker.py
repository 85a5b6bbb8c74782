"""One thread's part of an IDA* round. It only reads the kernel and the estimator.

A search that follows one state at a time spends most of it waiting for tables. So this goes deep by
`batches`: it takes the next few nodes of the deepest layer, and those of their children that the
bound lets through become a layer above it on the `stack`. Each depth is still met in move order.
"""

from collections.abc import Callable

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.solver.kernels.account import Account, Block
from cython.cimports.solver.kernels.batch import unpack
from cython.cimports.solver.kernels.estimator import NEVER, Estimator, Nodes
from cython.cimports.solver.kernels.kernel import NO_MOVE, Kernel
from cython.cimports.solver.kernels.native import index, indexes, word, words
from cython.cimports.solver.kernels.visits import Visits

BATCH_SIZE = cython.declare(word, 256)
STATES_BETWEEN_REPORTS = cython.declare(word, 1 << 18)

Path = tuple[int, ...]


@cython.final
@cython.cclass
class Room:
    """Memory for some `Nodes`."""

    nodes: Nodes
    size: word
    blocks: list[Block]
    widths: list[int]

    def __init__(self, kernel: Kernel, estimator: Estimator, account: Account, size: int) -> None:
        self.widths = [4, 4, 4, 8 * kernel.width, 8 * estimator.width, 8]
        self.blocks = [Block(account) for _ in self.widths]
        self.resize(size)

    def resize(self, size: word) -> None:
        starts = cython.declare(cython.p_void[6])
        block: Block
        for at, block in enumerate(self.blocks):
            starts[at] = block.resize(size * self.widths[at])
        self.size, self.nodes.parents = size, cython.cast(indexes, starts[0])
        self.nodes.moves = cython.cast(indexes, starts[1])
        self.nodes.spare = cython.cast(indexes, starts[2])
        self.nodes.states = cython.cast(words, starts[3])
        self.nodes.notes = cython.cast(words, starts[4])
        self.nodes.bounds = cython.cast(words, starts[5])


@cython.final
@cython.cclass
class Walker:
    kernel: Kernel
    estimator: Estimator
    account: Account
    visits: Visits
    stack: Room
    batch: Room
    layer_block: Block
    limit: word
    cut_off: word

    def __init__(self, kernel: Kernel, estimator: Estimator, account: Account) -> None:
        self.kernel, self.estimator, self.account, self.cut_off = kernel, estimator, account, NEVER
        self.visits, self.layer_block = Visits(kernel.width, account), Block(account)
        self.batch = Room(kernel, estimator, account, BATCH_SIZE + kernel.max_moves)
        self.stack = Room(kernel, estimator, account, 64)
        unpack(kernel.start, self.stack.nodes.states)
        unpack(estimator.start, self.stack.nodes.notes)
        self.stack.nodes.moves[0] = NO_MOVE

    def least_cut_off(self) -> word:
        """The least length that a path could have had, of those dropped since the last call."""
        least, self.cut_off = self.cut_off, NEVER
        return least

    def walk(
        self, prefix: Path, length: word, limit: word, is_wanted: Callable[[], bool] | None = None
    ) -> list[Path]:
        """The paths of this length that go on from the prefix: at the limit, the first solution."""
        size: cython.size_t = 3 * (length + 1) * cython.sizeof(word)
        cursors: words = cython.cast(words, self.layer_block.resize(size))
        ends: words = cursors + length + 1
        forced: words = ends + length + 1
        unpack(prefix + (NO_MOVE,) * cython.cast(cython.int, length - len(prefix)), forced)
        cursors[0], ends[0], self.limit = 0, 1, limit
        depth: word = 0
        born: word = 0
        paths: list[Path] = []
        with cython.nogil:
            while depth or cursors[0] < ends[0]:
                if cursors[depth] == ends[depth]:
                    depth -= 1
                elif depth < length:
                    # What the other nodes of each batch cost is lost once one finds the path.
                    most: word = min(BATCH_SIZE, 1 + (self.account.states + born) // (8 * length))
                    count: word = self._fill_batch(cursors + depth, ends[depth], most)
                    cursors[depth + 1] = ends[depth]
                    ends[depth + 1] = self._push(count, ends[depth], depth + 1, forced[depth])
                    depth, born = depth + 1, born + count
                else:
                    node: word = cursors[depth]
                    cursors[depth] += 1
                    state: words = self.stack.nodes.states + node * self.kernel.width
                    if length < limit or self.kernel.is_goal(state):
                        with cython.gil:
                            paths.append(self._path_to(node))
                        if length == limit:
                            break
                    else:
                        self.cut_off = min(self.cut_off, limit + 1)
                if born >= STATES_BETWEEN_REPORTS:
                    with cython.gil:
                        self.account.states, born = self.account.states + born, 0
                        self.account.report()
                        if is_wanted and not is_wanted():
                            break
        self.account.states += born
        self.account.spend(2 * born + 64)
        return paths

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _fill_batch(self, cursor: words, end: word, most: word) -> word:
        """With the moves of the nodes from the cursor on. Returns how many."""
        known: Nodes = self.stack.nodes
        children: Nodes = self.batch.nodes
        count: word = 0
        node: word = cursor[0]
        while node < end and count < most:
            state: words = known.states + node * self.kernel.width
            last: word = count + self.kernel.onward(
                state, known.moves[node], children.moves + count
            )
            while count < last:
                children.parents[count] = node
                count += 1
            node += 1
        cursor[0] = node
        return count

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _push(self, count: word, top: word, depth: word, forced: index) -> cython.longlong:
        """Put on the stack those of the batch that may be on the path. Returns the new top."""
        if top + count > self.stack.size:
            with cython.gil:
                self.stack.resize(2 * top + count)
        known: Nodes = self.stack.nodes
        children: Nodes = self.batch.nodes
        width: word = self.kernel.width
        note_width: word = self.estimator.width
        count = self._sift(count, depth, forced)
        looks: cython.bint = forced == NO_MOVE and self.visits.repays(depth, self.limit)
        i: word
        for i in range(count):
            child: word = children.spare[i]
            parent: words = known.states + children.parents[child] * width
            self.kernel.play(parent, children.moves[child], children.states + i * width)
            if looks:
                self.visits.expect(children.states + i * width)
        for i in range(count):
            if not looks or self.visits.is_due(children.states + i * width, depth, self.limit):
                child = children.spare[i]
                known.parents[top], known.moves[top] = (
                    children.parents[child],
                    children.moves[child],
                )
                memcpy(known.states + top * width, children.states + i * width, 8 * width)
                notes: words = children.notes + child * note_width
                memcpy(known.notes + top * note_width, notes, 8 * note_width)
                top += 1
        return top

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _sift(self, count: word, depth: word, forced: index) -> word:
        """List in `spare` the children that are within the limit. Returns how many."""
        children: Nodes = self.batch.nodes
        enough: word = self.limit + 1 - depth
        self.estimator.estimate(self.stack.nodes, children, count, enough)
        least: word = NEVER
        left: word = 0
        i: word
        for i in range(count):
            is_within: word = children.bounds[i] < enough
            least = min(least, children.bounds[i] | is_within * NEVER)
            children.spare[left] = i
            left += is_within & ((forced == NO_MOVE) | (forced == children.moves[i]))
        self.cut_off = min(self.cut_off, depth + least)
        return left

    @cython.cfunc
    def _path_to(self, node: word) -> Path:
        moves = []
        while node:
            moves.append(self.stack.nodes.moves[node])
            node = self.stack.nodes.parents[node]
        return tuple(reversed(moves))
