"""Where generated instances go: numbered files, or a folder for each name on a roster."""

import re
from pathlib import Path

from pipeline.errors import CommandError
from pipeline.inputs.files import Found, require_path
from pipeline.output.filenames import INSTANCE_FILE
from pipeline.output.terminal import JOINERS, say
from pipeline.teaching.names import folder_key
from pipeline.teaching.roster import read_roster
from solver import InvalidInstance
from solver.reading.text import decode

_STRAY_JOINERS = re.compile(rf"(?<![^\0-~])[{JOINERS}]+")
"""After ASCII, or at the start, a joiner spells nothing: it was pasted in."""


def numbered_files(folder: Path, stem: str, count: int) -> list[Path]:
    """Names that sort in their order."""
    width = max(2, len(str(count)))
    return [folder / f"{stem}-{number:0{width}}.txt" for number in range(1, count + 1)]


def roster_files(folder: Path, roster: Path) -> list[Path]:
    """A student who has a folder keeps it, in whatever letter case the roster has the name."""
    try:
        text = decode(Found(str(require_path(roster)), named=True).read(), keep=JOINERS)
        names, passed_over = read_roster(_STRAY_JOINERS.sub("", text))
    except InvalidInstance as error:
        raise CommandError(error.located(str(roster))) from error
    for line, what in passed_over:
        say(f"{roster}:{line}: passed over {what}")
    given = {folder_key(file.parent.name): file for file in folder.glob(f"*/{INSTANCE_FILE}")}
    return [given.get(folder_key(name), folder / name / INSTANCE_FILE) for name in names]
