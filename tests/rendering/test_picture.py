import re
from xml.etree.ElementTree import fromstring

import pytest
from support import humdrum

from humcad.humdrum.errors import InputError
from humcad.rendering import engraver as engraving
from humcad.rendering.annotations import CADENCE, HARMONY, MATCH, RHYMES, TEXTURE
from humcad.rendering.picture import draw
from humcad.score.score import Score

SONG = "**kern *M2/4 4c 4d =2 4e 4f =3 4g 4c =="


@pytest.fixture(scope="module")
def picture():
    with engraving.Engraver() as engraver:
        yield lambda text: fromstring(draw(Score.from_text(text), engraver, 1000).document())


def texts(svg, colour=None):
    """The texts in the score, without the heading."""
    found = svg.iterfind("{*}g/{*}g//{*}text")
    return [
        "".join(text.itertext()).replace("\xa0", " ").strip()
        for text in found
        if colour in (None, text.get("fill"))
    ]


def heads(svg):
    return [use for use in svg.iterfind(".//{*}use") if use.get("href").startswith("#E0A")]


def left_edge(use):
    return int(re.search(r"\d+", use.get("transform"))[0])


def test_cadences_phrases_and_rhymes(picture):
    svg = picture(
        humdrum(
            SONG,
            "**text * mo- -ther =2 | or =3 bro- -ther. ==",
            "**rhyme * . . =2 a . =3 . a ==",
            "**cdata-cadence * . . =2 3- . =3 . 1 ==",
        )
    )
    assert texts(svg, CADENCE) == ["♭3", "1"]
    assert texts(svg, RHYMES[0]) == ["mo", "thera", "bro", "ther.a"]
    red = [head for group in svg.iter() if group.get("fill") == CADENCE for head in heads(group)]
    assert red == [heads(svg)[2], heads(svg)[5]]
    assert (
        sum(group.get("color") == CADENCE and group.find("{*}polyline") is not None for group in svg.iter())
        == 2
    )


def test_numerals_keys_cadence_types_and_textures(picture):
    svg = picture(
        humdrum(
            "**kern * 4C 4D * 4E 4F",
            "**kern * 4c 4d * 4e 4f",
            "**harm *e-: i viiom7b/-VI *B-: ? V7",
            "**cadence * . . * . HC",
            "**texture * melody-with-accompaniment . * . .",
        )
    )
    assert texts(svg, HARMONY) == ["e♭: i", "viiø7b/♭VI", "B♭: ?", "V7"]
    assert (texts(svg, CADENCE), texts(svg, TEXTURE)) == (["HC"], ["melody with accompaniment"])
    assert [title.text for title in svg.iterfind(".//{*}title")] == ["half cadence"] * 2


def test_a_match_is_a_band_behind_its_notes(picture):
    svg = picture(humdrum(SONG, "**camerata * . [1 =2 1] . =3 . [2] =="))
    bands = [(int(band.get("x")), int(band.get("width"))) for band in svg.iter() if band.get("fill-opacity")]
    assert [len(group) for group in svg.iter() if float(group.get("opacity", 1)) < 0.5] == [len(bands)]
    inside = [any(x < left_edge(head) < x + width for x, width in bands) for head in heads(svg)]
    assert inside == [False, True, True, False, False, True]
    assert texts(svg, MATCH) == ["1", "2"]


@pytest.mark.parametrize("kern", ["*M2/1 *met(C|) 1c 1d", "*M3/3%2 * 3%2c 3%2d", "* * c d", "*MX * 4c 4d"])
def test_a_label_stands_at_its_note_in_any_meter(picture, kern):
    svg = picture(humdrum("**kern " + kern, "**harm * * I V"))
    labels = [
        int(text.get("x")) for text in svg.iterfind("{*}g/{*}g//{*}text") if text.get("fill") == HARMONY
    ]
    assert labels == pytest.approx([left_edge(head) for head in heads(svg)], abs=200)


def test_a_long_piece_without_barlines_is_drawn_whole(picture):
    svg = picture(humdrum("**kern " + "4c 4d 4e 4f " * 300, "**cadence " + ". . . 4 " * 300))
    assert (len(heads(svg)), len(texts(svg, CADENCE)), svg.get("width")) == (1200, 300, "1000")


def test_titles_and_lyrics_stay_text(picture):
    words = "**text * <i>a</i> <script>b</script> =2 &#42;c f\udcfcr =3 ]]> \x01& =="
    svg = picture("!!!OTL: <svg onload='x'> &amp; co\n!!!filter: transpose -b 6\n" + humdrum(SONG, words))
    assert texts(svg) == ["<i>a</i>", "<script>b</script>", "*c", "für", "]]>", "&"]
    assert "<svg onload='x'> & co" in "".join(svg.itertext()).replace("\xa0", " ")
    assert {element.tag.partition("}")[2] for element in svg.iter()}.isdisjoint({"script", "a", "i"})


def test_a_piece_with_nothing_to_draw(picture):
    with pytest.raises(InputError, match="no \\*\\*kern notes"):
        picture(humdrum("**text la la"))


@pytest.mark.parametrize(
    ("action", "cause"), [("os.abort()", "fails"), ("while True: pass", "takes more than")]
)
def test_the_next_piece_is_drawn_after_an_abort_or_a_hang(tmp_path, monkeypatch, action, cause):
    (tmp_path / "verovio.py").write_text(
        "import os\n"
        "class toolkit:\n"
        "    setOptions = getPageCount = lambda *_: 1\n"
        "    renderToSVG = lambda *_: 'drawn'\n"
        "    def loadData(self, text):\n"
        f"        if text == 'bad':\n            {action}\n"
        "        return True\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(engraving, "BASE_SECONDS", 0.2)
    with engraving.Engraver() as engraver:
        with pytest.raises(InputError, match=cause):
            engraver.pages("bad", 2000)
        assert engraver.pages("good", 2000) == ["drawn"]
