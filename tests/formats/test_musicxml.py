import io
import zipfile

import pytest
from humlib import humlib
from invented_musicxml import TIME, backup, direction, lyric, notations, note, part, score
from plain_musicxml import differences, humlib_agrees
from support import to_kern, tokens

from humcad.formats import containers
from humcad.humdrum.errors import InputError
from humcad.humdrum.piece import Piece

HALF = note("C4", 24)
TRIPLET = (
    "<type>eighth</type><time-modification><actual-notes>3</actual-notes>"
    "<normal-notes>2</normal-notes></time-modification>"
)
CLARINET = (
    "<key><fifths>2</fifths></key><transpose><diatonic>-1</diatonic><chromatic>-2</chromatic></transpose>"
)


def convert(data):
    """The **kern, once a second reader has found the same notes in it."""
    (converted,) = to_kern(data, "test.xml")
    assert differences(data, converted.text) == ([], [])
    return converted.text


def spine(text, name="kern", kind="d", place=-1):
    piece = Piece(text)
    return " ".join(token.replace(" ", "+") for _, token in piece.tokens(piece.tracks(name)[place], kind))


def archive(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, content in files.items():
            zipped.writestr(name, content)
    return data.getvalue()


def piano():
    clefs = "<clef number='1'><sign>G</sign></clef><clef number='2'><sign>F</sign><line>4</line></clef>"
    change = "<attributes><clef number='2'><sign>G</sign><line>2</line></clef></attributes>"
    left = backup(24) + note("C3", voice=5, staff=2) + change + note("G4", voice=5, staff=2)
    three = (
        HALF
        + backup(24)
        + note("A3", voice=2)
        + note("G3", voice=2, staff=2)
        + backup(18)
        + note("B3", 6, voice=3)
    )
    two_below = backup(24) + note("C2", 24, voice=5, staff=2)
    return part(
        HALF + left, three + two_below, HALF + two_below, attributes=TIME + "<staves>2</staves>" + clefs
    )


@pytest.mark.parametrize(
    ("numbers", "barlines"),
    [([0, 1, 2], "=1 =2 ="), ([1, 2, 3], "=1- =2 =3 ="), ([7, "X1", "8a"], "=7- = =8a =")],
)
def test_bar_numbers_are_as_written_and_an_upbeat_is_not_padded(numbers, barlines):
    text = convert(score(part(note("G4"), HALF, HALF, numbers=numbers)))
    assert [line for line in text.splitlines() if line[0] == "="] == barlines.split()
    assert spine(text) == "4g 2c 2c"


def test_a_whole_bar_rest_takes_the_length_of_an_upbeat():
    rest = "<note><rest measure='yes'/><duration>24</duration></note>"
    assert spine(convert(score(part(rest, HALF), part(note("G3"), HALF)))) == "4r 2c"


def test_staves_voices_and_clefs_of_a_keyboard():
    text = convert(score(part(HALF, HALF, HALF), piano(), names=[" E\ue260 Horn\n", "Piano"]))
    assert '*part2\t*part2\t*part1\n*staff3\t*staff2\t*staff1\n*I"Piano\t*I"Piano\t*I"E♭ Horn\n' in text
    assert "4C\t2c\t2c\n*clefG2\t*\t*\n4g\t.\t.\n" in text
    assert "!!!system-decoration: s1,{(s2,s3)}\n" in text
    # The voice that crosses down comes after the lower staff's own.
    assert "2CC\t4ryy\t2c\t4A\t8ryy\t2c\n" in text
    assert humlib_agrees([text]) == [True]


def test_a_transposing_part_is_at_sounding_pitch():
    text = convert(score(part(note("D5") + note("F#5"), attributes=TIME + CLARINET)))
    assert spine(text) == "4cc 4ee"
    assert "*ITrd1c2\n*k[]\n" in text


def test_a_midi_program_implies_no_transposition():
    clarinet = "<midi-instrument><midi-program>72</midi-program></midi-instrument>"
    assert "*ITr" not in convert(score(part(HALF), listed=clarinet))


def test_tuplets_rounded_to_whole_divisions_come_out_exact():
    upper = "".join(note("E4", length, TRIPLET) for length in (85, 85, 85)) + note("F4", 256)
    lower = backup(511) + note("C4", 256, voice=2) + note("D4", 256, voice=2)
    text = convert(score(part(upper + lower, divisions=256)))
    assert spine(text) == "12e 4c 12e 12e 4f 4d"


def test_ties_grace_notes_slurs_and_marks():
    first = note("D5", 0, "<type>16th</type>") + note(
        "C5", 12, "<tie type='start'/>" + notations("<slur type='start'/>")
    )
    marks = "<slur type='start'/><slur type='stop'/><articulations><accent/></articulations>"
    second = note("C5", 12, "<tie type='stop'/>" + notations(marks)) + note("E5", chord=True)
    last = note("E5", 24, notations("<slur type='stop'/><fermata/><ornaments><trill-mark/></ornaments>"))
    assert spine(convert(score(part(first + second, last)))) == "16qdd ([4cc (4cc^]+4ee^) 2ee;t)"


def test_a_chord_whose_notes_differ_in_length():
    assert spine(convert(score(part(note("C4") + note("G4", 24, chord=True) + note("D4"))))) == "4c 2g 4d"


def test_overlapping_notes_of_one_voice():
    assert spine(convert(score(part(HALF + backup(24) + note("E4") + note("F4"))))) == "2c 4e 4f"


def test_dynamics_and_hairpins():
    first = direction("<words>p</words>") + note("C4") + direction("<wedge type='crescendo'/>") + note("D4")
    second = (
        note("E4", 12, notations("<dynamics><sfz/></dynamics>"))
        + direction("<words>dim.</words>")
        + note("F4")
    )
    text = convert(score(part(first + direction("<wedge type='stop'/>"), second)))
    assert "4c\tp\n4d\t<\n=2\t=2\n4e\t[ sfz\n4f\t>\n" in text


def test_every_verse_keeps_its_place_and_stays_text():
    one, two = "part1verse1", "part1verse2"
    first = note("C4", 12, lyric("lan", "begin", one) + lyric("*so", number=two)) + note(
        "D4", 12, lyric("=\t!", number=two)
    )
    text = convert(score(part(first, note("E4", 24, lyric("tern,", "end", one)))))
    assert (spine(text, "text", place=0), spine(text, "text")) == ("lan- -tern,", "&#42;so &#61;+!")


def test_repeats_and_endings_unfold_in_humlib():
    def ending(number, music, repeat=""):
        start = f"<barline location='left'><ending number='{number}' type='start'/></barline>"
        return f"{start}{music}<barline><ending number='{number}' type='stop'/>{repeat}</barline>"

    first = ending(1, note("D4", 24), "<repeat direction='backward'/>")
    text = convert(score(part(HALF, first, ending(2, note("E4", 24)), note("F4", 24))))
    assert spine(humlib(text, "thru")) == "2c 2d 2c 2e 2f"


@pytest.mark.parametrize(("last", "named"), [("G4", True), ("E4", False)])
def test_major_is_believed_only_if_the_ending_agrees(last, named):
    key = "<key><fifths>1</fifths><mode>major</mode></key>"
    assert ("*G:" in convert(score(part(note(last, 24), attributes=key)))) is named


def test_a_title_that_is_only_printed():
    credits = "".join(
        f"<credit><credit-words font-size='{size}'>{size} pt</credit-words></credit>" for size in (9, 24)
    )
    assert convert(score(part(HALF), heading=credits)).startswith("!!!OTL: 24 pt\n")


def test_the_pitch_counts_where_the_printed_accidental_disagrees():
    data = score(part(note("B4", 24, "<accidental>sharp</accidental>"))).replace(b"<alter>0</alter>", b"")
    assert spine(convert(data)) == "2b"


def test_what_is_left_out_is_counted():
    harmony = "<harmony><function>V</function><kind>none</kind></harmony>"
    fingered = note("C4", 12, notations("<technical><fingering>1</fingering></technical>"))
    losses = to_kern(score(part(harmony + fingered * 2)), "")[0].losses
    assert losses == ["not written: Roman numeral (1)", "not written: fingering (2)"]


def test_mxl_timewise_and_utf16_give_the_same():
    body = part(HALF).removeprefix("<measure number='1'>").removesuffix("</measure>")
    timewise = f"<score-timewise><measure number='1'><part id='P'>{body}</part></measure></score-timewise>"
    plain = score(part(HALF))
    container = "<container><rootfiles><rootfile full-path='b.xml'/></rootfiles></container>"
    zipped = archive({"a.xml": "<other/>", "META-INF/container.xml": container, "b.xml": plain})
    for data in (zipped, timewise.encode(), plain.decode().encode("utf-16"), b"\n" + plain):
        assert to_kern(data, "") == to_kern(plain, "")


def test_entities_are_never_loaded(tmp_path):
    (tmp_path / "words").write_text("private")
    titled = score(part(HALF), heading="<movement-title>&e;</movement-title>")
    for entity in (f"SYSTEM '{(tmp_path / 'words').as_uri()}'", "'ha ha'"):
        with pytest.raises(InputError, match="declares entities"):
            to_kern(f"<!DOCTYPE score-partwise [<!ENTITY e {entity}>]>".encode() + titled, "")
    # Every real file names the DTD, which is not read.
    assert "2c" in convert(b"<!DOCTYPE score-partwise SYSTEM 'absent.dtd'>" + score(part(HALF)))


def test_an_archive_that_unpacks_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(containers, "MOST_BYTES", 1 << 20)
    with pytest.raises(InputError, match="unpacks to more than 1 MB"):
        to_kern(archive({"score.xml": b" " * (2 << 20)}), "")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (score(part(HALF))[:-9], "not well formed"),
        (b"<html/>", "starts with <html>"),
        (b"<score-partwise><part-list/></score-partwise>", "no parts"),
        (archive({"notes.txt": ""}), "holds no MusicXML"),
        (archive({"a.xml": score(part(HALF))})[:-30], "cannot be unpacked"),
        (score(part(note("C4", "1e999999999"))), "measure 1: <duration> cannot be '1e999999999'"),
        (score(part(note("C999999999"))), "<octave> cannot be"),
        (score(part(HALF, divisions=0)), "<divisions> cannot be"),
        (score(part(note("C4", 999_999_999))), "lasts more than"),
    ],
)
def test_bad_input_names_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        to_kern(data, "")


