"""A `#` among a plugin's words, which may start a comment or be a mark of its own, like a wall."""

import re
from collections.abc import Callable, Sequence

from solver.errors import InvalidInstance, quote
from solver.reading.entries import Draft
from solver.reading.text import has_word


class TwoReadings(InvalidInstance):
    """The text is one instance with its `#` as a mark, and another with it as a comment."""


def may_be_remark(tail: str) -> bool:
    """Anything but words, numbers or a ruled line may be a damaged part of the instance."""
    return has_word(tail) or not tail.strip("#-=*~ 0123456789")


def without_remark(text: str) -> str:
    """Without a comment that is plainly one: `#` standing alone, and then words.

    >>> without_remark("S.#G # a wall"), without_remark("S . # G")
    ('S.#G ', 'S . # G')
    """
    for mark in re.finditer(r"(?<!\S)#++\s([^#]*+)", text):
        if has_word(mark[1]):
            return text[: mark.start()]
    return text


def either_reading(
    texts: Sequence[str], whole: Draft, cut: Draft, form: Callable[[Draft], str | None]
) -> Draft:
    """The texts read `whole`, or `cut` at each `#`. `form` gives a draft's one-line form."""
    tails = [text[text.index("#") :] for text in texts if "#" in text]
    if not tails:
        return whole
    with_marks, without = form(whole), form(cut)
    if not with_marks:
        return cut if without and all(map(may_be_remark, tails)) else whole
    words = " ".join(texts).split()
    is_as_printed = with_marks.split()[1 : len(words) + 1] == words
    if not without or without == with_marks or (is_as_printed and not any(map(has_word, tails))):
        return whole
    cause = f"with # as a comment this is {quote(without)}, and otherwise {quote(with_marks)}"
    return Draft(whole.line, TwoReadings(f"{cause}; write it as one of those"))
