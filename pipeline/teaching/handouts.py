"""Where generated instances go: numbered files, or a folder for each name on a roster."""

import os
import re
import unicodedata
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from pipeline.errors import CommandError
from pipeline.files import Found, require_path
from solver import InvalidInstance
from solver.errors import quote
from solver.reading.text import decode

INSTANCE_FILE = "initial_state.txt"
# What some system would take for a path, hide, or refuse: a class's folders travel between them.
_NO_FOLDER_NAME = re.compile(r'^\.|[/\\:*?"<>|\x00-\x1f\x7f-\x9f]')
_LONGEST_NAME = 255
_HEADINGS = ("name", "names", "student", "students", "student name")


def numbered_files(folder: Path, stem: str, count: int) -> list[Path]:
    """Names that sort in their order."""
    width = max(2, len(str(count)))
    return [folder / f"{stem}-{number:0{width}}.txt" for number in range(1, count + 1)]


def roster_files(folder: Path, roster: Path) -> list[Path]:
    try:
        names = _names(decode(Found(str(require_path(roster)), named=True).read()))
    except InvalidInstance as error:
        raise CommandError(error.located(str(roster))) from error
    return [folder / name / INSTANCE_FILE for name in names]


def name_key(name: str) -> str:
    """What two spellings share if some file system takes them for one folder."""
    return unicodedata.normalize("NFC", name).casefold()


def _names(text: str) -> list[str]:
    names: list[str] = []
    first_lines: dict[str, int] = {}
    for number, line in enumerate(text.splitlines(), start=1):
        name = _name_on(line)
        if not name or (not names and name.lower() in _HEADINGS):
            continue
        _check_folder_name(name, number)
        if (first := first_lines.setdefault(name_key(name), number)) != number:
            raise InvalidInstance(f"{quote(name)} is on line {first} too; tell them apart", number)
        names.append(name)
    if not names:
        raise InvalidInstance("no names; write one on each line")
    return names


def _name_on(line: str) -> str:
    """Without a comment, or the quotes and empty cells that a spreadsheet adds."""
    name = re.sub(r"(^|\s)#.*", "", line).strip(",; \t")
    return " ".join(re.sub('^"(.*)"$', r"\1", name).split())


def _check_folder_name(name: str, line: int) -> None:
    try:
        size = len(os.fsencode(name))
    except UnicodeEncodeError as error:
        cause = f"{quote(name)} cannot be a folder's name in this locale; set PYTHONUTF8=1"
        raise InvalidInstance(cause, line) from error
    if _NO_FOLDER_NAME.search(name) or size > _LONGEST_NAME:
        raise InvalidInstance(f"{quote(name)} cannot be a folder's name; change it", line)


def write_new(texts: Mapping[Path, str]) -> int:
    """Write all the files or none, and count them. One that already holds its text is left be."""
    new = {path: text.encode() for path, text in texts.items() if not _holds(path, text.encode())}
    for path in new:
        if path.exists() or path.is_symlink():
            raise CommandError(f"{path} exists, so nothing was written; choose another folder")
    with ExitStack() as undo:
        for path, data in new.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                undo.callback(_remove, path)
                file.write(data)
        undo.pop_all()
    return len(new)


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
