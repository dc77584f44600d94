import pytest

from humcad.analysis.lyrics.schemes import find_scheme
from humcad.analysis.lyrics.stanza import group


def letters_of(code, last_words):
    lines = [
        [f"l{'a' * number}", *["la"] * 5, *last.split("+")] for number, last in enumerate(last_words.split())
    ]
    return [letter.name for letter in find_scheme(lines, code)]


def scheme(code, last_words):
    return "".join(letters_of(code, last_words))


@pytest.mark.parametrize(
    ("code", "last_words", "expected"),
    [
        ("en", "love day prove away", "abab"),
        ("en", "river stone morning alone", "abcb"),
        ("en", "river stone morning cloud", "abcd"),
        ("en", "river cloud", "ab"),
        ("en", "night light sea thee bright white", "aabbaa"),
        ("en", "poet rain know+it again", "abab"),
        ("en", "hill still rain still", "aaba"),
        ("de", "freude grün leide ziehn", "abab"),
        ("de", "herz singen klinge schmerz", "abba"),
        ("de", "wald morgen himmel tür", "abcd"),
        ("fr", "rose jour amour chose", "abba"),
        ("fr", "aimée été fumée chanté", "abab"),
        ("fr", "âme ciel femme éternel vent souvent", "ababcc"),
        ("nl", "molen vaart dolen paard", "abab"),
        ("nl", "wegen mij stege voorbij", "abab"),
        ("nl", "molen", "a"),
    ],
)
def test_schemes(code, last_words, expected):
    assert scheme(code, last_words) == expected


def test_the_pattern_decides_a_doubtful_rhyme():
    assert scheme("en", "day time way mine") == "abab"
    assert scheme("en", "time river table morning mine") == "abcde"


def test_a_line_without_words_has_no_letter():
    assert [letter.name for letter in find_scheme([["day"], [], ["way"], []], "en")] == ["a", "", "a", ""]


def test_a_line_sung_again_has_its_letter_again():
    lines = [["one", "river"], ["two", "stone"], ["one", "river"], ["all", "alone"]]
    assert [letter.name for letter in find_scheme(lines, "en")] == list("abab")


def test_lines_left_over_take_an_exact_rhyme():
    assert scheme("fr", "café chauffer") == "aa"


def test_one_likeness_does_not_chain_two_groups():
    chances = {(0, 1): 0.99, (2, 3): 0.99, (1, 2): 0.8, (0, 2): 0.1, (0, 3): 0.1, (1, 3): 0.1}
    groups = group(4, chances)
    assert groups[0] == groups[1] != groups[2] == groups[3]


def test_a_long_poem_is_decided_across_the_networks_chunks():
    couplets = "night light sea free stone alone rain again hill still heart part song long sun run "
    letters = letters_of("en", couplets * 30)
    assert letters[0::2] == letters[1::2]
    assert all(len(set(letters[start : start + 16])) == 8 for start in range(0, len(letters), 16))
