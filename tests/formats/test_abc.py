import random
import re
from contextlib import suppress
from itertools import product

import pytest
from humlib import humlib
from support import EXAMPLES, to_kern, tokens

from humcad.formats.convert import conversions
from humcad.humdrum.errors import InputError
from humcad.humdrum.piece import Piece
from humcad.score.score import Score


def convert(body, header="M:2/4\nL:1/4\nK:C"):
    return to_kern(f"X:1\n{header}\n{body}\n".encode(), "tune.abc")[0]


def spines(text, name="kern", kind="d"):
    piece = Piece(text)
    return [
        " ".join(token.replace(" ", "+") for _, token in piece.tokens(track, kind))
        for track in piece.tracks(name)
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("C, C c c'", "4C 4c 4cc 4ccc"),
        ("C2 C/ C// C3/2 C/4 z x", "2c 8c 16c 4.c 16c 4r 4ryy"),
        ("C>D E<<F", "4.c 8d 16e 4..f"),
        ("^F F f|F =F", "4f# 4f# 4ff# 4f 4fn"),
        ("^F2-|F F", "[2f# 4f#] 4f"),
        ("C-D", "(4c 4d)"),
        ("(3CDE (3:2:2F2G", "6c 6d 6e 3f 6g"),
        ("[CE]2-|[C2E2]", "[2c+[2e 2c]+2e]"),
        ("{/d}c {de}f", "8qdd 4cc 8qqddL 8qqeeJ 4ff"),
        ("HC .D|TE !accent!~F", "4c; 4d' 4et 4f^O"),
        ("(CD(E)F)", "(4c 4d (4e) 4f)"),
        ("Z2|C2", "2r 2r 2c"),
        ("F [K:G][L:1/8]F", "4f 8f#"),
        ("C2 & EF|G2", "2c 4e 4f 2g"),
        ("C/D/ E/F/", "8cL 8dJ 8eL 8fJ"),
    ],
)
def test_notes(body, expected):
    assert spines(convert(body).text) == [expected]


@pytest.mark.parametrize(
    ("key", "records", "notes"),
    [
        ("Ddor", "*k[] *d:dor", "4f 4b"),
        ("F# minor", "*k[f#c#g#] *f#:", "4f# 4b"),
        ("Bb clef=bass", "*clefF4 *k[b-e-] *B-:", "4f 4b-"),
        ("D =c _b", "*k[f#b-]", "4f# 4b-"),
        ("Dmix=f", "*k[]", "4f 4b"),
        ("none", "*clefG2", "4f 4b"),
        ("Bm treble-8", "*clefGv2 *k[f#c#] *b:", "4F# 4B"),
    ],
)
def test_keys_and_clefs(key, records, notes):
    text = convert("F B", f"L:1/4\nK:{key}").text
    assert records in spines(text, kind="*")[0]
    assert spines(text) == [notes]


def test_the_meter_gives_the_unit_length():
    assert [spines(convert("C", f"M:{meter}\nK:C").text) for meter in ("2/4", "6/8")] == [["16c"], ["8c"]]


def test_upbeats_repeats_and_endings():
    text = convert("G|:C2|1 D2:|2 E|\n|:F|A2|B:|").text
    assert spines(text, kind="=") == ["=1!|: =2 =3:|! =!|: =4 =5 ==:|!"]
    assert spines(humlib(text, "thru")) == ["4g 2c 2d 2c 4e 4f 2a 4b 4f 2a 4b"]


def test_verses():
    text = convert('C {d}D|z E|F G|\nw:Gr\\"u-ne | a~b\nw:one_ * two-\nA2|\nw:end\nw:fold').text
    assert spines(text, "text") == ["Grü- -ne a+b end", "one two- -fold"]
    assert "4e\ta b\t.\n" in text


def test_voices_that_take_turns():
    header = 'M:2/4\nL:1/4\nV:S name="Upper"\nV:B clef=bass\nK:C'
    text = convert("[V:S] c d|\n[V:B] C,2|\nV:S\n!f!e2|\nV:B\nD,2|", header).text
    assert spines(text) == ["2C 2D", "4cc 4dd 2ee"]
    assert spines(text, "dynam") == ["f"]
    assert '*\t*I"Upper' in text


