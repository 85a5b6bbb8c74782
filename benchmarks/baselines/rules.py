"""Drives rules.c, a table-driven sweep for states of one word, compiled for just that width."""

import ctypes
import subprocess
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from solver import Rule


def compile_into(folder: Path) -> ctypes.CDLL:
    source, library = Path(__file__).with_suffix(".c"), folder / "rules.so"
    subprocess.run(
        ["cc", "-O3", "-w", "-shared", "-fPIC", "-DW=1", source, "-o", library], check=True
    )
    return ctypes.CDLL(str(library))


def count_states(
    library: ctypes.CDLL, start: Sequence[int], rules: Iterable[Rule], bits: int = 4
) -> int:
    """For cells that hold numbers of so many bits, and fit in 63 together."""

    def pack(cells: Iterable[tuple[int, int]]) -> int:
        return sum(value << bits * cell for cell, value in cells)

    def mask_of(cells: Iterable[int]) -> int:
        return pack((cell, 2**bits - 1) for cell in cells)

    table, copies, count = array("Q"), array("Q"), 0
    for _, needs, sets, copied, _ in rules:
        by_turn: dict[int, int] = defaultdict(int)
        for cell, source in copied.items():
            by_turn[bits * (cell - source) % 64] |= mask_of([source])
        first = len(copies) // 4
        for turn, mask in by_turn.items():
            copies.extend((0, 0, mask, turn))
        kept = 2**64 - 1 - mask_of([*sets, *copied])
        table.extend((mask_of(needs), pack(needs.items()), kept, pack(sets.items())))
        table.extend((first, len(copies) // 4))
        count += 1
    layers = (ctypes.c_uint64 * 1000)()
    packed, size = array("Q", [pack(enumerate(start)) | 1 << 63]), (len(start) * bits + 7) // 8
    depth = library.sweep(packed.tobytes(), size, table.tobytes(), count, copies.tobytes(), layers)
    return sum(layers[:depth])
