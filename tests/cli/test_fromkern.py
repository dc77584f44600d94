import random
import re
from xml.etree import ElementTree

import music21
import pytest
from music_facts import facts
from support import EXAMPLES, humdrum, pipe, run, table, to_kern, tokens

import humcad
from humcad.score.score import Score

ANALYSED = humdrum(
    '**kern *I"Bass *clefF4 *k[f#] *M3/4 4GG =1 2C# . 4D =2 2.GG ==',
    '**kern *I"Air<&> *clefG2 *k[f#] *M3/4 {4b =1 4g 4a# 4f#} =2 {2.g;} ==',
    "**text * * * * Ro- =1 -ses <b> &amp;c =2 grow ==",
    "**harm * * *G: * I =1 viio7/V Fr V7 =2 I ==",
    "**cadence * * * * . =1 . . . =2 PAC+0.93 ==",
)
HARD = {
    "endings": humdrum("**kern *M2/4 *>[A,A1,A,A2] *>A 4c 4d =2 *>A1 2e =3 2f =4:|! *>A2 2g =5 2c =="),
    "three times": humdrum("**kern *M2/4 *>[A,A1,A,A1,A,A3] *>A 2c =2 *>A1 2e =3:|! *>A3 2g =="),
    "over the barline": humdrum("**kern *M2/4 4c 2d =2 . 4e ==", "**kern *M2/4 2g . =2 4a 4b =="),
    "tuplets and graces": humdrum(
        "**kern *M2/4 12cL 12d 12eJ 8qg 20f 20f 20f 20g 20a =2 8%5c 8d [4e =3 2e] =="
    ),
    "voices": "**kern\n*M2/4\n*^\n4c 4e\t2G\n4d\t.\n*v\t*v\n=2\n2c 4g\n==\n*-\n",
}
ORDERS = {
    "endings in mid-bar": "*>[I,A,A1,A,A2] *>I 4c *>A 4d =2 4e *>A1 4f =3 4g =:|! *>A2 4a =4 2c ==",
    "a second ending and no first": "2c =2!|: 2d =3 !!ending_2 2e =4:|! 2f ==",
    "three times": "*>[A,A,A,B] *>A 2c =2:|! *>B 2d ==",
    "a list without signs": "*>[A,B,B,B] *>A 2c =2 *>B 2d ==",
    "endings by any name": "*>[A,B,A,C] *>A 2c =2 *>B 2d =3 *>C 2e ==",
    "a minuet and trio": "*>[A,A,B,B,C,C,A,B] *>A 2c =2:|!|: *>B 2d =3:|!|: *>C 2e ==:|!",
    "a list with a coda": "*>[I,A,A,B,A,C] *>I 2g =1!|: *>A 2c =2:|! *>B 2d =3|| *>C 2e ==",
    "a jump in a comment": "4c !!Fine = 4d =2 2e !!D.C._al_Fine ==",
    "nested repeats": "2g =1!|: 2c =2!|: 2d =3:|! 2e =4:|! 2f ==",
    "a way back to the refrain": "2c =2 !!Verse 2d =3 2e !!To_Refrain ==",
    "a jump without Fine": "2c =2|| 2e !!D.C. ==",
}


def back(text, to="musicxml"):
    return to_kern(humcad.read(text).fromkern(to=to).encode(), "score")[0].text


@pytest.mark.parametrize("to", ["musicxml", "mei"])
@pytest.mark.parametrize("name", [*HARD, "analysed", "chorale.krn", "lied.krn", "song.krn"])
def test_the_music_survives_the_way_out_and_back(name, to):
    text = HARD.get(name) or (ANALYSED if name == "analysed" else (EXAMPLES / name).read_text())
    assert facts(back(text, to)) == facts(text)


@pytest.mark.parametrize("seed", range(8))
def test_any_rhythm_survives(seed):
    rng = random.Random(seed)
    values = ["4", "8.", "16", "12", "6", "2..", "1", "8%5", "0", "20"]
    bars = (
        " ".join(rng.choice(values) + rng.choice(["c", "e-", "GG#", "r"]) for _ in range(3)) for _ in range(4)
    )
    text = humdrum("**kern 4c " + " = ".join(bars))
    assert facts(back(text))[0] == facts(text)[0]


def test_music21_reads_the_notes_and_the_labels_where_they_stand():
    score = music21.converter.parse(pipe(ANALYSED, "fromkern"), format="musicxml")
    assert [str(pitch) for pitch in score.parts[0].pitches] == ["B4", "G4", "A#4", "F#4", "G4"]
    flat = score.flatten()
    numerals = [(each.offset, each.chordKindStr) for each in flat.getElementsByClass("NoChord")]
    assert numerals == [(0, "G: I"), (1, "viiø7/V"), (2, "Fr43"), (3, "V7"), (4, "I")]
    assert [(each.offset, each.content) for each in flat.getElementsByClass("TextExpression")] == [(4, "PAC")]
    assert score.parts[0].partName == "Air<&>"


