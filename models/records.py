"""The plain values that go into the store. Workers make them, so SQLAlchemy stays out."""

import socket
import zlib
from collections.abc import Iterator, Sequence
from enum import IntEnum
from operator import attrgetter
from typing import NamedTuple

from models.errors import StoreError
from solver import Engine, ExplorationStatus, Result, Status

SETTLED = tuple(status.value for status in Status if status.settled)
UNSETTLED = tuple(status.value for status in Status if not status.settled)
EXPLORED = ExplorationStatus.EXPLORED.value
LAST_LINE = 2**31 - 1

_LONGEST_PLAIN_PATH = 500
_MOVES_A_BLOCK = 50_000
_BYTES_A_BLOCK = 1 << 18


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


def this_host() -> str:
    return storable(socket.gethostname())


_HOST = this_host()


class AttemptStanding(IntEnum):
    """An attempt's claim to be its instance's result. See `models.queries.ranking`."""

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


SourceRow = tuple[str, int, str | None, str | None, bytes | None, str | None]
"""A `Source`, or a plain tuple like it, which is several times quicker to make and to pickle."""


class Question(NamedTuple):
    """What an exploration is asked."""

    origin: str
    """`goal` or `start`."""
    examples: int


class Space(NamedTuple):
    """What an exploration found. Each is a field of `solver.Exploration` too."""

    states: int
    layers: list[int]
    dead: int | None
    solutions: int | None
    farthest: list[str]
    farthest_instances: list[str]
    drawings: list[str]
    length: int | None

    @property
    def depth(self) -> int | None:
        """The greatest distance, or None if no goal can be reached."""
        return len(self.layers) - 1 if self.layers else None


class Outcome(NamedTuple):
    """One search or exploration of one instance. What is not known of it is None."""

    instance_id: int
    status: str
    length: int | None = None
    engine: str | None = None
    # The measures. Each is a field of `solver.Result` too, and a new one needs a migration.
    seconds: float | None = None
    cpu_seconds: float | None = None
    states: int | None = None
    peak_memory: int | None = None
    # The end of the measures.
    message: str | None = None
    host: str = _HOST
    plugin_hash: str | None = None
    moves: str | bytes | None = None
    """From `pack_moves`, if solved."""
    space: Space | None = None
    """If explored."""
    derived: str | None = None


MEASURES = Outcome._fields[Outcome._fields.index("engine") + 1 : Outcome._fields.index("message")]
"""What a search cost. The table of attempts and the fields of a report follow from this."""

_measures_of = attrgetter(*MEASURES)
# Plain strings that all outcomes share are quick to pickle, to compare and to store.
_WORDS = {member: str(member) for member in (*Status, *Engine)}


def outcome_of(instance_id: int, result: Result, plugin_hash: str | None) -> Outcome:
    length = result.length
    return Outcome._make(
        (
            *(instance_id, _WORDS[result.status], length, _WORDS[result.engine]),
            *_measures_of(result),
            *(result.message and storable(result.message), _HOST, plugin_hash),
            None if length is None else pack_moves(result.moves),
            *(None, result.derived),
        )
    )


def source_label(path: str, line: int) -> str:
    return f"{path}:{line}" if line else path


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
