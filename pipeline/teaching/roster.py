"""A class's names, from a plain list or from a table with a heading over its names."""

import csv
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pipeline.output.filenames import RESERVED_CHARACTER, local_name
from pipeline.teaching.names import LONGEST_NAME, folder_key, tagged, words
from solver import InvalidInstance
from solver.errors import quote
from solver.limits import MAX_FILE_BYTES

# Headings are compared by their letters alone. In each list an earlier one is preferred.
_FIRST = ("firstname", "givenname", "forename", "first", "studentfirstname")
_LAST = ("lastname", "surname", "familyname", "last", "studentlastname")
_FULL = ("fullname", "studentname", "userfullname", "firstnamesurname", "firstnamelastname")
_NAME = ("name", "names", "student", "students")
_ID = ("id", "identifier", "sid", "studentid", "idnumber", "email", "emailaddress", "username")
_ROLE = ("role", "roles")
_WORD_OF_A_HEADING = re.compile("name|student|first|last", re.IGNORECASE)
_LEADING = ("", "no", "number", "class", "group", "section")

_NOBODY = ("points possible", "student, test")
_NOBODY_IN_A_TABLE = (*_NOBODY, "test student", "total", "totals", "average", "overall average")
_COMMENT = re.compile(r"(^|\s)#.*")
_CODE_FENCE = re.compile(r"(?m)^```\w*$")
_WORD_AND_NUMBER = re.compile(r"([^\d@]{3,})(\d+)")
_SEVERAL_COLUMNS = re.compile(r"[,;\t][^,;\t]*@|@[^@]*[,;\t]|[,;]\d+($|[,;])|^\d+[,;]\S")
# What some system would take for a path, hide, or refuse: a class's folders travel between them.
_NO_FOLDER_NAME = re.compile(rf"^\.|[\x7f-\x9f]|{RESERVED_CHARACTER}")

_Lines = Sequence[tuple[int, str]]
"""Those that are not blank, each with its number."""


class Roster(NamedTuple):
    names: list[str]
    passed_over: list[tuple[int, str]]
    """The number of each line that holds something but no student, and what it holds."""


class _Row(NamedTuple):
    line: int
    name: str
    ids: tuple[str, ...] = ()
    """One from each column of ids, the preferred first."""
    role: str = ""


class _Heading(NamedTuple):
    place: int
    delimiter: str
    cells: list[str]

    def size(self) -> tuple[int, int]:
        return sum(map(bool, self.cells)), len(self.cells)


def read_roster(text: str) -> Roster:
    r"""Names fit to be folders, in the order of their lines.

    >>> read_roster("Class 7B\nSurname;First name;Role\nOkafor;Nia;Student\nHo;Al;TA\n")
    Roster(names=['Nia Okafor'], passed_over=[(1, "the title 'Class 7B'"), (4, "'Al Ho' (TA)")])
    """
    every_line = enumerate(_CODE_FENCE.sub("", text).splitlines(), start=1)
    lines = [(number, line) for number, line in every_line if line.strip()]
    heading = max(_headings(lines), key=_Heading.size, default=None)
    titles, body = (lines[: heading.place], lines[heading.place + 1 :]) if heading else ([], lines)
    passed_over = [
        (number, f"the title {quote(title)}")
        for number, line in titles
        if (title := _name_on(line))
    ]
    tabular = heading and any(heading.cells[1:])
    other_roles: set[str] = set()
    students: list[_Row] = []
    seen = set()
    for row in _table(lines, heading) if heading and tabular else _list(body):
        nobody = row.name.lower() in (_NOBODY_IN_A_TABLE if heading else _NOBODY)
        if not row.name:
            passed_over.append((row.line, "a row with no name"))
        elif nobody or (heading and _key(row.name) in (*_NAME, *_FULL)):
            passed_over.append((row.line, quote(row.name)))
        elif row.role and not re.search("student|learner", "".join(words(row.role))):
            passed_over.append((row.line, f"{quote(row.name)} ({row.role})"))
            other_roles.add(row.role)
        elif any(row.ids) and (row.name, row.ids) in seen:
            passed_over.append((row.line, f"a second row for {quote(row.name)}"))
        else:
            seen.add((row.name, row.ids))
            students.append(row)
    if other_roles and not students:
        roles = ", ".join(map(quote, sorted(other_roles)[:5]))
        raise InvalidInstance(
            f"no names of students: the roles are {roles}, and only `Student` and `Learner` count; "
            "put the students' role into English, or delete that column"
        )
    if not students:
        raise InvalidInstance("no names of students; write one on each line")
    return Roster(_folder_names(students), passed_over)


def _headings(lines: _Lines) -> Iterator[_Heading]:
    """Each way to read a line as headings. A title may read so too, but it is smaller."""
    has_table = False
    for place, (_, line) in enumerate(lines):
        if has_table and line.count('"') % 2:
            return  # A cell of several lines begins, and its text may look like anything.
        if "@" in line or not _WORD_OF_A_HEADING.search(line) or _name_on(line).lower() in _NOBODY:
            continue
        for delimiter in ",;\t":
            for _, cells in _cells([lines[place]], delimiter, strict=False):
                keys = list(map(_key, cells))
                names = [keys[column] for column in _name_columns(keys)]
                # In a row with no other heading that we know, a later `Student` is a role.
                known = keys[0] in (*_LEADING, "student") or _column(keys, _ID + _ROLE)
                if names and (known or names != ["student"]):
                    has_table = has_table or any(keys[1:])
                    yield _Heading(place, delimiter, keys)


