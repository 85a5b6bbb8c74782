"""The words that programs print round their moves and states."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from enum import Enum, auto

from solver.reading.text import has_word


class Label(Enum):
    STEP_ZERO = auto()
    STEP = auto()
    START = auto()
    END = auto()
    PATH = auto()
    """For the whole solution."""
    OTHER = auto()


STATE_WORDS = "state|position|now|current|final|last|ended|new|next|at|is|the|to|goal"
_NOUN = r"(?:\ (?:state|position|board|config(?:uration)?|towers))"
_LABEL = re.compile(
    rf"""(?ix) \s*+ (?:[-=*]{{2,}}+\s*+)? (?:
        (?: (?:after\ )?(?:step:(?=\ ?\d++\s*+$)|step|move|state)\ ?\#?
            (?:(?P<STEP_ZERO>0)|(?P<STEP>\d{{1,12}})) (?:(?:/|\ of\ )\d++)?
          | (?P<START>start(?:ing)?|initial){_NOUN}?
          | (?P<END>final|end|goal|target){_NOUN}?
          | (?:(?:shortest|optimal|solution)\ )?(?P<PATH>path|solution|moves(?=:\s*+(?:\D|$)))
            (?:\ found)? (?:\ (?:in\ |\()\d++\ \w++\)?)?
          | (?:current\ |next\ |new\ )?(?:move|action|state|board)
        ) (?: \ *+:\s?  |  \s*+[-=*]*+\s*+$  |  (?<=\d)(?:[.)]|\ ->|\ -(?=\ \d))?\s(?!to\ ) )
      | (?:\d{{1,12}}[.):]|\#\d++[.:]?)\s | \[\d++\]:?\s(?=\S)
    )"""
)
_CLAIM = re.compile(
    r"(?i)(?:\w++[:,] |there (?:is|are|was) |(?:the |this )?(?:puzzle |board )?(?:has |is ))?"
    r"(?:no (?:valid |possible )?solutions?|unsolvable|not solvable|cannot be solved"
    r"|(?:no (?:valid |possible )?paths?|impossible)(?= (?:found|exists|to|from|was)\b|\W*+$|[:;(])"
    r"|solution not found|(?:could not|couldn't|cannot) find (?:a|any) solution)"
    r"(?!.*\b(?:yet|so far|depth|within|if|file|open|timeout|memory|limit)\b)(?:\W.*)?"
)
_CRASH = re.compile(
    r"(?m)^(?:Traceback \(most recent|[ \t]++at \S++ ?\(|thread '.*' panicked|panic: "
    r"|terminate called|Segmentation fault)|(?:\wError|Exception)\b"
)
_REMARK = re.compile(
    r"(?i)\b(?:(?:solv|success|congrat)\w*+|solution|done|finished|completed?|found|reached|bfs"
    r"|total|time|elapsed|took|length|cost|moves|steps|config(?:uration)?s|states|nodes"
    r"|runtime|seconds|memory|depth|queue|frontier|explored|visited|expanded"
    r"|pieces? left|you (?:win|won)|goal(?=!)|(?:good)?bye|the end|press any key)\b"
)
_STATISTIC = re.compile(r"(?i)[a-z][a-z _.()/'-]*+[:=]\s*+\d[\d,.]*+(?: ?(?:%|[a-z]++))?")


def split_label(text: str) -> tuple[Label | None, str]:
    """What introduces a line, and the rest of it.

    >>> split_label("Step 0: [0, 0]")
    (<Label.STEP_ZERO: 1>, '[0, 0]')
    """
    if match := _LABEL.match(text):
        return Label[match.lastgroup or "OTHER"], text[match.end() :]
    return None, text


def claims_no_solution(text: str) -> bool:
    return bool(_CLAIM.fullmatch(" ".join(text.strip(" \t.!*=-").split())))


def crash_line(text: str) -> int | None:
    """The number of the line where a stack trace begins, if the file has one."""
    crash = _CRASH.search(text)
    return text.count("\n", 0, crash.start()) + 1 if crash else None


def is_decoration(text: str) -> bool:
    """Whether this is blank, a comment, a ruled line or the end of a list."""
    text = text.strip()
    is_ruled = len(text) > 1 and not text.strip("-=~*_>.")
    return text in ("", "[", "]") or is_ruled or bool(re.match(r"#++\s|#\w|//|```", text))


def is_remark(text: str, verbs: Collection[str]) -> bool:
    """Whether this is like `Solved in 6 moves` or `Iterations: 40`, and cannot be a lost move."""
    is_familiar = _REMARK.search(text) or _STATISTIC.fullmatch(text.strip())
    return bool(is_familiar) and not _starts_like_a_move(text, verbs)


def is_title(text: str, verbs: Collection[str]) -> bool:
    """Whether this may stand above the first move: a heading, a name, a count or a command."""
    text = text.strip()
    is_heading = (
        has_word(text)
        and (not text[0].islower() or ":" in text)
        and not re.match(r"\w++\(|\w\b", text)
    )
    return text.isdecimal() or (is_heading and not _starts_like_a_move(text, verbs))


def _starts_like_a_move(text: str, verbs: Collection[str]) -> bool:
    first, *rest = re.findall("[a-z]++", text[:100].lower()) or [""]
    is_noun = first == "moves" or rest[:1] in (["count"], ["list"])
    return not is_noun and bool(get_close_matches(first, verbs, 1, 0.75))
