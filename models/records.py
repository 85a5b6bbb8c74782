"""The plain values that go into the store. Workers make them, so SQLAlchemy stays out."""

import zlib
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from models.errors import StoreError
from solver import Status

SETTLED = tuple(status.value for status in Status if status.settled)
UNSETTLED = tuple(status.value for status in Status if not status.settled)

_LONGEST_PLAIN_PATH = 500
_MOVES_A_BLOCK = 50_000
_BYTES_A_BLOCK = 1 << 18


class Standing(IntEnum):
    """An attempt's claim to be its instance's result. See `models.ranking`."""

    BENCHMARK = 0
    """Never the result."""
    OPEN = 1
    """It did not settle the instance, or did so under rules that have since changed."""
    SETTLED = 2


class Source(NamedTuple):
    """A file, or a line of one, and the instance that it holds or the reason that it holds none."""

    path: str
    line: int
    puzzle: str | None
    instance: str | None
    fingerprint: bytes | None = None
    message: str | None = None


class Outcome(NamedTuple):
    """One attempt at one instance, as it is stored."""

    instance_id: int
    status: str
    length: int | None
    engine: str | None
    seconds: float | None
    cpu_seconds: float | None
    states: int | None
    peak_memory: int | None
    message: str | None
    host: str
    plugin_hash: str | None
    moves: str | bytes | None
    """From `pack_moves`, if solved."""


def source_label(path: str, line: int) -> str:
    return f"{path}:{line}" if line else path


def storable(text: str) -> str:
    r"""Text that any database takes: NUL and bytes that are not UTF-8 are spelt out.

    >>> print(storable("caf\udce9.txt"))
    caf\xe9.txt
    """
    if not text.isascii():
        try:
            text = text.encode(errors="surrogateescape").decode(errors="backslashreplace")
        except UnicodeEncodeError:
            text = text.encode(errors="backslashreplace").decode()
    return text.replace("\0", "\\x00")


def pack_moves(moves: Sequence[str]) -> str | bytes:
    """Moves between spaces: as text that SQL can read, or compressed if there are very many."""
    if len(moves) <= _LONGEST_PLAIN_PATH:
        return " ".join(moves)
    packer = zlib.compressobj(3)
    blocks = [
        packer.compress((" " * bool(at) + " ".join(moves[at : at + _MOVES_A_BLOCK])).encode())
        for at in range(0, len(moves), _MOVES_A_BLOCK)
    ]
    return b"".join([*blocks, packer.flush()])


def unpack_moves(packed: str | bytes) -> Iterator[str]:
    """The moves again, without ever holding all of a long path."""
    if isinstance(packed, str):
        yield from packed.split()
        return
    unpacker, unfinished = zlib.decompressobj(), b""
    try:
        while not unpacker.eof:
            block = unpacker.decompress(packed, _BYTES_A_BLOCK)
            if not (block or unpacker.eof):
                raise zlib.error("it ends too soon")
            packed = unpacker.unconsumed_tail
            whole, _, unfinished = (unfinished + block).rpartition(b" ")
            yield from whole.decode().split()
        yield from unfinished.decode().split()
    except (zlib.error, UnicodeDecodeError) as error:
        raise StoreError(f"a stored solution is damaged: {error}") from error