def test_mei_has_the_labels_and_the_brackets():
    root = ElementTree.fromstring(pipe(ANALYSED, "fromkern --to mei"))
    assert [(each.get("tstamp"), each.text) for each in root.iterfind(".//{*}harm")][1:4] == [
        ("1", "viiø7/V"),
        ("2", "Fr43"),
        ("3", "V7"),
    ]
    assert [each.get("tstamp2") for each in root.iterfind(".//{*}bracketSpan")] == ["1m+4", "0m+4"]
    assert [each.text for each in root.iterfind(".//{*}syl")] == ["Ro", "ses", "<b>", "&c", "grow"]


def test_a_control_character_leaves_the_xml_well_formed():
    root = ElementTree.fromstring(pipe("!!!OTL: a\x01]]></x>\n**kern\n4c\n*-\n", "fromkern"))
    assert root.findtext("work/work-title") == "a\ufffd]]></x>"


def test_romantext_has_the_spines_chords_and_comes_back(tmp_path):
    text = pipe(ANALYSED, "fromkern --to romantext")
    assert "m1 viiø7/V b2 Fr43 b3 V7" in text
    (tmp_path / "a.rntxt").write_text(text)
    (tmp_path / "a.xml").write_text(pipe(ANALYSED, "fromkern"))
    joined = run("tokern", "--analysis", "a.rntxt", "a.xml", cwd=tmp_path)
    assert tokens(joined.out, "harm") == tokens(ANALYSED, "harm")
    refused = run("fromkern", "--to", "romantext", EXAMPLES / "song.krn")
    assert (refused.status, refused.out) == (1, "") and "no **harm" in refused.err


def test_an_analysis_may_change_chord_under_a_held_note(tmp_path):
    (tmp_path / "a.rntxt").write_text("Time Signature: 4/4\nm1 a: i b4 V65/III\nm2 III b2.5 bII6\nm9 i\n")
    with pytest.warns(humcad.HumcadWarning, match="m9"):
        joined = humcad.read(humdrum("**kern *M4/4 =1 1a =2 1g ==")).with_analysis(tmp_path / "a.rntxt")
    score = Score.from_text(joined.text)
    placed = [(score.position(score.times[line]), token) for line, token in score.piece.tokens(1)]
    assert placed == [((1, 1), "i"), ((1, 4), "V7b/III"), ((2, 1), "III"), ((2, 2.5), "Nb")]


def test_the_table_has_each_note_with_what_holds_there():
    rows = [row for row in table(pipe(ANALYSED, "fromkern --to notes")) if row["part"] == "2"]
    columns = ("bar", "beat", "pitch", "degree", "syllable", "line", "numeral", "cadence")
    assert [tuple(row[column] for column in columns) for row in (rows[2], rows[4])] == [
        ("1", "2", "A#4", "2+", "<b>", "1", "Fr", ""),
        ("2", "1", "G4", "1", "grow", "2", "I", "PAC"),
    ]
    assert [record["midi"] for record in humcad.read(ANALYSED).notes if record["part"] == 1] == [
        43,
        49,
        50,
        43,
    ]


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "ISO-8859-1"])
def test_onto_only_inserts_and_a_second_run_replaces(tmp_path, encoding):
    bare = "".join(
        "\t".join(line.split("\t")[:3]) + "\n" for line in re.sub("[{}]", "", ANALYSED).splitlines()
    )
    own = (
        pipe(bare, "fromkern").replace("UTF-8", encoding).replace("<note>", "<!-- é --><note default-x='9'>")
    )
    (tmp_path / "own.xml").write_bytes(own.encode(encoding))
    humcad.read(ANALYSED).write(tmp_path / "once.xml", onto=tmp_path / "own.xml")
    humcad.read(ANALYSED).write(tmp_path / "twice.xml", onto=tmp_path / "once.xml")
    once = (tmp_path / "once.xml").read_bytes()
    assert (tmp_path / "twice.xml").read_bytes() == once
    assert re.sub(r"<!--humcad-->.*?</(harmony|direction)>", "", once.decode(encoding)) == own
    flat = music21.converter.parse(tmp_path / "once.xml", forceSource=True).flatten()
    assert [each.offset for each in flat.getElementsByClass("NoChord")] == [0, 1, 2, 3, 4]


def test_onto_refuses_other_notes(tmp_path):
    humcad.read(ANALYSED.replace("4a#", "4a")).write(tmp_path / "own.mxl")
    done = run("fromkern", "--onto", tmp_path / "own.mxl", stdin=ANALYSED)
    assert (done.status, done.out) == (1, "") and "bar 1 on beat 2" in done.err


def test_several_pieces_get_safe_names_of_their_own_and_replace_nothing(tmp_path):
    names = ["../up.krn", "a/Song.krn", "b/song.krn", "-; rm *"]
    stream = "".join(f"!!!!SEGMENT: {name}\n**kern\n4c\n*-\n" for name in names)
    assert run("fromkern", stdin=stream)[::2] == ("", 2)
    assert run("fromkern", "--into", tmp_path, stdin=stream).status == 0
    assert sorted(path.stem for path in tmp_path.iterdir()) == ["Song", "rm", "song-2", "up"]
    (tmp_path / "up.musicxml").write_text("mine")
    assert run("fromkern", "--into", tmp_path, stdin=stream).status == 1
    assert (tmp_path / "up.musicxml").read_text() == "mine"
    assert run("fromkern", "--into", tmp_path, "--replace", stdin=stream).status == 0
    assert (tmp_path / "up.musicxml").read_text().startswith("<?xml")


