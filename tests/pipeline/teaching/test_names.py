import unicodedata

import pytest

from pipeline.teaching.names import Register

CLASS = Register(
    [
        *("Nia Okafor", "Ian Okafor", "Zoë Müller", "O'Brien-Núñez, Søren", "Li Wei", "Wei Li"),
        *("Martin Luther King Jr.", "Иван Петров", "राम शर्मा", "holly", "Bo Ek", "Bo Ek 2"),
    ]
)


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("okafornia", "Nia Okafor"),
        ("okaforian", "Ian Okafor"),
        ("OKAFOR, Nia", "Nia Okafor"),
        ("nia_okafor", "Nia Okafor"),
        ("müllerzoë", "Zoë Müller"),
        ("mullerzoe", "Zoë Müller"),
        ("mllerzo", "Zoë Müller"),
        ("Mueller, Zoë", "Zoë Müller"),
        (unicodedata.normalize("NFD", "Zoë Müller"), "Zoë Müller"),
        ("Soren OBrien-Nunez", "O'Brien-Núñez, Søren"),
        ("kingmartinlutherjr", "Martin Luther King Jr."),
        ("петровиван", "Иван Петров"),
        ("शर्माराम", "राम शर्मा"),
        ("Wei Li", "Wei Li"),
        ("रमा शर्मा", None),
        ("liwei", None),
        ("Bo Ek", None),
        ("Nia Ada Okafor", None),
        ("Ani Okafor", None),
        ("Okafor", None),
        ("---", None),
    ],
)
def test_a_spelling_is_one_students_or_nobodys(spelling, name):
    assert CLASS.find(spelling) == name


@pytest.mark.parametrize(
    ("spelling", "names"),
    [
        ("okaforniaada", ["Nia Okafor"]),
        ("Okafor", ["Ian Okafor", "Nia Okafor"]),
        ("Wei Li Chen", ["Li Wei", "Wei Li"]),
        ("Martin Okafor", []),
    ],
)
def test_a_suggestion_shares_two_words_or_all_of_the_spelling(spelling, names):
    assert CLASS.similar(spelling) == names
