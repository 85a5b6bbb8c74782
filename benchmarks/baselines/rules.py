"""Drives rules.c, a table-driven sweep for states of one word, compiled for just that width."""

import ctypes
import subprocess
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from solver import Rule

_BITS = 4


def compile_into(folder: Path) -> ctypes.CDLL:
    source, library = Path(__file__).with_suffix(".c"), folder / "rules.so"
    subprocess.run(
        ["cc", "-O3", "-w", "-shared", "-fPIC", "-DW=1", source, "-o", library], check=True
    )
    return ctypes.CDLL(str(library))


def count_states(library: ctypes.CDLL, start: Sequence[int], rules: Iterable[Rule]) -> int:
    """For up to 15 cells, each of which holds a number below 16."""
    table, copies, count = array("Q"), array("Q"), 0
    for _, needs, sets, copied in rules:
        by_turn: dict[int, int] = defaultdict(int)
        for cell, source in copied.items():
            by_turn[_BITS * (cell - source) % 64] |= _mask([source])
        first = len(copies) // 4
        for turn, mask in by_turn.items():
            copies.extend((0, 0, mask, turn))
        kept = 2**64 - 1 - _mask([*sets, *copied])
        table.extend((_mask(needs), _pack(needs.items()), kept, _pack(sets.items())))
        table.extend((first, len(copies) // 4))
        count += 1
    layers = (ctypes.c_uint64 * 1000)()
    packed, size = array("Q", [_pack(enumerate(start)) | 1 << 63]), (len(start) * _BITS + 7) // 8
    depth = library.sweep(packed.tobytes(), size, table.tobytes(), count, copies.tobytes(), layers)
    return sum(layers[:depth])


def _pack(cells: Iterable[tuple[int, int]]) -> int:
    return sum(value << _BITS * cell for cell, value in cells)


def _mask(cells: Iterable[int]) -> int:
    return _pack((cell, 2**_BITS - 1) for cell in cells)
