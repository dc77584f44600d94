import re
from xml.etree.ElementTree import fromstring

import pytest
from support import humdrum

from humcad.humdrum.errors import InputError
from humcad.rendering import engraver as engraving
from humcad.rendering.annotations import CADENCE, HARMONY, MATCH, RHYMES, TEXTURE
from humcad.rendering.excerpt import excerpt
from humcad.rendering.numerals import numeral_runs
from humcad.rendering.picture import draw
from humcad.score.score import Score

SONG = "**kern *M2/4 4c 4d =2 4e 4f =3 4g 4c =="


@pytest.fixture(scope="module")
def picture():
    with engraving.Engraver() as engraver:
        yield lambda text: fromstring(draw(Score.from_text(text), engraver, 1000).document())


def texts(svg, colour=None):
    """The texts in the score, without the heading."""
    found = svg.iterfind("{*}g/{*}g[@transform]//{*}text")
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
    assert [bracket.get("color") for bracket in svg.iterfind(".//{*}polyline")] == [CADENCE] * 2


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
    assert texts(svg, HARMONY) == ["e♭: i", "viiø65/♭VI", "B♭: ?", "V7"]
    assert (texts(svg, CADENCE), texts(svg, TEXTURE)) == (["HC"], ["melody with accompaniment"])
    assert [title.text for title in svg.iterfind(".//{*}title")] == ["half cadence"] * 2


def test_a_match_is_a_band_behind_its_notes(picture):
    svg = picture(humdrum(SONG, "**camerata * . [1 =2 1] . =3 . [2] =="))
    bands = [(int(band.get("x")), int(band.get("width"))) for band in svg.iter() if band.get("fill-opacity")]
    assert [len(group) for group in svg.iter() if float(group.get("opacity", 1)) < 0.5] == [len(bands)]
    inside = [any(x < left_edge(head) < x + width for x, width in bands) for head in heads(svg)]
    assert inside == [False, True, True, False, False, True]
    assert texts(svg, MATCH) == ["1", "2"]


def label_edges(svg, colour):
    found = svg.iterfind("{*}g/{*}g[@transform]//{*}text")
    return [int(text.get("x")) for text in found if text.get("fill") == colour]


def signs(svg):
    """The glyphs of the time signatures."""
    codes = (use.get("href")[1:] for use in svg.iterfind(".//{*}use"))
    return [code for code in codes if code[:3] in ("E08", "E91")]


METERS = {
    "*M4/4 *met(c) 4 4 2": "E08A",
    "*met(c) *M4/4 4 4 2": "E08A",
    "* *met(c) 4 4 2": "E08A",
    "*M2/2 *met(c|) 4 4 2": "E08B",
    "*M4/4 *met(c|) 4 4 2": "E08B",
    "*M4/2 *met(c|) 2 2 1": "E08B",
    "*M2/1 *met(C|) 2 2 1": "E918",
    "*M2/1 *met(C) 2 2 1": "E915",
    "*M3/1 *met(O) 1 1 1": "E911",
    "*M3/1 *met(O|) 1 1 1": "E912",
    "*M9/2 *met(O.) 1. 1. 1.": "E910",
    "*M3/2 *met(C|3) 2 2 2": "E918 E083",
    "*M3/1 *met(O/3) 1 1 1": "E911 E083",
    "*M3/3%2 *met(3) 3%2 3%2 3%2": "E083",
    "*M3/3%2 * 3%2 3%2 3%2": "E083",
    "*M3/2 *met() 2 2 2": "E083 E082",
    "*M3/8 * 8 8 8": "E083 E088",
    "*M6/8 * 4 8 4.": "E086 E088",
    "*M2/4 * 2 2 4": "E082 E084",
    "*MX * 4 8 2": "",
    "* * _ _ _": "",
}


@pytest.mark.parametrize("meter", METERS)
def test_each_label_stands_at_its_note_and_the_time_signature_is_drawn(picture, meter):
    first, second, *values = meter.replace("_", "").split(" ")
    bar = " ".join(value + "g" for value in values)
    spines = {"harm": "I V ii", "cadence": "PAC HC DC", "texture": "a b c"}
    svg = picture(
        humdrum(
            f"**kern {first} {second} {values[-1]}e =1 {bar} =2 {bar} ==",
            *(
                f"**{name} * * {labels.split()[0]} =1 {labels} =2 {labels} =="
                for name, labels in spines.items()
            ),
        )
    )
    notes = [use for use in svg.iterfind(".//{*}use") if use.get("href").startswith("#E0A")]
    for colour in (HARMONY, CADENCE, TEXTURE):
        assert label_edges(svg, colour) == [left_edge(note) for note in notes]
    assert signs(svg) == METERS[meter].split()


def test_a_sign_changes_where_it_is_written(picture):
    kern = "**kern *M3/1 *met(O) 0.c =2 *M2/1 0d =3 *met(C|) 0e =4 *M3/2 *met(3) 1.f =="
    assert signs(picture(humdrum(kern))) == ["E911", "E082", "E081", "E918", "E083"]


def test_a_label_between_notes_stands_between_them(picture):
    svg = picture(
        humdrum("**kern *M2/2 *met(c|) 2c . 2d ==", "**kern * * 4ryy 4ryy 2ryy ==", "**harm * * I V I ==")
    )
    first, middle, last = label_edges(svg, HARMONY)
    assert [first, last] == list(map(left_edge, heads(svg))) and first + 400 < middle < last - 200


