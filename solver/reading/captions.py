"""Captions: the lines that a format may leave unused.

A caption is words. It has no number outside a few closed forms, such as `Level 3` and a date, and
none of the puzzle's own words. What the other words mean is never asked.
"""

import re
from collections.abc import Iterable, Mapping

from solver.errors import quote
from solver.reading.text import has_word, is_rule, mostly_numbers, plain, tokens

COMMENT_ADVICE = "if it is a note, start it with #"
SPELT = tokens("zero one two three four five six seven eight nine ten eleven twelve")
START = r"(?i:(?:start(?:ing)?|initial)(?: (?:state|position|board|config(?:uration)?))?)"
_LONGEST = 2000

_NUMBERED = tokens("""
    assignment board card case chapter class course day exam example exercise game group homework
    id idx index instance item lab lesson level no nr num number page part problem project puzzle
    question row section seed set sheet stage student task test unnamed version week year
""")
_REMARKS = tokens("comment description note remark")
_LABELS = _NUMBERED + _REMARKS + tokens("""
    answer author by category created credit date difficulty due email expected file grade hint
    instructor label length moves name of optimal points rating shortest solution solvable source
    status steps tag teacher timestamp title topic unit updated
""")  # fmt: skip

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_DATE = (
    r"\b\d{4}-\d\d-\d\d(?:[ T][\d:]++)?|\b\d\d?[./]\d\d?[./]\d{4}"
    rf"|\b(?:\d\d?\.? {_MONTH}|{_MONTH} \d\d?)\b(?:,? \d{{4}})?"
)
_OUTPUT = r"(?i:step \d++:.*|\w++ configs: \d++)"
"""What a solver printed below a pasted command."""
_CLOSED_FORMS = (
    rf"{_DATE}|\b\w++://\S++|\b(?:(?:19|20)\d\d|\d++(?:st|nd|rd|th))\b|^{START}:?$"
    r"|(?i:(?:^|[,(:-] ?|\b(?:in|an?) )\d++[ -](?:move|step|point)s?\b(?! each))"
    r"|^\d++(?:[.):]| ?-)(?!\d)"
)
_NAME = (
    rf"(?:\b(?i:{'|'.join(_NUMBERED)})s?\.? ?|(?<!\w)[^\W\da-z][^\W\d]*+\.? ?[ (#])"
    r"\d\w*+(?:[-./]\d\w*+)*+(?: of \d++)?|\b[^\W\d]++\d++[a-z]?\b(?<!\b[A-Z][a-z]\d)"
)
_ODD_CAPTION = re.compile(rf"([-=~*_])\1{{2,}}+|{_OUTPUT}|{_DATE}|[A-Z]{{2,5}} \d++")
_SETTING = r"(?:^|[,;] ?)([^\W\d][^:=,;]*+)(?:=|: ?\S++$)"


def is_prose(text: str) -> bool:
    """Whether a line is words and not data, whatever they say."""
    if _ODD_CAPTION.fullmatch(text):
        return True
    if not has_word(text):
        return False
    words = tokens(text)
    is_code = any(len(word) > 30 and word.isalnum() for word in words)
    return not (is_code or mostly_numbers(words))


def may_be_headings(text: str) -> bool:
    """Whether words are set out as the names of columns are, and not as a title.

    >>> may_be_headings("Ca Cb N"), may_be_headings("ziel anfang"), may_be_headings("A good one")
    (True, True, False)
    """
    words = tokens(text)
    are_short = sum(len(word) < 3 or not word.isalpha() for word in words) * 2 > len(words)
    is_phrase = re.search(r"(?i)\b(?:the|my|of|for|one|puzzle)\b|[^\w\s,;]| \d", text)
    return not is_phrase and (
        are_short or text.islower() or bool(re.search(r"\w(?:\s\s|[\t,;])", text))
    )


def label_words(label: str) -> list[str]:
    """
    >>> label_words("numberOfJugs_2 (litres)")
    ['number', 'of', 'jugs', '2', 'litres']
    """
    humps = re.sub("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", label)
    return re.findall(r"[^\W\d_]++|\d++", humps.lower())


def is_note_label(label: str) -> bool:
    """Whether this labels a row number, an author or the like."""
    words = (word for word in label_words(label) if not word.isdigit())
    return all(word in _LABELS or word[:-1] in _LABELS for word in words)


def objection(line: str, title: str, own: Iterable[str], counts: Mapping[str, int]) -> str | None:
    """Why a line is no caption, if it is none.

    `title` and the `own` words are patterns. `counts` has how many of each thing the instance has.

    >>> objection("Level 3: two jugs", "", ["jug"], {"jug": 2})
    >>> objection("Never empty a jug", "", ["jug"], {"jug": 2})
    "'Never empty a jug' speaks of the instance, with the word 'jug'"
    """
    text = rest = " ".join(plain(line).split()).strip(' ,;"')
    if (
        not text
        or is_rule(text)
        or re.fullmatch(r"\|[-|: ]{3,}\|", text)
        or re.fullmatch(_OUTPUT, text)
    ):
        return None
    if len(text) > _LONGEST or not is_prose(text):
        return f"{quote(text)} is neither a part of the instance nor a caption"
    for thing, count in counts.items():
        for stated in re.finditer(_count_of(thing), text):
            if (stated[1] or stated[2]).lower() not in (str(count), *SPELT[count : count + 1]):
                return f"{quote(stated[0])} disagrees with the instance, which has {count}"
        rest = re.sub(_count_of(thing), " ", rest)
    rest = re.sub(rf"(?i)\b(?:{title})\b", "Title", rest) if title else rest
    label, *value = re.split(r" ?[:=,;] ?", rest, maxsplit=1)
    is_labelled = bool(value and label_words(label) and is_note_label(label))
    if is_labelled and label.lower().rstrip("s") not in _REMARKS and "=" not in value[0]:
        return None
    rest = re.sub(_CLOSED_FORMS, " ", rest)
    if word := re.search(rf"(?i)(?<![\w-])(?:{'|'.join(own) or '(?!)'})s?(?![\w-])", rest):
        return f"{quote(text)} speaks of the instance, with the word {quote(word[0])}"
    rest = "" if is_labelled and "=" not in value[0] else re.sub(_NAME, "", rest)
    if setting := re.search(_SETTING, rest):
        return f"unknown {'option' if '=' in rest else 'label'} {quote(setting[1].strip())}"
    if number := re.search(r"\b[^\W\d]*+\d\w*+", rest):
        return f"the {quote(number[0])} in {quote(text)} has no place in the instance"
    return None


def _count_of(thing: str) -> str:
    number = rf"(\d++|{'|'.join(SPELT[2:])})"  # `One piece` is as often the goal as a count.
    return rf"(?i)\b(?!1 ){number}[ -]{thing}s?\b|^(?:number of )?{thing}s ?[:=] ?(\d++)$"