def unchecked(*measures, **options):
    """For scores whose notes are not all to be taken at their word."""
    return to_kern(score(part(*measures, **options)), "")[0]


def chord_symbol(step, kind, more=""):
    return f"<harmony><root><root-step>{step}</root-step></root><kind>{kind}</kind>{more}</harmony>"


def test_chord_symbols_and_figures_are_kept_and_numerals_are_not_taken_for_them():
    bass = "<bass><bass-step>B</bass-step><bass-alter>-1</bass-alter></bass>"
    numeral = "<harmony><numeral><numeral-root>5</numeral-root></numeral><kind>major</kind></harmony>"
    six = "<figure><figure-number>6</figure-number></figure><figure><prefix>sharp</prefix></figure>"
    figures = f"<figured-bass>{six}<duration>12</duration></figured-bass>" * 2
    text = convert(score(part(chord_symbol("C", "dominant", bass) + figures + HALF, numeral + HALF)))
    assert "2c\t6 #\tC dominant/B-\n.\t6 #\t.\n=2\t=2\t=2\n2c\t.\t.\n" in text


@pytest.mark.parametrize(
    "music",
    [
        note("B4", 24, "<notehead>slash</notehead>"),
        note("G4", 24, "<stem>none</stem><notehead>slash</notehead>"),
        chord_symbol("G", "minor") + note("G4", 24, "<notehead>slash</notehead>"),
        "<attributes><measure-style><slash type='start'/></measure-style></attributes>" + note("B4", 24),
    ],
)
def test_a_slash_has_no_pitch(music):
    text, losses = unchecked(music)
    assert (spine(text), losses) == ("2r", ["not written: slash (a rest keeps its time) (1)"])


