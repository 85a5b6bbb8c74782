"""Titles and captions. A `note` may be passed over only if it can change nothing.

Each number in it must be part of a name (`Level 3`, `59. expert`), a date, a number of moves, or a
count that agrees. Each labelled value must have a label that is known to mean nothing.
"""

import re
from collections.abc import Mapping
from difflib import get_close_matches

from solver.errors import quote
from solver.puzzle import AnyPuzzle
from solver.reading.text import has_word, is_rule, tokens

COMMENT_ADVICE = "if it is a note, start it with #"
SPELT = tokens("zero one two three four five six seven eight nine ten eleven twelve")

_NAMING = tokens("""
    assignment board card case chapter class course day exam example exercise game group homework
    id idx index instance item lab lesson level no nr num number page part problem project puzzle
    question row section seed set sheet stage student task test unnamed version week year
""")
"""A number after one of these is a name."""
_DESCRIBING = _NAMING + tokens("""
    answer author by category comment created credit date description difficulty due email expected
    file grade hint instructor label length moves name note of optimal points rating remark shortest
    solution solvable source status steps tag teacher timestamp title topic unit updated
""")
"""What is labelled with these alone says nothing of the instance."""

_RESTRICTION = (
    r"(?i)\b(?:(?:may|must|can) ?(?:not|only|never)|can.t|allowed|forbidden|at most|only once)\b"
    r"|(?:^|: )(?:only|never) (?!one\b)|^rules?: no\b|\b(?:max|limit|avoid|skip)(?: \w++)? \d"
    r"|\bmoves? (?:each|per)\b"
)
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]{0,6}\.?"
_DATE = (
    r"\b\d{4}-\d\d-\d\d(?:[ T][\d:]++)?|\b\d\d?[./]\d\d?[./]\d{4}"
    rf"|\b(?:\d\d?\.? {_MONTH}|{_MONTH} \d\d?),? \d{{4}}"
)
_NUMBER = r"(?<![\w.])\d\w*+(?:[-./]\d\w*+)*+"
_LABELLED = r"(?:^|[,;])\s*+([^:=,;]*+)([:=])\s*+([^,;]*+)"


def is_prose(text: str) -> bool:
    """Whether a line is words and not data, whatever they say."""
    if is_rule(text) or is_printed_step(text) or re.fullmatch(rf"{_DATE}|[A-Z]{{2,5}} ?\d++", text):
        return True
    return has_word(text) and not mostly_numbers(tokens(text))


def is_printed_step(text: str) -> bool:
    return bool(re.match(r"(?i)step\s++\d++:", text))


def mostly_numbers(words: list[str]) -> bool:
    numbers = sum(bool(re.fullmatch(r"[-+]?\d[\d.]*+", word)) for word in words)
    return numbers >= 2 and numbers * 2 > len(words)


def label_words(label: str) -> list[str]:
    """
    >>> label_words("numberOfJugs_2 (litres)")
    ['number', 'of', 'jugs', '2', 'litres']
    """
    return re.findall(r"[^\W\d_]++|\d++", re.sub("(?<=[a-z])(?=[A-Z])", " ", label).lower())


def means_nothing(label: str) -> bool:
    """Whether this labels a row number, a name or the like."""
    words = (word for word in label_words(label) if not word.isdigit())
    return all(word in _DESCRIBING or word[:-1] in _DESCRIBING for word in words)


def is_naming(word: str) -> bool:
    return word.lower() in _NAMING