@pytest.mark.parametrize(
    ("key", "token", "with_figures", "with_letters"),
    [
        ("C", "iib", "ii ^6", "ii b"),
        ("C", "V7b", "V ^6 _5", "V ^7 b"),
        ("C", "V65", "V ^6 _5", "V ^7 b"),
        ("C", "Ic", "I ^6 _4", "I c"),
        ("C", "4V7d/IV;", "V ^4 _2 /IV", "V ^7 d /IV"),
        ("C", "viio7", "vii ^ø ^7", "vii ^ø7"),
        ("c", "viio7c", "vii ^o ^4 _3", "vii ^o7 c"),
        ("C", "bVI", "♭VI", "♭VI"),
        ("c", "Nb", "N ^6", "N b"),
        ("c", "Gn", "Ger ^+6", "Ger ^+6"),
        ("C", "V9", "V ^9", "V ^9"),
        ("C", "(Ib)", "( I ^6 )", "( I b )"),
        ("C", "X-9", "X-9", "X-9"),
    ],
)
def test_inversions(key, token, with_figures, with_letters):
    def printed(figures):
        marks = {"raised": "^", "lowered": "_", "": ""}
        return " ".join(marks[style] + text for text, style in numeral_runs(token, key.islower(), figures))

    assert (printed(True), printed(False)) == (with_figures, with_letters)


def test_a_cadence_names_its_key_where_the_numerals_only_tonicise_it(picture):
    svg = picture(
        humdrum("**kern * 4C 4D 4G", "**kern * 4e 4f# 4g", "**harm *C: I V/V V", "**cadence * . . PAC")
    )
    assert texts(svg, CADENCE) == ["PAC in G"]


def test_a_renaissance_cadence_names_its_tone(picture):
    svg = picture(humdrum("**kern 1e 1d", "**kern 1cc# 1dd", "**cadence . CV"))
    assert texts(svg, CADENCE) == ["CV on D"]


def test_a_doubtful_label_is_queried_and_no_probability_is_printed(picture):
    svg = picture(
        humdrum(SONG, "**cadence * . 2+0.41 =2 . . =3 . 1+0.99 ==", "**texture * none+0.5 . =2 . . =3 . . ==")
    )
    assert (texts(svg, CADENCE), texts(svg, TEXTURE)) == (["2?", "1"], ["none?"])


def test_textures_that_are_close_stand_on_different_lines(picture):
    svg = picture(humdrum(SONG, "**texture * melody-with-accompaniment contrapuntal =2 . . =3 . . =="))
    found = svg.iterfind("{*}g/{*}g[@transform]//{*}text")
    first, second = (int(text.get("y")) for text in found if text.get("fill") == TEXTURE)
    assert abs(first - second) > 400


def test_players_of_one_name_are_numbered(picture):
    def part(name, short):
        return f"**kern *I\"{name} *I'{short} *M4/4 " + "4c 4d 4e 4f = " * 12

    svg = picture(humdrum(part("Viola", "Vla"), part("Violin+II", "Vln"), part("Violin+I", "Vln")))
    names = [text for text in texts(svg) if text.startswith("V")]
    assert names[:6] == ["Violin I", "Violin II", "Viola", "Vln 1", "Vln 2", "Vla"]


def test_a_long_title_and_a_long_direction_are_whole(picture):
    title, direction = "Wandering willows " * 40, "very slowly and with much feeling " * 5
    svg = picture(f"!!!OTL: {title}\n" + humdrum(f"**kern 4c = !LO:TX:a:t={direction.replace(' ', '+')} 4d"))
    lines = [span.text.replace("\xa0", " ") for span in svg.iterfind(".//{*}tspan") if span.text]
    assert " ".join(lines).split() == (title + direction).split()
    assert (max(map(len, lines)) < 80, svg.get("width")) == (True, "1000")


@pytest.mark.parametrize("record", ['*I"a&#1;', "*I'&#xFFFF;b", "!LO:TX:a:t=a&#0;&#27;", '*I"\x07&#x110000;'])
def test_a_character_that_xml_forbids_is_left_out(picture, record):
    assert len(heads(picture("!!!OTL: a&#2;\n!!!OMD: b&#3;\n" + humdrum(f"**kern {record} 4c")))) == 1


def test_stray_lines_and_skipped_tokens_cost_no_picture(picture):
    text = "a line of prose\n" + humdrum(SONG.replace("4e", "4h"), "**cadence * . . =2 . . =3 . 1 ==")
    svg = picture(text.replace("=3", "! a lone comment\n=3", 1))
    assert (len(heads(svg)), label_edges(svg, CADENCE)) == (5, [left_edge(heads(svg)[-1])])


def test_an_excerpt_has_what_is_in_force_at_its_start():
    score = Score.from_text(
        "!!!OTL: Two\n!!!OMD: Lento\n"
        "**kern\t**harm\n*clefG2\t*\n*M2/4\t*C:\n=1\t=1\n2c\tI\n=2\t=2\n*clefF4\t*G:\n*^\t*\n"
        "4D\t4d\tV\n2E\t4e\t.\n=3\t=3\t=3\n.\t4f\t.\n4G\t4g\tI\n=4\t=4\t=4\n*v\t*v\t*\n2C\tIV\n*-\t*-\n"
    )
    assert excerpt(score, 3, 3).piece.lines == [
        "!!!OTL: Two",
        *("**kern\t**harm", "*clefF4\t*", "*\t*G:", "*M2/4\t*", "*^\t*", "=3\t=3\t=3"),
        *("4E]\t4f\tV", "4G\t4g\tI", "=4\t=4\t=4", "*-\t*-\t*-"),
    ]
    assert [bar.number for bar in excerpt(score, 2, None).bars] == [2, 3, 4]
    with pytest.raises(InputError, match="only bars 1 to 4"):
        excerpt(score, 9, 12)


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
        "    setOptions = redoLayout = getPageCount = lambda *_: 1\n"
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
