import pytest
from support import humdrum

from humcad.analysis.lyrics.languages import code_of, detect, language_of
from humcad.score.score import Score


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("de molen staat stil aan de rand van de vaart", "nl"),
        ("ick sagh een scheepken vaeren al op die wilde zee", "nl"),
        ("der morgen bringt uns freude die wiese steht so grün", "de"),
        ("the ferry waits beside the reeds", "en"),
        ("la barque dort au bord de l'eau", "fr"),
        ("wolken ziehen", "de"),
        ("golden meadows", "en"),
        ("lux aeterna super montes et in valle pax", None),
        ("rosa bella e il mare alto", None),
        ("mi barca duerme en la orilla del río", None),
        ("лодка спит у берега", None),
        ("", None),
    ],
)
def test_the_words_tell_the_language(text, code):
    assert detect(text.split()) == code


def test_names_of_languages():
    names = ["DE", "ger", "Deutsch", "de-AT", "français", "Middle Dutch", "LAT", "Italian"]
    assert list(map(code_of, names)) == ["de", "de", "de", "de", "fr", "nl", None, None]


def languages(references, *verses, forced=None):
    score = Score.from_text(references + humdrum("**kern * 4c 4d 4e 4f", *verses))
    return [language_of(score, verse, forced) for verse in score.verses]


def test_the_option_beats_the_spine_which_beats_the_records_which_beat_the_words():
    english = "the boat is waiting"
    assert languages("", f"**text * {english}") == ["en"]
    assert languages("!!!TXO: fr\n", f"**text * {english}") == ["fr"]
    assert languages("!!!TXO: fr\n!!!TXL: nl\n", f"**text * {english}") == ["nl"]
    assert languages("!!!TXL: nl\n", f"**text *LDeutsch {english}") == ["de"]
    assert languages("", f"**text *lang:LA {english}") == [None]
    assert languages("", f"**text *lang:LA {english}", forced="nl") == ["nl"]


def test_a_record_of_several_languages_leaves_each_verse_to_its_words():
    verses = ("**text * the boat is waiting", "**text * ich warte auf dich")
    assert languages("!!!TXO: en, de\n", *verses) == ["en", "de"]


def test_a_scrap_of_refrain_goes_with_the_other_verses():
    assert languages("", "**text * ich warte auf dich", "**text * . . . holdrio") == ["de", "de"]
