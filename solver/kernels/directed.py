"""Distances to the goals in a space whose moves cannot be undone, once it is listed from its start.

Where every move leads on to the next layer, as in games of capture, the space is `graded`, and
each layer takes its distances from the one after it. Otherwise every state gets `links` to its
parents, which a sweep from the goals follows.
"""

import cython
from cython.cimports.solver.kernels.account import Block
from cython.cimports.solver.kernels.batch import Batch
from cython.cimports.solver.kernels.listed import Listed
from cython.cimports.solver.kernels.native import atomic_add, index, indexes, word, words

# The tasks that follow a list's own.
FROM_CHILDREN = cython.declare(cython.int, 1)
COUNT_LINKS = cython.declare(cython.int, 2)
WRITE_LINKS = cython.declare(cython.int, 3)


class Directed(Listed):
    def sweep_back(self) -> None:
        """Replace the distances from the start with those to the nearest goal."""
        if self.is_graded:
            end: word = self.found
            for size in reversed(self.layers):
                self.share(FROM_CHILDREN, end - size, end, self.parents)
                end -= size
        else:
            self._follow_links()
        self.start_distance = self.distances[0] - 1 if self.distances[0] else None
        self._count_layers()

    def sweep_there_and_back(self, length: int, most: word) -> bool:
        """Distances to the goals at that length, exact along shortest solutions. See `sweep`."""
        self.layers_wanted = length + 1
        if not self.sweep(self.kernel.start, most):
            return False
        end: word = self.found - self.layers[-1]
        number: word
        for number in range(self.found):
            state: words = self.states + number * self.width
            self.distances[number] = number >= end and self.kernel.is_goal(state)
        for size in reversed(self.layers[:-1]):
            self.share(FROM_CHILDREN, end - size, end, self.parents)
            end -= size
        self._count_layers()
        return True

    def advance(self, most: word) -> cython.bint:
        return len(self.layers) == self.layers_wanted or Listed.advance(self, most)

    def farthest_first(self) -> object:
        """Each state with its distance, or None. Those at one distance are chained by `nexts`."""
        block: Block = Block(self.account)
        nexts: indexes = cython.cast(
            indexes, block.zeroed(4 * (self.found + self.last_distance + 1))
        )
        firsts: indexes = nexts + self.found
        number: word
        for number in range(self.found, 0, -1):
            nexts[number - 1] = firsts[self.distances[number - 1]]
            firsts[self.distances[number - 1]] = number
        for distance in range(self.last_distance, -1, -1):
            number = firsts[distance]
            while number:
                state: words = self.states + (number - 1) * self.width
                yield [state[at] for at in range(self.width)], distance - 1 if distance else None
                number = nexts[number - 1]

    def _follow_links(self) -> None:
        end_block: Block = Block(self.account)
        link_block: Block = Block(self.account)
        queue_block: Block = Block(self.account)
        queue: indexes = cython.cast(indexes, queue_block.zeroed(4 * self.found))
        self.ends = cython.cast(words, end_block.zeroed(8 * self.found))
        self.share(COUNT_LINKS, 0, self.found, self.parents)
        total: word = 0
        queued: word = 0
        number: word
        for number in range(self.found):  # Writing its links takes each from its start to its end.
            self.ends[number], total = total, total + self.ends[number]
            queue[queued] = number
            queued += self.distances[number]
        if queued:
            self.links = cython.cast(indexes, link_block.zeroed(4 * total + 4))
            self.share(WRITE_LINKS, 0, self.found, self.parents)
        at: word = 0
        link: word
        with cython.nogil:
            while at < queued:
                number = queue[at]
                first: word = self.ends[number - 1] if number else 0
                for link in range(first, self.ends[number]):
                    if not self.distances[self.links[link]]:
                        self.distances[self.links[link]] = self.distances[number] + 1
                        queue[queued] = self.links[link]
                        queued += 1
                self.account.spend(self.ends[number] - first + 4)
                at += 1
        end_block.release()
        link_block.release()
        queue_block.release()

    def _count_layers(self) -> None:
        last: index = 0
        number: word
        for number in range(self.found):
            last = max(last, self.distances[number])
        block: Block = Block(self.account)
        sizes: words = cython.cast(words, block.zeroed(8 * (cython.cast(word, last) + 1)))
        for number in range(self.found):
            sizes[self.distances[number]] += 1
        self.layers = [sizes[number + 1] for number in range(last)]
        self.last_distance = last
        block.release()

    def work(self, batch: Batch, first: word, end: word) -> word:
        if self.task < FROM_CHILDREN:
            return Listed.work(self, batch, first, end)
        states: words = self.states + first * self.width
        distances: indexes = self.distances + first
        count: cython.int = end - first
        i: cython.int
        for i in range(0 if self.task == WRITE_LINKS else count):
            distances[i] = self.kernel.is_goal(states + i * self.width)
        born: cython.int = self.kernel.expand_all(states, count, batch.states, batch.parents)
        self.locate(batch.states, born, batch.keys)
        for i in range(born):
            child: word = batch.keys[i]
            parent: index = batch.parents[i]
            if self.task == COUNT_LINKS:
                atomic_add(self.ends + child, 1)
            elif self.task == WRITE_LINKS:
                self.links[atomic_add(self.ends + child, 1)] = first + parent
            elif self.distances[child] and not 0 < distances[parent] <= self.distances[child]:
                distances[parent] = self.distances[child] + 1
        return born * self.width
