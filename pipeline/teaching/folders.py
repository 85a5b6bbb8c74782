"""A folder or a zip, walked and read in one way. A zip is never unpacked."""

import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from pipeline.errors import CommandError
from pipeline.inputs.files import require_path
from pipeline.workers import machine
from solver.limits import MAX_FILE_BYTES, format_bytes

MAX_ZIP_ENTRIES = 200_000
MAX_DEPTH = 16
_HIDDEN = (".", "__MACOSX", "__pycache__")
_ENCRYPTED, _UTF_8 = 0x1, 0x800
_DAMAGED = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


@dataclass(eq=False)
class Member:
    """A file in a zip, or a folder if it has no `info`."""

    archive: ZipFile
    path: str
    name: str
    info: ZipInfo | None = None
    children: list["Member"] = field(default_factory=list)

    def __str__(self) -> str:
        return self.path


Entry = Path | Member


@contextmanager
def opened(path: Path) -> Iterator[Entry]:
    if require_path(path).is_dir():
        os.listdir(path)  # An unreadable class is an error, not a class with no work.
        yield path
        return
    try:
        if not path.is_file():
            raise BadZipFile
        archive = ZipFile(path)
    except _DAMAGED as error:
        raise CommandError(f"{path} is not a folder, or a whole zip file") from error
    with archive:
        if len(archive.infolist()) > MAX_ZIP_ENTRIES:
            raise CommandError(f"{path} has over {MAX_ZIP_ENTRIES:,} entries; unpack it first")
        yield _tree(archive, path)


def _tree(archive: ZipFile, path: Path) -> Member:
    root = Member(archive, str(path), path.name)
    folders: dict[tuple[Member, str], Member] = {}

    def add(parent: Member, name: str, info: ZipInfo | None = None) -> Member:
        parent.children.append(Member(archive, f"{parent}/{name}", name, info))
        return parent.children[-1]

    for info in archive.infolist():
        *parents, name = re.split(r"[/\\]+", _name(info), maxsplit=MAX_DEPTH)
        folder = root
        for part in (part for part in parents if part not in ("", ".")):
            if (folder, part) not in folders:
                folders[folder, part] = add(folder, part)
            folder = folders[folder, part]
        if name:
            add(folder, name, info)
    return root


def _name(info: ZipInfo) -> str:
    """macOS and others write UTF-8 without saying so, and `zipfile` takes that for CP437."""
    if not info.flag_bits & _UTF_8:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def is_folder(entry: Entry) -> bool:
    return entry.info is None if isinstance(entry, Member) else os.path.isdir(entry)


def children(folder: Entry) -> list[Entry]:
    """By name, without what systems and tools hide there. Empty if it cannot be listed."""
    try:
        entries = folder.children if isinstance(folder, Member) else list(folder.iterdir())
    except OSError:
        return []
    shown = (entry for entry in entries if not entry.name.startswith(_HIDDEN))
    return sorted(shown, key=lambda entry: entry.name)


def files_under(entry: Entry, depth: int = MAX_DEPTH) -> Iterator[Entry]:
    if not is_folder(entry):
        yield entry
    elif depth and not (isinstance(entry, Path) and entry.is_symlink()):
        for child in children(entry):
            yield from files_under(child, depth - 1)


def read(file: Entry) -> bytes:
    """The contents, or OSError with the cause."""
    if isinstance(file, Member):
        return _read_member(file)
    limit = _largest_file()
    data = bytearray()
    with file.open("rb") as stream:
        while block := stream.read(2**20):
            data += block
            if len(data) > limit:
                raise OSError(f"it is larger than {format_bytes(limit)}")
    return bytes(data)


@cache
def _largest_file() -> int:
    """The longest answers pass the limit on instance files. Decoding takes three copies."""
    return machine.memory_share() // 3


def _read_member(file: Member) -> bytes:
    info = file.info
    if info is None:
        raise OSError("it is a folder")
    if info.file_size > MAX_FILE_BYTES:
        raise OSError(f"past the limit of {format_bytes(MAX_FILE_BYTES)} a file in a zip")
    # `zipfile` puts no bound on what the other methods give at one step.
    if info.flag_bits & _ENCRYPTED or info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise OSError("it is encrypted, or not compressed with deflate; unpack the zip first")
    try:
        with file.archive.open(info) as stream:
            return stream.read(info.file_size + 1)
    except _DAMAGED as error:
        raise OSError(f"the zip is damaged: {error}") from error
