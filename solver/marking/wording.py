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
    GOAL = auto()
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
          | (?P<GOAL>goal|target){_NOUN}? | (?P<END>final|end){_NOUN}?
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
_MEASURES = (
    r"total|time|length|cost|moves|pushes|steps|config(?:uration)?s|states|nodes|runtime|seconds"
    r"|memory|depth|queue|frontier|explored|visited|expanded|generated|iterations|count"
)
_REMARK = re.compile(
    r"(?i)\b(?:(?:solv|success|congrat)\w*+|solution|done|finished|completed?|found|reached|bfs"
    rf"|{_MEASURES}|elapsed|took"
    r"|pieces? left|you (?:win|won)|goal(?=!)|(?:good)?bye|the end|press any key|thanks?)\b"
)
_RECORD = re.compile(
    r"\s*+\w*(?:State|Config(?:uration)?|Position|Towers)[\[({](\w++=.*)[\])}]\s*+"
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
    is_ruled = len(text) > 1 and not text.strip("-=~*_>.#|+")
    return text in ("", "[", "]") or is_ruled or bool(re.match(r"#++\s|#\w|//|```", text))


def is_fact(text: str) -> bool:
    """Whether this is like `Author: R. Lee` or `Nodes: 1,204`, whatever those may resemble."""
    credit = r"(?:author|name|student|title|date|file|solver|(?:solved )?by)\b[^:]{0,9}:"
    measure = rf"[a-z ]*\b(?:{_MEASURES})\b[a-z ]*+[:=]? ?\d++(?:,\d++)++[a-z ]*+$"
    listing = r"(?:visited|explored|expanded|closed|open|frontier|queue)\b[a-z ]*+[:=]"
    return bool(re.match(rf"(?i)\W*+(?:{credit}|{measure}|{listing})", text))


def is_answer_heading(text: str) -> bool:
    """Whether this may introduce a list of moves, as `Solved in 4 moves` does."""
    words = r"answer|result|sequence|path|plan|route|actions|solution|solved|moves|steps"
    return bool(
        re.fullmatch(
            rf"(?i)(?=.*\b(?:{words})\b)(?!.*(?:legal|valid|possible))[\w (),]*+",
            text.replace("_", " "),
        )
    )


def is_table_heading(text: str) -> bool:
    """Whether this heads a table of statistics, as `Depth  Nodes` does."""
    measures = len(re.findall(rf"(?i)\b(?:{_MEASURES})\b", text))
    columns = len(re.findall(r"\w\w(?:\s{2,}+|\t| ?[,|] ?)(?=[^\W\d]{2})", text))
    return measures + columns + ("  " in text.strip()) > 1 and not re.search(r"\d", text)


def is_remark(text: str, verbs: Collection[str]) -> bool:
    """Whether this is like `Solved in 6 moves` or `Iterations: 40`, and cannot be a lost move."""
    is_familiar = (
        _REMARK.search(text.replace("_", " "))
        or is_fact(text)
        or is_table_heading(text)
        or _STATISTIC.fullmatch(text.strip())
    )
    return bool(is_familiar) and not _starts_like_a_move(text, verbs)


def is_title(text: str, verbs: Collection[str]) -> bool:
    """Whether this may stand above the first move: a heading, a name, a count or a command."""
    text = text.strip()
    is_heading = (
        has_word(text)
        and (not text[0].islower() or ":" in text)
        and not re.match(r"<|\w++\(|\w\b", text)
    )
    return is_heading and not _starts_like_a_move(text, verbs)


def record_fields(text: str) -> str | None:
    """What stands inside a record of a state.

    >>> record_fields("State[a=5, b=0]")
    'a=5, b=0'
    """
    match = _RECORD.fullmatch(text)
    return match[1] if match else None


def list_elements(text: str) -> list[str]:
    """The outermost elements, unquoted. There are none unless the text is just one list.

    >>> list_elements("[(0, 0), '5 0']"), list_elements("[1], [2]")
    (['(0, 0)', '5 0'], [])
    """
    text = text.strip()
    if text[:1] + text[-1:] not in ("[]", "()", "{}"):
        return []
    inside, elements, depth, start = text[1:-1] + ",", [], 0, 0
    for mark in re.finditer(r"[\[\](){},]", inside):
        depth += (mark[0] in "[({") - (mark[0] in "])}")
        if depth < 0:
            return []
        if mark[0] == "," and not depth:
            elements.append(inside[start : mark.start()].strip(" '\""))
            start = mark.end()
    return [] if depth else elements


def _starts_like_a_move(text: str, verbs: Collection[str]) -> bool:
    first, *rest = re.findall("[a-z]++", text[:100].lower()) or [""]
    is_noun = _REMARK.fullmatch(first) or rest[:1] in (["count"], ["list"])
    return not is_noun and bool(get_close_matches(first, verbs, 1, 0.75))
