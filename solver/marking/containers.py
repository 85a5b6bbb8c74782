"""The lists and records that a language prints when it is handed a whole value."""

import re

_RECORD = re.compile(
    r"\s*+\w*(?:State|Config(?:uration)?|Position|Towers)[\[({](\w++=.*)[\])}]\s*+"
)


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
