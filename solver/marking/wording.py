"""The words that programs print round their moves and states."""

import re
from enum import Enum, auto


class Label(Enum):
    STEP_ZERO = auto()
    STEP = auto()
    START = auto()
    END = auto()
    OTHER = auto()


_NOUN = r"(?:\ (?:state|position|board|config(?:uration)?|towers))"
_LABEL = re.compile(
    rf"""(?ix) \s*+ (?:[-=*]{{2,}}+\s*+)? (?:
        (?: (?:after\ )?(?:step|move|state)\ ?\#?(?:(?P<STEP_ZERO>0)|(?P<STEP>\d{{1,12}}))
          | (?P<START>start(?:ing)?|initial){_NOUN}?
          | (?P<END>final|end|goal|target){_NOUN}?
          | (?:current\ |next\ |new\ )?(?:move|state|board|path|solution|moves(?=:\s*+\D))
        ) (?: \ *+:\s?  |  \s*+[-=*]*+\s*+$  |  (?<=\d)(?:[.)]|\ ->|\ -(?=\ \d))?\s(?!to\ ) )
      | \d{{1,12}}[.):]\s
    )"""
)
_CLAIM = re.compile(
    r"(?i)(?:\w++[:,] |there (?:is|are|was) |(?:the |this )?(?:puzzle |board )?(?:has |is ))?"
    r"(?:no (?:valid |possible )?(?:solution|path)s?|unsolvable|not solvable|impossible"
    r"|cannot be solved|solution not found|(?:could not|couldn't|cannot) find (?:a|any) solution)"
    r"(?!.*\b(?:yet|so far|depth|within|if)\b)(?:\W.*)?"
)
_REMARK = re.compile(
    r"(?i)\b(?:solv(?:ed|ing)|solution|done|finished|completed?|success|found|reached|congrat\w*+"
    r"|total|time|elapsed|took|length|cost|moves|steps|config(?:uration)?s|states|nodes"
    r"|runtime|seconds|memory|depth|queue|frontier|explored|visited|expanded"
    r"|pieces? left|you (?:win|won)|goal(?=!)|(?:good)?bye|the end|press any key)\b"
)
_STATISTIC = re.compile(
    r"(?i)\s*+([a-z][a-z _.()/'-]*+)[:=]\s*+(\d++(?:,\d{3})*+(?:\.\d++)?)(?: ?(?:%|[a-z]++))?\s*+"
)
_STEP_WORD = re.compile(
    r"(?i)\b(?:step|move|state|position|hour|jug|tower|fill|empty|pour|forward|backward)\s*+$"
)


def split_label(text: str) -> tuple[Label | None, str]:
    """What introduces a line, and the rest of it.

    >>> split_label("Step 0: [0, 0]")
    (<Label.STEP_ZERO: 1>, '[0, 0]')
    """
    if match := _LABEL.match(text):
        return Label[match.lastgroup or "OTHER"], text[match.end() :]
    return None, text


def is_mere_label(text: str) -> bool:
    """Whether this is a heading or a ruled line, such as `Step 0:`."""
    rest = split_label(text)[1].rstrip()
    return rest.endswith(":") or not any(map(str.isalnum, rest))


def split_statistic(text: str) -> tuple[str, str] | None:
    """The name and the number of a line such as `Peak size: 40`, but not of `Final hour: 9`."""
    match = _STATISTIC.fullmatch(text)
    return (match[1].strip(), match[2]) if match and not _STEP_WORD.search(match[1]) else None


def claims_no_solution(text: str) -> bool:
    return bool(_CLAIM.fullmatch(" ".join(text.strip(" \t.!*=-").split())))


def is_aside(text: str) -> bool:
    """Whether this is a comment, a ruled line, or a remark such as `Solved in 6 moves`.

    Only familiar remarks count, since any other line may be what is left of a move or a state.
    """
    text = text.strip()
    if not text or re.match(r"#++\s|#\w|//|```", text):
        return True
    if len(text) > 1 and not text.strip("-=~*_>."):
        return True
    return bool(_REMARK.search(text)) and not claims_no_solution(text)
