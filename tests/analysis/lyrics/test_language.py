import random

import pytest

from humcad.analysis.lyrics.language import LEXICON, codes, language
from humcad.analysis.lyrics.lexicon import Lexicon
from humcad.analysis.lyrics.near import ending, log_odds, weights_of
from humcad.analysis.lyrics.syllables import pronounce, transcription
from humcad.analysis.lyrics.words import Word


def word(hyphenated):
    parts = tuple(hyphenated.split("-"))
    return Word("".join(parts), "".join(parts), parts, tuple(range(len(parts))))


@pytest.mark.parametrize("code", codes())
def test_every_part_of_a_lexicon_can_be_found(code):
    path = language(code).path(LEXICON)
    with open(path, encoding="utf-8") as file:
        entries = file.read().split("\n")[1:-1]
    lexicon = Lexicon(path)
    for entry in entries[:600] + entries[::101] + entries[-600:]:
        text, readings = entry.split("\t")
        assert lexicon.find(text) == readings.split(" ")
    assert lexicon.find("") == lexicon.find("zzzzqq") == lexicon.find("\udcff") == []


@pytest.mark.parametrize(
    ("code", "sung", "expected"),
    [
        ("nl", "kin-de-ren", "ˈkɪn.də.rə"),
        ("nl", "ver-lan-gen", "vər.ˈlɑŋ.ə"),
        ("nl", "ghe-daen", "xə.ˈdaːn"),
        ("nl", "luis-tert", "ˈlœy̯s.tərt"),
        ("nl", "uit-ge-zwor-ven", "ˈœy̯t.xə.zʋɔr.və"),
        ("de", "thrä-nen", "ˈtʁɛː.nən"),
        ("de", "ſchoͤn", "ˈʃøːn"),
        ("de", "ziehn", "ˈtsiːn"),
        ("de", "blum'", "ˈbluːm"),
        ("nl", "so-fist", "soː.ˈfɪst"),
        ("en", "lov'd", "ˈlʌvd"),
        ("en", "heav'n", "ˈhɛvən"),
        ("fr", "l'é-toi-le", "le.ˈtwa.lə"),
        ("fr", "l'é-toile", "le.ˈtwal"),
        ("fr", "li-on", "li.ˈɔ̃"),
        ("fr", "ma-de-moi-sel-le", "ma.də.mwa.ˈzɛ.lə"),
    ],
)
def test_sounds_are_shared_among_the_sung_syllables(code, sung, expected):
    assert transcription(word(sung), code) == expected


@pytest.mark.parametrize(
    ("code", "unknown", "rhyme"),
    [
        ("nl", "knorpen", "ɔrpə"),
        ("de", "schlimpfen", "ɪmpfən"),
        ("en", "splang", "æŋ"),
        ("fr", "glorpon", "ɔ̃"),
    ],
)
def test_an_invented_word_gets_its_evident_rhyme(code, unknown, rhyme):
    assert language(code).rhyme(unknown)[0] == rhyme


@pytest.mark.parametrize(("code", "text"), [("nl", "ghy"), ("nl", "z'n"), ("de", "vnd"), ("fr", "qu'il")])
def test_function_words_are_known_in_old_and_elided_forms(code, text):
    assert language(code).rhyme(text) is None


@pytest.mark.parametrize("code", codes())
def test_any_letters_can_be_sung_and_scored(code):
    chance = random.Random(1)
    letters = "aeiouyeebdfghjklmnrstvwxzq''éœßжſ中\u0364"
    for _ in range(500):
        parts = [
            "".join(chance.choices(letters, k=chance.randint(1, 5))) for _ in range(chance.randint(1, 5))
        ]
        sung = word("-".join(parts))
        assert len(pronounce(sung, code)) == len(parts)
        assert (
            abs(log_odds(ending(code, sung.text), ending(code, parts[0], parts[-1]), weights_of(code))) < 50
        )


@pytest.mark.parametrize(
    ("code", "first", "near", "far"),
    [
        ("de", "freude", "leide", "liebe"),
        ("de", "blick", "zurück", "blatt"),
        ("en", "love", "prove", "leaf"),
        ("en", "memory", "sea", "summer"),
        ("fr", "femme", "âme", "ferme"),
        ("nl", "leven", "geve", "lopen"),
    ],
)
def test_near_rhyme_scores_far_above_none(code, first, near, far):
    def odds(one, other):
        return log_odds(ending(code, one), ending(code, other), weights_of(code))

    assert odds(first, near) == pytest.approx(odds(near, first))
    assert odds(first, near) > 0 > odds(first, far) + 2