def test_cue_notes_are_not_the_parts_own():
    cued = note("r", 24) + backup(24) + note("F#4", 24, "<cue/>", voice=2)
    ossia = note("G4", 24, "<cue/>") + note("E4", 24, chord=True) + note("C5", 24, "<cue/>", chord=True)
    text, losses = unchecked(cued, ossia)
    assert (spine(text), losses) == ("2r 2e", ["not written: cue note (3)"])


def test_a_chord_goes_on_after_a_direction():
    assert "2c 2e\tp\n" in convert(
        score(part(HALF + direction("<words>p</words>") + note("E4", 24, chord=True)))
    )


def test_a_note_without_a_staff_stays_with_its_voice():
    bar = HALF + backup(24) + note("C3", 24, voice=2, staff=2)
    bare = bar.replace("<staff>1</staff>", "").replace("<staff>2</staff>", "")
    assert convert(score(part(bar, bare))).count("2C\t2c\n") == 2


def test_repeat_signs_inside_a_bar():
    start, stop = (
        f"<barline location='middle'><repeat direction='{way}ward'/></barline>" for way in ("for", "back")
    )
    text = unchecked(note("C4") + start + note("D4"), note("E4") + stop + note("F4")).text
    assert spine(text, kind="=") == "=1- =!|: =2 =:|!"
    assert spine(humlib(text, "thru")) == "4c 4d 4e 4d 4e 4f"


def test_a_jump_that_only_the_sound_names_unfolds_in_humlib():
    fine = "<direction><direction-type><words>Schluss</words></direction-type><sound fine='yes'/></direction>"
    text = convert(score(part(HALF + fine, note("D4", 24) + "<sound dacapo='yes'/>")))
    assert spine(humlib(text, "thru")) == "2c 2d 2c"


