"""Searches in plain Python, written for one puzzle each and with an eye on speed."""

from collections import deque
from itertools import permutations

Towers = tuple[str, str, str]


def water_bfs(amount: int, sizes: tuple[int, ...]) -> int | None:
    """The length of the shortest path, which it keeps the links to rebuild."""
    start = (0,) * len(sizes)
    parents: dict[tuple[int, ...], tuple[int, ...] | None] = {start: None}
    queue = deque([start])
    jugs = range(len(sizes))
    pairs = list(permutations(jugs, 2))
    while queue:
        state = queue.popleft()
        children = [(*state[:j], sizes[j], *state[j + 1 :]) for j in jugs if state[j] < sizes[j]]
        children += [(*state[:j], 0, *state[j + 1 :]) for j in jugs if state[j]]
        for source, target in pairs:
            if state[source] and (space := sizes[target] - state[target]):
                moved = state[source] if state[source] < space else space
                after = list(state)
                after[source] -= moved
                after[target] += moved
                children.append(tuple(after))
        for child in children:
            if child not in parents:
                parents[child] = state
                if amount in child:
                    length, link = 0, parents[child]
                    while link is not None:
                        length, link = length + 1, parents[link]
                    return length
                queue.append(child)
    return None


def fruitcake_bidirectional(start: Towers, goal: Towers = ("fruitcake", "", "")) -> int:
    """The length of a shortest path. It stops on meeting, so not always the first of them."""
    if start == goal:
        return 0
    near: dict[Towers, Towers | None] = {start: None}
    far: dict[Towers, Towers | None] = {goal: None}
    layer, far_layer = [start], [goal]
    length = 0
    while True:
        if len(layer) > len(far_layer):
            near, far, layer, far_layer = far, near, far_layer, layer
        length += 1
        parents, layer = layer, []
        for state in parents:
            for child in _restackings(*state):
                if child not in near:
                    if child in far:
                        return length
                    near[child] = state
                    layer.append(child)


def _restackings(a: str, b: str, c: str) -> list[Towers]:
    children = []
    if a:
        rest, top = a[:-1], a[-1]
        children += [(rest, b + top, c), (rest, b, c + top)]
    if b:
        rest, top = b[:-1], b[-1]
        children += [(a + top, rest, c), (a, rest, c + top)]
    if c:
        rest, top = c[:-1], c[-1]
        children += [(a + top, b, rest), (a, b + top, rest)]
    return children


def count_tiles(start: tuple[int, ...], width: int) -> int:
    """How many boards can be reached. Like a search, it keeps the link to each."""
    size = len(start)
    near = [
        [b for b in (a - width, a - 1, a + 1, a + width) if 0 <= b < size and _in_line(a, b, width)]
        for a in range(size)
    ]
    parents, queue = {start: start}, [start]
    for board in queue:
        gap = board.index(0)
        for square in near[gap]:
            tiles = list(board)
            tiles[gap], tiles[square] = tiles[square], 0
            if (child := tuple(tiles)) not in parents:
                parents[child] = board
                queue.append(child)
    return len(queue)


def _in_line(a: int, b: int, width: int) -> bool:
    return a // width == b // width or a % width == b % width


def count_pancakes(start: tuple[int, ...]) -> int:
    counts = range(2, len(start) + 1)
    parents, queue = {start: start}, [start]
    for stack in queue:
        for count in counts:
            if (child := stack[count - 1 :: -1] + stack[count:]) not in parents:
                parents[child] = stack
                queue.append(child)
    return len(queue)
