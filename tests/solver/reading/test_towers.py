import pytest

from tests.solver.reading.support import TOWERS, read, refusal


@pytest.mark.parametrize(
    "text",
    [
        "A: krf\nB: uict\nC: ae", "Tower A: k r f\nTower B: u i c t\nTower C: a e",
        "c = ae\nb = uict\na = krf", "Tower 1 krf\nTower 2 uict\nTower 3 ae",
        "A (bottom first): krf\nB: uict\nC: ae", "7\nkrf\nuict\nae",
        "A) krf\nB) uict\nC) ae", "A: krf B: uict C: ae", "Level 1\nA: krf\nB: uict\nC: ae\nEasy",
        "k r f\nu i c t\na e", "k,r,f,\nu,i,c,t\na,e,,", "['k', 'r', 'f']\n[u, i, c, t]\n[a, e]",
        "krf uict ae", "krf,uict,ae", "krf | uict | ae", "Level 1\nkrf uict ae",
        "[[k, r, f], [u, i, c, t], [a, e]]", "Fruitcake\nkrf\nuict\nae",
        "fruitcake\n\nkrf\nuict\nae",
        "Fruitcake 3\nkrf\nuict\nae", "FRUITCAKE: KRF, UICT, AE",
    ],
)  # fmt: skip
def test_towers_in_any_dress(text):
    assert read(text) == read(text, "/chess/a.txt") == TOWERS


@pytest.mark.parametrize(
    ("text", "towers"),
    [
        ("fruitcake", "fruitcake - -"),
        ("fruitcake\n-\n-\n", "fruitcake - -"),
        ("\nfruitcake\n", "- fruitcake -"),
        ("\n\nfruitcake\n\n\n", "- - fruitcake"),
        ("fruit\n\ncake\n", "fruit - cake"),
        ("fruit\r\r\ncake\r\r\n", "fruit cake -"),
        ("\nfruit\ncake\n", "- fruit cake"),
        ("fruit\ncake\n", "fruit cake -"),
        ("# mine\ntower=A\nfruit\n# B is empty\n \t\ncake\n", "fruit - cake"),
        ("fruit\n\u2013\ncake\n", "fruit - cake"),
        ("A: fruit\nB: empty\nC: cake\n", "fruit - cake"),
        ("A: fruit\nB:\nC: cake\n", "fruit - cake"),
        ("[f, r, u, i, t]\n[]\n[c, a, k, e]\n", "fruit - cake"),
        ("Fruitcake\nfruitcake\n-\n-\n", "fruitcake - -"),
        ("Level 1\n-\n-\nfruitcake\n", "- - fruitcake"),
        ("a k r f\nu i c t\ne\n", "akrf uict e"),
        ("a,k,r,f\nc,u,i,t\ne\n", "akrf cuit e"),
        ("kr\nfuitcae\n-\n", "kr fuitcae -"),
    ],
)
def test_empty_towers_and_lookalikes(text, towers):
    assert read(text) == f"fruitcake {towers}"


@pytest.mark.parametrize(
    "text",
    [
        "fruit\n\n\ncake", "\n\n\nfruitcake", "\nfruit\n\ncake", "kr\nf\nuict\nae",
        "krf\nuict\nae\n-", "-\nkrf\nuict\nae", "krf\nuict\nae\nx", "krf\nuict\nae\ntea",
        "krf uict\nae", "Level 1\nfruit\ncake",
        "fruitcake krf uictae",
        "Title\nfruitcake", "Title\nfruit\ncake", "krf\nuict\nae\n\nkrf\nuict\nae",
    ],
)  # fmt: skip
def test_unclear_towers_are_refused_with_advice_to_write_a_dash(text):
    assert " - for an empty" in refusal(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("krf\nuict\nax", "letters of 'fruitcake': missing 'e'; extra 'x'"),
        ("Level 1\nkrf\nuict\na", "f:2: the towers must hold the letters of 'fruitcake'"),
        ("Puzzle\nkrf\nuict\naee", "extra 'e'"),
        ("KRF\nUICT\nAX", "extra 'x'"),
        ("abc\ndef\nghi", "missing 'k', 'r', 't', 'u'"),
        ("k\nr\n-", "could be fruitcake or chess"),
        ("fruitcake\n-\n-\nfruitcake", "'fruitcake fruitcake - -' or 'fruitcake - - fruitcake'"),
        ("Fruitcake\nfruit\ncake", "extra 'a'"),
        ("krf\nu1ct\nae", "f:2: 'u1ct' is not a tower: '1' is not a letter"),
        ("A: fruit\nC: cake", "tower B is missing; write B: -"),
        ("A: krf\nB: uict\nB: ae", "f:3: tower B is given twice"),
        ("A: krf\nB: uict\nC: ae\nD: -", "f:4: tower D is not one of A, B and C"),
    ],
)  # fmt: skip
def test_bad_towers_are_explained(text, message):
    assert message in refusal(text)


def test_another_word_sets_the_letters():
    assert read("Dessert\npud\nding\n-\nword: Pudding") == "fruitcake pud ding - word=pudding"
    assert read("b\nr\nk", options={"word": "brk"}) == "fruitcake b r k word=brk"
    assert read("water\n-\n-\nword=water") == "fruitcake water - - word=water"
    assert read("cre\u0300\nme\n-\nword=crème") == "fruitcake crè me - word=crème"