def _key(heading: str) -> str:
    return re.sub(r"\([^\d(]*\)|[\W_]", "", _COMMENT.sub("", heading).lower())


def _name_columns(headings: list[str]) -> list[int]:
    """The column of whole names, or those of first and last names."""
    first, last = _column(headings, (*_FIRST, "name")), _column(headings, _LAST)
    return (
        _column(headings, _FULL)
        or (first + last if first and last else [])
        or _column(headings, (*_NAME, "firstname", "lastname", "surname"))
    )


def _column(headings: list[str], keys: Sequence[str]) -> list[int]:
    return [headings.index(key) for key in keys if key in headings][:1]


def _cells(lines: _Lines, delimiter: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """The rows that are neither empty nor comments, each with the line on which it starts."""
    csv.field_size_limit(MAX_FILE_BYTES)  # Moodle's worksheet holds each student's online text.
    text = (f"{line.rstrip(' ')}\n" for _, line in lines)
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=strict)
    start = 0
    try:
        for row in reader:
            cells = [" ".join(cell.split()) for cell in row]
            if any(cells) and not re.match(r"#\D", cells[0]):
                yield lines[start][0], cells
            start = reader.line_num
    except csv.Error as error:
        cause = f"not a row of a table: {error}; check its quotes"
        raise InvalidInstance(cause, lines[start][0]) from error


def _table(lines: _Lines, heading: _Heading) -> Iterator[_Row]:
    keys = heading.cells
    names, roles = _name_columns(keys), _column(keys, _ROLE)
    _, *rows = _cells(lines[heading.place :], heading.delimiter, strict=True)
    ids = [
        _ids([_text(cells, [keys.index(key)]) for _, cells in rows], key)
        for key in _ID
        if key in keys
    ]
    for place, (line, cells) in enumerate(rows):
        if any(cells[len(keys) :]):
            cause = f"more cells than headings; quote any cell that holds {heading.delimiter!r}"
            raise InvalidInstance(cause, line)
        its_ids = tuple(column[place] for column in ids)
        yield _Row(line, _text(cells, names), its_ids, _text(cells, roles))


def _ids(column: list[str], key: str) -> list[str]:
    """Moodle's worksheet puts a word of the site's language before the ids of its download.

    >>> _ids(["Teilnehmer/in410", "Teilnehmer/in411"], "id"), _ids(["STU410", "STU411"], "id")
    (['410', '411'], ['STU410', 'STU411'])
    """
    prefixes = {found[1] for found in map(_WORD_AND_NUMBER.fullmatch, column) if found}
    if (
        key in ("id", "identifier")
        and len(prefixes) == 1
        and not (word := prefixes.pop()).isupper()
    ):
        return [id.removeprefix(word) for id in column]
    return column


def _text(cells: list[str], columns: list[int]) -> str:
    chosen = (_COMMENT.sub("", cells[column]) for column in columns if column < len(cells))
    return " ".join(filter(None, chosen))


def _list(lines: _Lines) -> Iterator[_Row]:
    for number, line in lines:
        if _SEVERAL_COLUMNS.search(_COMMENT.sub("", line).strip(",; \t")):
            fix = "head the names `Name`, or `First name` and `Last name`"
            raise InvalidInstance(f"{quote(line)} has several columns; {fix}", number)
        if name := _name_on(line):
            yield _Row(number, name)


def _name_on(line: str) -> str:
    """Without a comment, or the quotes and empty cells that a spreadsheet adds."""
    name = _COMMENT.sub("", line).strip(",; \t")
    return " ".join(re.sub('^"(.*)"$', r"\1", name).split())


def _folder_names(students: Sequence[_Row]) -> list[str]:
    tags = _tags(students)
    first_lines: dict[str, int] = {}
    names = []
    for line, name, _, _ in students:
        if tag := tags.get(line):
            name = tagged(name, tag)
        _check_folder_name(name, line)
        name = local_name(name)
        if (first := first_lines.setdefault(folder_key(name), line)) != line:
            raise InvalidInstance(f"{quote(name)} is on line {first} too; tell them apart", line)
        names.append(name)
    return names


def _tags(students: Sequence[_Row]) -> dict[int, str]:
    """By line, the ids of namesakes, from the first column that tells the most of them apart."""
    namesakes = defaultdict(list)
    for row in students:
        namesakes[tuple(words(row.name))].append(row)
    tags: dict[int, str] = {}
    for rows in namesakes.values():
        if len(rows) > 1 and rows[0].ids:
            columns = zip(*(row.ids for row in rows), strict=True)
            best = max(columns, key=lambda ids: len(set(filter(_is_usable_id, ids))))
            tags.update(zip((row.line for row in rows), best, strict=True))
    return tags


def _is_usable_id(id: str) -> bool:
    return bool(id) and not _NO_FOLDER_NAME.search(id)  # As `n/a` is not.


def _check_folder_name(name: str, line: int) -> None:
    try:
        size = len(os.fsencode(name))
    except UnicodeEncodeError as error:
        cause = f"{quote(name)} cannot be a folder's name in this locale; set PYTHONUTF8=1"
        raise InvalidInstance(cause, line) from error
    if _NO_FOLDER_NAME.search(name) or size > LONGEST_NAME:
        raise InvalidInstance(f"{quote(name)} cannot be a folder's name; change it", line)
