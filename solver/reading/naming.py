"""Lines that name their puzzle: `water 4 5 3`, `Water: 4, 5, 3`, `% java Water 4 5 3`."""

import re
from typing import NamedTuple

from solver.puzzle import AnyPuzzle, Catalog

_PROMPT = r"[^%$>]{0,120}+[%$>]++\s*+|[-*\u2022]\s++|\d++[.)]\s++"
_LAUNCHER = r"(?i)(?:\S*[/\\])?(?:java|py|python[\d.]*|pipeline|uv|node|ruby)(?:\.exe)?"
_NAME = r"""["'`]?([A-Za-z][\w-]*+)(?:["']?\s*+[,;]|:|(?=[\s(\[{]|$))"""


class Named(NamedTuple):
    kind: type[AnyPuzzle]
    arguments: str


def find_name(text: str, catalog: Catalog) -> Named | None:
    """The puzzle that a line starts by naming, and the rest of the line."""
    name, _, arguments = text.partition(" ")
    if name in catalog:
        return Named(catalog[name], arguments.strip())
    lower = text.lower()
    if not any(name in lower for name in catalog):
        return None
    if named := _leading_name(text, catalog):
        return named
    if prompt := re.match(_PROMPT, text):
        text = text[prompt.end() :]
    return _leading_name(text, catalog) or _command(text, catalog)


def _leading_name(text: str, catalog: Catalog) -> Named | None:
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'`" and text.count(text[0]) == 2:
        text = text[1:-1]
    match = re.match(_NAME, text)
    if match and match[1].lower() in catalog:
        return Named(catalog[match[1].lower()], text[match.end() :].strip())
    return None


def _command(text: str, catalog: Catalog) -> Named | None:
    """A program named for a puzzle, as in `./water` or `java -cp out puzzles.Water`."""
    words = text.split()
    launched = bool(words and re.fullmatch(_LAUNCHER, words[0]))
    for position in range(min(len(words), 8) if launched else min(len(words), 1)):
        *folders, program = words[position].lower().replace("\\", "/").split("/")
        kinds = [catalog[part] for part in program.split(".") if part in catalog]
        is_program = launched or folders or program.endswith((".py", ".exe"))
        if kinds and is_program and words[position - 1] not in ("-cp", "-classpath"):
            return Named(kinds[-1], " ".join(words[position + 1 :]))
    return None
