import re

import pytest

from pipeline.teaching import handouts
from pipeline.teaching.handouts import roster_files
from pipeline.teaching.roster import read_roster
from solver import InvalidInstance
from tests.support import SHARED, needs_shared

FIRST_LAST = ["Nia Okafor", "Per Lindqvist"]
LAST_FIRST = ["Okafor, Nia", "Lindqvist, Per"]
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,"Lab #2, jugs (7)"
,,,,,Manual Posting
    Points Possible,,,,,10
"Okafor, Nia",50,U0,nia,CS2,
"Lindqvist, Per",51,U1,per,CS2,
"Student, Test",99,,0f3a,CS2,
"""
GRADESCOPE = """First Name,Last Name,SID,Email,Role
Nia,Okafor,100,nia@example.org,Student
Al,Ho,,al@example.org,TA
Per,Lindqvist,101,per@example.org,Student
"""
WORKSHEET = """Identifier,"Full name","Email address",Status,"Feedback comments"
"Participant 410","Nia Okafor",nia@example.org,Submitted,"Good.
Name, next time"
"Participant 411","Per Lindqvist",per@example.org,"No submission",
"""


@pytest.mark.parametrize(
    ("text", "names", "passed_over"),
    [
        (CANVAS, LAST_FIRST, [2, 3, 6]),
        (GRADESCOPE, FIRST_LAST, [3]),
        (GRADESCOPE.replace(",", ";"), FIRST_LAST, [3]),
        (GRADESCOPE.replace(",", "\t"), FIRST_LAST, [3]),
        ("Roster, autumn,,,\n,,,,\n" + GRADESCOPE, FIRST_LAST, [1, 5]),
        ("# Name, then id\n" + GRADESCOPE + "#Bo,Li,7,,Student\n", FIRST_LAST, [4]),
        (GRADESCOPE + GRADESCOPE, FIRST_LAST, [3, 5, 6, 7, 8]),
        (WORKSHEET, FIRST_LAST, []),
        (WORKSHEET.replace("next time", "and, then, a, b, c, d, e\n\nso on"), FIRST_LAST, []),
        pytest.param(WORKSHEET.replace("Good.", "fill(, " * 50_000), FIRST_LAST, [], id="long"),
        ('"First name",Surname,Groups\nNia,Okafor,"A, B"\nPer,Lindqvist,\n', FIRST_LAST, []),
        (
            "LastName,FirstName,ID\nPoints Possible,,\nOkafor,Nia,1\nLindqvist,Per,2\nStudent,Test",
            FIRST_LAST,
            [2, 5],
        ),
        ("#,Student\n1,Nia Okafor\n#2,Per Lindqvist # late\n", FIRST_LAST, []),
        ("Student;Mark\nOkafor, Nia;1,5\nLindqvist, Per;2\nAverage;1,75\n", LAST_FIRST, [4]),
        ('Student\nPoints Possible\n"Okafor, Nia"\n"Lindqvist, Per"\n', LAST_FIRST, [2]),
        ("Class 7B\n\nName\nNia Okafor\nPer Lindqvist\n", FIRST_LAST, [1]),
        ("Name\nOkafor, Nia\nLindqvist, Per\n", LAST_FIRST, []),
        ("Okafor, Nia\nStudent, Test\nLindqvist, Per # late, 2\n", LAST_FIRST, [2]),
        ("Students,2\n" + GRADESCOPE, FIRST_LAST, [1, 4]),
        ("Students\n\nName\nNia Okafor\nPer Lindqvist\n", FIRST_LAST, [3]),
        (f"```csv\n{GRADESCOPE}```\n", FIRST_LAST, [4]),
        ("Student (1)\nSample, Student\nBo\n", ["Student (1)", "Sample, Student", "Bo"], []),
        ("\tName\n0\tNia Okafor\n1\tPer Lindqvist\n", FIRST_LAST, []),
        ("Nia\tOkafor\nPer Lindqvist\n", FIRST_LAST, []),
        ("Test Student\nLi, Bo, 2\nAl,Ho\n7\n", ["Test Student", "Li, Bo, 2", "Al,Ho", "7"], []),
        ("nia@example.org,\nper@example.org\n", ["nia@example.org", "per@example.org"], []),
    ],
)
def test_only_students_are_read_and_other_lines_are_reported(text, names, passed_over):
    roster = read_roster(text)
    assert roster.names == names
    assert [line for line, _ in roster.passed_over] == passed_over


def test_namesakes_are_tagged_with_the_id_that_their_download_has():
    assert read_roster(CANVAS.replace("Lindqvist, Per", "Okafor, Nia")).names == [
        "Okafor, Nia (50)",
        "Okafor, Nia (51)",
    ]
    assert read_roster(WORKSHEET.replace("Per Lindqvist", "Okafor Nía")).names == [
        "Nia Okafor (410)",
        "Okafor Nía (411)",
    ]


@pytest.mark.parametrize(
    ("heading", "first", "second", "tags"),
    [
        *(
            (heading, f"{word}410", f"{word}411", ["410", "411"])
            for heading in ("Identifier", "ID")
            for word in ("Participante", "Teilnehmer/in", "Участник ", "参加者")
        ),
        ("ID", "okafor1", "nia1", ["okafor1", "nia1"]),
        ("SID", "stud410", "stud411", ["stud410", "stud411"]),
        ("ID number,Email", "1,a@x.org", "2,b@x.org", ["1", "2"]),
        ("ID number,Email", ",a@x.org", ",b@x.org", ["a@x.org", "b@x.org"]),
        ("ID number,Email", "1,a@x.org", ",b@x.org", ["a@x.org", "b@x.org"]),
        ("ID number,Email", "n/a,a@x.org", "2,b@x.org", ["a@x.org", "b@x.org"]),
        ("ID number,Email", "-,a@x.org", "-,b@x.org", ["a@x.org", "b@x.org"]),
    ],
)
def test_the_id_is_one_that_tells_namesakes_apart(heading, first, second, tags):
    roster = read_roster(f"Name,{heading}\nBo Li,{first}\nBo Li,{second}\n")
    assert roster.names == [f"Bo Li ({tag})" for tag in tags]


@needs_shared
@pytest.mark.parametrize(
    ("case", "names"),
    {
        "roster-columns": FIRST_LAST,
        "roster-extra-row": LAST_FIRST,
        "roster-quoted": LAST_FIRST,
        "roster-title": FIRST_LAST,
        "roster-utf16": ["Mira Jurić", "Jan Weiß", "Lea Roth"],
        "roster-code-page": ["Иван Петров", "Мария Иванова", "Олег Сидоров"],
    }.items(),
)
def test_other_peoples_rosters(tmp_path, case, names):
    (roster,) = (SHARED / "failing-inputs" / case).iterdir()
    assert [file.parent.name for file in roster_files(tmp_path, roster)] == names


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (GRADESCOPE.partition("\n")[2], 1, "several columns"),
        ("Nia Okafor,100,Student\nPer Lindqvist,101,Student\n", 1, "several columns"),
        ("Vorname;Nachname;E-Mail\nNia;Okafor;nia@example.org\n", 2, "head the names `Name`"),
        ("Name,ID\nOkafor, Nia,50\n", 2, "more cells than headings"),
        ('Name,ID\nBo,1\n"Okafor, Nia,50\nAl,2\n', 3, "check its quotes"),
        ("Name,Mark\nBo,1\nBo,2\n", 3, "on line 2 too"),
        ("Name,Role\nAl,Trainer/in\nBo,Teilnehmer/in\n", None, "roles are 'Teilnehmer/in', 'Tr"),
        ("Name,ID,Email\n\nBo,,\n\nBo,,\n", 5, "on line 3 too"),
        pytest.param("\n \n" * 100_000, None, "no names", id="blank lines"),
    ],
)
def test_a_doubtful_roster_is_refused_by_line(text, line, cause):
    with pytest.raises(InvalidInstance, match=re.escape(cause)) as caught:
        read_roster(text)
    assert caught.value.line == line


def test_a_row_that_is_passed_over_is_said(tmp_path, capsys):
    (roster := tmp_path / "roster.csv").write_text(GRADESCOPE, encoding="utf-8-sig")
    assert [file.parent.name for file in handouts.roster_files(tmp_path, roster)] == FIRST_LAST
    assert capsys.readouterr().err == f"{roster}:3: passed over 'Al Ho' (TA)\n"


def test_names_go_whole_from_a_roster_to_a_mark_sheet_for_excel(cli):
    names = ["José", "نیک\u200cبخت"]
    cli.write("roster.txt", "\n\u200d".join(names))
    cli("generate", "water", "out", "--names", "roster.txt")
    sheet = cli("verify", "--each", "out", "--format", "excel", code=1).stdout
    assert [line.partition(",")[0] for line in sheet.splitlines()] == ["\ufeffstudent", *names]


def test_a_student_keeps_a_folder_that_is_spelt_without_its_joiner(cli):
    given = cli.write("out/نیکبخت/initial_state.txt", "water 4 5 3")
    assert roster_files(cli.folder / "out", cli.write("roster.txt", "نیک\u200cبخت")) == [given]