def test_a_bar_that_is_a_repeat_sign_has_the_notes_before_it():
    style = "<measure-style><measure-repeat type='start'>1</measure-repeat></measure-style>"
    sign = f"<attributes>{style}</attributes>"
    assert spine(unchecked(note("C4") + note("D4"), sign + note("r", 24)).text) == "4c 4d 4c 4d"


def test_parts_with_different_barlines_go_together_by_time():
    text = to_kern(score(part(HALF, note("D4", 24)), part(note("E3", 24) + note("F3", 24))), "")[0].text
    assert "2E\t2c\n=2\t=2\n2F\t2d\n" in text


def test_a_transposing_part_is_spelt_like_the_others():
    horn = "<key><fifths>-6</fifths></key>"
    horn += "<transpose><diatonic>-4</diatonic><chromatic>-7</chromatic></transpose>"
    parts = (
        part(note("Gb4", 24), attributes=horn),
        part(note("B2", 24), attributes="<key><fifths>5</fifths></key>"),
    )
    assert "2BB\t2B\n" in to_kern(score(*parts), "")[0].text


@pytest.mark.parametrize(
    "half",
    [
        "<diatonic>-1</diatonic>",
        "<chromatic>-2</chromatic>",
        "<diatonic>0</diatonic><chromatic>-2</chromatic>",
    ],
)
def test_half_a_transposition(half):
    assert spine(unchecked(HALF, attributes=f"<transpose>{half}</transpose>").text) == "2B-"


def test_both_chords_of_a_tremolo_sound_throughout():
    def shaken(name, length, kind):
        return note(name, length, notations(f"<ornaments><tremolo type='{kind}'>2</tremolo></ornaments>"))

    text = convert(
        score(part(shaken("C4", 12, "start") + shaken("G4", 12, "stop"), shaken("E4", 24, "single")))
    )
    assert spine(text) == "2c@16@+2g@16@ 2e@16@"


def test_every_score_of_an_archive_is_a_piece():
    files = {
        "a.xml": score(part(HALF)),
        "b.abc": "X:1\nL:1/2\nK:C\nD",
        "c.mxl": archive({"c.xml": score(part(HALF))}),
    }
    assert [spine(piece.text) for piece in to_kern(archive(files), "")] == ["2c", "2d", "2c"]


@pytest.mark.parametrize("encoding", ["Shift_JIS", "GB2312", "Big5", "UTF-16"])
def test_a_declared_encoding(encoding):
    titled = score(part(HALF), heading="<movement-title>春</movement-title>").decode()
    data = f"<?xml version='1.0' encoding='{encoding}'?>{titled}".encode(encoding)
    assert to_kern(data, "")[0].text.startswith("!!!OTL: 春\n")
    with pytest.raises(InputError, match="declares entities"):
        to_kern(
            f"<?xml version='1.0' encoding='{encoding}'?><!DOCTYPE a [<!ENTITY e 'x'>]><a/>".encode(encoding),
            "",
        )


@pytest.mark.parametrize(
    ("marked", "mended"),
    [
        ("im/single Haus/end", "im Haus"),
        ("drin/begin nen/end mit/end", "drin- -nen mit"),
        ("er/begin fül/begin let/single", "er- -fül- -let"),
        ("Nacht,/begin die/single", "Nacht, die"),
        ("trü/single -/single be/single", "trü- -be"),
        ("Nacht,/single -/single Die/single", "Nacht, - Die"),
        ("dis-/single moi/single", "dis- moi"),
    ],
)
def test_syllables_join_where_the_page_shows_a_hyphen(marked, mended):
    notes = (note("C4", extra=lyric(*each.split("/"))) for each in marked.split())
    assert tokens(to_kern(score(part(*notes)), "a.xml")[0].text, "text") == mended.split()


def test_a_word_goes_on_into_a_second_ending():
    def ending(number, text):
        start = f"<barline location='left'><ending number='{number}' type='start'/></barline>"
        return start + note("C4", 24, lyric(text, "end"))

    back = "<barline><repeat direction='backward'/></barline>"
    measures = note("C4", 24, lyric("Pa", "begin")), ending(1, "ris") + back, ending(2, "ris.")
    assert tokens(to_kern(score(part(*measures)), "a.xml")[0].text, "text") == ["Pa-", "-ris", "-ris."]


def test_a_word_under_a_cue_note_goes_to_the_note_that_is_sung():
    cue = note("E4", extra=lyric("me"), voice=2).replace("<note>", "<note><cue/>")
    measure = note("C4", extra=lyric("to")) + note("C4") + backup(12) + cue
    assert tokens(to_kern(score(part(measure)), "a.xml")[0].text, "text") == ["to", "me"]