def test_music21_gets_real_numerals():
    symbols = humcad.read(ANALYSED).to_music21().flatten().getElementsByClass("NoChord")
    assert [str(each.romanNumeral.root().name) for each in symbols] == ["G", "C#", "A", "D", "G"]


def test_an_analysis_may_number_the_upbeat_and_the_endings_otherwise(tmp_path):
    score = "**kern *M2/4 *>[A,A1,A,A2] *>A =1 4G+4B =2 2c+2e =3 *>A1 2F+2A =4:|! *>A2 2G+2B =5 2A+2c =="
    (tmp_path / "a.rntxt").write_text("Time Signature: 2/4\nm0 b2 C: V\nm1 I\nm2a IV :||\nm2b V\nm3 vi\n")
    joined = humcad.read(humdrum(score)).with_analysis(tmp_path / "a.rntxt")
    assert [note["numeral"] for note in joined.notes][::2] == ["V", "I", "IV", "V", "vi"]


def test_what_cannot_be_printed_is_named():
    text = humdrum("**kern *>[B,A,B,B,A,A,B] *>A 4c =2 *>B 4d", "**mine * * x =2 * y")
    assert run("fromkern", stdin=text).err.splitlines() == [
        "fromkern: not written: **mine",
        "fromkern: not written: the order of the sections",
    ]


@pytest.mark.parametrize("to", ["musicxml", "mei"])
def test_chord_symbols_and_figures_survive_at_their_times(to):
    text = (
        "**kern\t**fb\t**kern\t**mxhm\n*M3/4\t*\t*M3/4\t*\n=1\t=1\t=1\t=1\n"
        "2.C\t.\t4e\tB- minor-seventh(b9)/D-\n.\t6 4\t2f\t.\n=2\t=2\t=2\t=2\n"
        "2G\t-7 x #\t4g\tN.C.\n.\t6\\\t4a\tF# major(add9)\n4A\t.\t4b\tD minor G dominant\n"
        "==\t==\t==\t==\n*-\t*-\t*-\t*-\n"
    )

    def timed(text, spine):
        score = Score.from_text(text)
        found = score.piece.tokens(score.analysis(spine))
        return [(score.position(score.times[line]), token) for line, token in found]

    for spine in "fb", "mxhm":
        assert timed(back(text, to), spine) == timed(text, spine)
    symbols = humcad.read(text).to_music21().recurse().getElementsByClass("ChordSymbol")
    assert [symbol.root().name for symbol in symbols if symbol.pitches] == ["B-", "F#", "D", "G"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("to", ["musicxml", "mei"])
def test_an_export_analysed_again_has_each_label_once(to):
    once = humcad.read(EXAMPLES / "chorale.krn").cadence().fromkern(to=to)
    twice = humcad.read(once).cadence().fromkern(to=to)
    assert twice.count(">PAC<") == once.count(">PAC<") > 0


@pytest.mark.parametrize("to", ["musicxml", "mei"])
@pytest.mark.parametrize("name", ORDERS)
def test_the_order_of_performance_survives(name, to):
    text = humdrum("**kern *M2/4 " + ORDERS[name]).replace("_", " ")
    assert len(Score.from_text(text).performance) > 1
    assert run("fromkern", "--to", to, stdin=text).err == ""
    assert facts(back(text, to)) == facts(back(back(text, to), to)) == facts(text)


def test_a_jump_is_printed_once_and_other_programs_can_play_it():
    text = humdrum("**kern *M2/4 2c !LO:TX:a:t=Fine =2|| 2d !LO:TX:a:t=Da&#32;capo ==")
    found = [
        (measure.get("number"), each.findtext(".//words"), each[-1].attrib)
        for measure in ElementTree.fromstring(pipe(text, "fromkern")).iter("measure")
        for each in measure.iter("direction")
    ]
    assert found == [("1", "Fine", {"fine": "yes"}), ("2", "Da capo", {"dacapo": "yes"})]


@pytest.mark.parametrize(
    ("words", "printed"),
    [
        ("lan- tern light", "lan/begin tern/end light/single"),
        ("lan -tern light", "lan/begin tern/end light/single"),
        ("dis- moi pour- -quoi", "dis-/single moi/single pour/begin quoi/end"),
        ("half~ ~mast", "half-/single mast/single"),
    ],
)
def test_each_gap_in_a_word_is_marked_on_both_sides(words, printed):
    text = humdrum("**kern" + " 4c" * len(words.split()), "**text " + words)
    lyrics = ElementTree.fromstring(pipe(text, "fromkern")).iter("lyric")
    assert " ".join(f"{one.findtext('text')}/{one.findtext('syllabic')}" for one in lyrics) == printed