def objection(
    text: str, kind: type[AnyPuzzle], counts: Mapping[str, int | None], mentions: str | None
) -> str | None:
    """Why a line cannot be passed over as a note, if there is a reason.

    `counts` says how many of each thing the instance has, and `mentions` is a pattern for a note
    that speaks of the instance itself.
    """
    if is_rule(text) or is_printed_step(text):
        return None
    if not is_prose(text) or any(len(word) > 30 and word.isalnum() for word in tokens(text)):
        return f"{quote(text)} is neither a part of the instance nor plainly a caption"
    label, _, title = text.partition(": ")
    if title and means_nothing(label):
        if not objection(title, kind, counts, mentions):
            return None
        if cause := _misspelt_option(title, kind) or _stated_rule(title):
            return cause
    rest = re.sub(rf"{_DATE}|\w++://\S++|\b\d++[ -](?i:move|step|point)s?\b", "", text)
    rest = re.sub(rf"(?i)\b({'|'.join(_NAMING)})s?\.? ?{_NUMBER}(?: of \d++)?", r"\1", rest)
    for thing, count in counts.items():
        for stated in re.finditer(_count_of(thing), rest):
            number = (stated[1] or stated[2]).lower()
            if count is not None and number not in (str(count), *SPELT[count : count + 1]):
                return f"{quote(stated[0])} disagrees with the instance, which has {count}"
        rest = re.sub(_count_of(thing), "", rest)
    if cause := _misspelt_option(rest, kind) or _stated_rule(text):
        return cause
    if mentions and re.search(mentions, rest):
        return f"{quote(text)} speaks of the instance, but cannot be read as a part of it"
    return _unknown_label(rest, kind) or _stray_number(rest, text)


def _count_of(thing: str) -> str:
    number = rf"(\d++|{'|'.join(SPELT[1:])})"
    labelled = rf"(?:number of |count of )?{thing}s(?: count)?\s*+[:=]\s*+(\d++)$"
    # `One piece` is as often the goal as a count.
    return rf"(?i)\b(?!one |1 )(?<!: ){number}[ -]{thing}s?\b|^{labelled}"


def _stated_rule(text: str) -> str | None:
    if re.search(_RESTRICTION, text):
        return f"{quote(text)} states a rule, which a caption cannot change"
    return None


def _misspelt_option(text: str, kind: type[AnyPuzzle]) -> str | None:
    """`towr: B`, `rules solo` and `Note: tower=B` must not vanish as captions."""
    words = label_words(text)
    for name, option in kind.options.items():
        if re.search(rf"(?i)\b{re.escape(name)} ?=|^{re.escape(name)}: \w++$", text):
            return f"the option {quote(name)} needs a line of its own"
        chosen = any(word in map(str.lower, option.choices) for word in words[1:2])
        if (
            len(words) == 2
            and (chosen or ":" in text)
            and get_close_matches(words[0], [name], 1, 0.8)
        ):
            return f"unknown option {quote(words[0])}; write {name}=VALUE"
    return None


def _unknown_label(text: str, kind: type[AnyPuzzle]) -> str | None:
    for label, sign, value in re.findall(_LABELLED, text):
        is_title = len(label) == 1 or label.strip()[-1:].isdigit()
        is_title |= kind.name in label.lower() or (sign == ":" and value.lower() == kind.name)
        is_title |= label.lower() in ("goal", "aim", "objective", "rules") and " " in value.strip()
        is_value = sign == "=" or 0 < len(value.split()) <= 2
        if is_value and not means_nothing(label) and not (is_title and has_word(value)):
            return f"unknown {'option' if sign == '=' else 'label'} {quote(label.strip())}"
    return None


def _stray_number(text: str, whole: str) -> str | None:
    label, *value = re.split("[:=,;\t]", text, maxsplit=1)
    if value and label_words(label) and means_nothing(label) and ":" not in value[0]:
        text = label if re.match("[:=]", text[len(label)]) else text
    for number in re.finditer(_NUMBER, text):
        before, after = text[: number.start()], text[number.end() :]
        words = re.findall(r"\w++", before)
        if not words:
            is_name = bool(re.match(r"[.):]| ?-|$", after))
        else:
            is_name = bool(re.search(r"\w\.? ?[ (#]$", before)) and not words[-1].isdigit()
            is_name &= len(words) == 1 or not words[-1].islower()
        if not (is_name or re.fullmatch(r"(?:19|20)\d\d|\d++(?:st|nd|rd|th)", number[0])):
            return f"the number {number[0][:20]} in {quote(whole)} has no place in the instance"
    return None
