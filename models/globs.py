"""Globs, as regular expressions to search a path with, in Python or in PostgreSQL.

A glob matches the end of a path, from any folder down, or all of it if the glob is absolute. `?` is
one character, `*` is any text, folders included, and `**/` may be no folder. `[a-c]` is one of
those, or that very text, since paths are often pasted from a report.
"""

import os
import re

_SEPARATOR = re.escape(os.sep)
_TOKEN = re.compile(rf"(?s)\*{{2,}}{_SEPARATOR}|\*+|\[!?+\]?+[^\]]*\]|.")


def file_pattern(glob: str) -> str:
    """For the path of a file or a folder.

    >>> [bool(re.search(file_pattern(glob), "/home/jugs/7.txt")) for glob in ("*.txt", "jugs")]
    [True, False]
    """
    return rf"(?s){_pattern(glob)}\Z"


def source_pattern(glob: str) -> str:
    """For a stored source. It also takes what is inside a match: a folder's files, a file's lines.

    >>> [bool(re.search(source_pattern(glob), "/home/jugs/7.txt:2")) for glob in ("jugs", "jug")]
    [True, False]
    """
    return f"(?s){_with_contents(glob)}"


def search_pattern(text: str) -> str:
    """For a stored source that holds the text, or that matches it as a glob, in either case.

    The current folder's own path is not searched: it is not shown, and would match every source.

    >>> [bool(re.search(search_pattern(text), "/home/jugs/7.txt")) for text in ("JUG", "*.txt")]
    [True, True]
    """
    here = re.escape(os.path.join(os.getcwd(), ""))
    return f"(?is)^({here}|(?!{here})).*{re.escape(text)}|{_with_contents(text)}"


def _with_contents(glob: str) -> str:
    return rf"{_pattern(glob)}({_SEPARATOR}|(:[0-9]+)?\Z)"


def _pattern(glob: str) -> str:
    glob = os.path.normpath(glob)
    if glob.partition(os.sep)[0] in (os.curdir, os.pardir):
        glob = os.path.abspath(glob)
    start = "^" if os.path.isabs(glob) else _SEPARATOR
    return start + "".join(map(_translated, _TOKEN.findall(glob.rstrip(os.sep))))


def _translated(token: str) -> str:
    if token.startswith("*"):
        return f"(.*{_SEPARATOR})?" if token.endswith(os.sep) else ".*"
    if len(token) == 1:
        return "." if token == "?" else re.escape(token)
    ranges = re.findall("(?s)(.)(?:-(.))?", token[1:-1].removeprefix("!"))
    choices = "".join(f"{re.escape(a)}-{re.escape(b or a)}" for a, b in ranges if a <= (b or a))
    negation = "^" * token.startswith("[!")
    return f"([{negation}{choices}]|{re.escape(token)})" if choices else re.escape(token)