def test_losses_are_counted():
    assert convert("C !snap!E\nw:one two three four").losses == [
        "not written: decoration !snap! (1)",
        "not written: syllable with no note (2)",
    ]


def test_as_people_save_it():
    clean = (EXAMPLES / "tunes.abc").read_text().replace("Lantern", "Lanterné")
    expected = to_kern(clean.encode(), "")
    assert len(expected) == 2
    for data in (
        clean.replace("\n", " \r\n").encode("latin-1"),
        clean.encode("utf-16"),
        clean.encode("utf-8-sig").rstrip(),
        ("Some tunes of mine\n\n" + clean.replace("\n", "\n\n") + "That is all.\n").encode(),
        clean.replace("\n\n", "\n").encode(),
    ):
        assert to_kern(data, "") == expected


@pytest.mark.parametrize(
    ("body", "cause", "line"),
    [("K:X\nC", "not a key", 1), ("K:C\nC\nC/0", "not a note length", 3), ("T:only", "no K: field", 0)],
)
def test_a_bad_tune_names_its_line(body, cause, line):
    with pytest.raises(InputError, match=cause) as caught:
        to_kern(f"X:1\n{body}\n".encode(), "")
    assert caught.value.line == line


def test_a_few_bytes_cannot_ask_for_endless_bars(monkeypatch):
    monkeypatch.setattr("humcad.formats.notation.MOST_MEASURES", 50)
    with pytest.raises(InputError, match="more than 50 bars"):
        convert("Z40|Z40|")


def test_any_text_gives_valid_kern_or_a_cause():
    chance = random.Random(1)
    signs = [
        *"CDEfgz2/ |[](){}<>-&^_,.H\n",
        "(3",
        ":|",
        "|:",
        "[1",
        "[2",
        "[V:2]",
        "[K:Eb]",
        "[M:3/8]",
        "\nw:a-b\n",
        "!p!",
    ]
    converted = 0
    for _ in range(150):
        for piece in conversions(("X:1\nM:C\nK:D\n" + "".join(chance.choices(signs, k=40))).encode(), ""):
            with suppress(InputError):
                converted += piece().text.endswith("*-\n")
    assert converted > 140


def test_header_lines_keep_their_order():
    text = convert("C2\nW:2. Wind\nW:and rain", "T:Quay\nT:A second title\nK:C").text
    assert text.startswith(
        "!!!ONM: 1\n!!!OTL: Quay\n!!!OTL: A second title\n!!!TXT: 2. Wind\n!!!TXT: and rain\n"
    )


@pytest.mark.parametrize(
    "voices", [("cd|ef|g2|", "CDEF|G2|"), ("cdef|g2|", "CD|EF|G2|"), ("cd|e|f|g2|", "CD|EF|G2")]
)
def test_voices_go_together_by_time_whatever_their_barlines(voices):
    text = convert("V:1\n{}\nV:2\n{}".format(*voices)).text
    assert "4c\t4cc\n4d\t4dd\n=2\t=2\n4e\t4ee\n4f\t4ff\n=3\t=3\n2g\t2gg\n" in text


def test_a_note_over_the_other_voices_barline_is_tied():
    assert spines(convert("V:1\ncd|ef|\nV:2\nC D2 F|").text)[0] == "4c [4d 4d] 4f"


def test_a_tie_stays_in_its_overlay():
    assert spines(convert("G ^C- & E2-|C D & E2").text) == ["4g [2e [4c# 4c#] 2e] 4d"]


@pytest.mark.parametrize(
    "body",
    [
        "CD|\n%%begintext\nA bad egg\n\nK:G\n%%endtext\nEF|",
        "CD|\nI:beginps\n/def\nI:endps\nEF|",
        "I:linebreak !\nC!D|E!F|",
        "C!DE!F",
        "I: :| ::\n%%| ABC\nCD|EF|",
        "CD|\nPlay a good deal faster the second time.\nEF|",
    ],
)
def test_text_and_line_breaks_are_no_music(body):
    assert spines(convert(body).text) == ["4c 4d 4e 4f"]


def test_staves_follow_the_score_directive():
    text = convert("V:low\nC,2\nV:high\nc2", "L:1/4\n%%staves [high | low]\nK:C").text
    assert spines(text) == ["2C", "2cc"]


def test_symbol_lines_chord_symbols_and_tempo_words():
    text = convert('C"Bbm7/F"D|EF|\ns:!p! * | "G7" H\nw:a b c d', 'M:2/4\nL:1/4\nQ:"Slow" 1/4=60\nK:C').text
    assert "!LO:TX:a:t=Slow" in text and "*MM60" in text
    assert [spines(text, name)[0] for name in ("kern", "text", "dynam", "mxhm")] == [
        "4c 4d 4e 4f;",
        "a b c d",
        "p",
        "B-+minor-seventh/F G+dominant",
    ]


@pytest.mark.parametrize("end", ["CD|]", "CD|] ", "CD\nw:a b", "CD % end"])
def test_files_joined_without_a_newline(end):
    assert len(to_kern(f"X:1\nT:A\nK:C\n{end}".encode() * 2, "")) == 2


@pytest.mark.parametrize(
    ("body", "played"),
    [
        ("|:C2|D2!fine!:|E2!D.C.!|]", "cdcdecd"),
        ('C2|S D2 O|E2 "D.S. al Coda"||O G2|]', "cdedg"),
        ("|::C2::|D2|]", "cccd"),
        ("G2|:C2|:D2:|E2:|F2|]", "gcddecddef"),
        ("G2|:C2|:D2:|E2|1F2:|2A2|]", "gcddefcddea"),
        ("G2|:C2|:D2:|[1F2:|[2A2|]", "gcddfcdda"),
        ('G2|:C2|"^To Coda"D2|E2:|"^Coda"F2|]', "gcdecdf"),
        ('"^Refrain"C2|D2|"^Verse"E2|"^To Refrain"F2||', "cdefcd"),
    ],
)
def test_jumps_unfold_in_humlib(body, played):
    assert spines(humlib(convert(body).text, "thru"))[0].replace("2", "").replace(" ", "") == played


def test_parts_are_played_in_the_headers_order():
    text = convert("P:A\nC2:|\nP:B\nD2|]", "P:(AB)2A\nM:2/4\nL:1/4\nK:C").text
    assert spines(humlib(text, "thru")) == ["2c 2c 2d 2c 2c 2d 2c 2c"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("[" + "C" * 101 + "]", "more than 100 notes"),
        ("C&" * 101, "more than 100 voices"),
        ("V:1\n" + "C2|" * 2500 + "\nV:2\n[" + "C" * 100 + "]5000", "add more than 200,000 notes"),
    ],
    ids=["chord", "overlays", "ties"],
)
def test_limits(body, cause):
    with pytest.raises(InputError, match=cause):
        convert(body)


def test_a_bar_with_a_beat_too_few_does_not_move_the_rest_of_its_voice():
    converted = convert("V:1\ncd|ef|ga|bc|\nV:2\nCD|E|GA|BC|")
    assert "4g\t4gg\n4a\t4aa\n=4\t=4\n4b\t4bb\n" in converted.text
    assert converted.losses == [
        "not written: beats that a voice lacks in a bar; an invisible rest stands in (1)"
    ]


def test_a_typed_hyphen_before_a_capital_is_a_dash():
    text = convert("CDEFG|\nw:grieve\\- Come, pole\\- star now").text
    assert tokens(text, "text") == ["grieve—", "Come,", "pole-", "star", "now"]


def test_the_list_of_sections_says_what_the_repeat_signs_do():
    for signs in product(["|", "|:", ":|", ":|:"], repeat=4):
        text = convert(
            "A2" + "".join(f"{sign}{note}2" for sign, note in zip(signs, "CDEF", strict=True)) + ":|"
        ).text
        unlisted = re.sub(r"(?m)^\*>.*\n", "", text)
        assert Score.from_text(text).performance == Score.from_text(unlisted).performance, signs


def test_no_key_gives_no_signature_unless_it_cancels_one():
    assert "*k[" not in to_kern(b"X:1\nK:none\nDEF|\n", "a.abc")[0].text
    assert "*k[]" in to_kern(b"X:1\nK:D\nDEF|[K:none]DEF|\n", "a.abc")[0].text
