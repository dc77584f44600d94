import pytest
from music21 import chord, converter, dynamics, instrument, note, stream
from support import to_kern, tokens

from humcad.formats.convert import from_music21
from humcad.humdrum.errors import InputError


def test_a_part_with_measures_and_a_hairpin():
    part = converter.parse("tinyNotation: 3/4 c4 d e f2.")
    notes = list(part.recurse().notes)
    part.insert(0, dynamics.Crescendo(notes[0], notes[2]))
    text = from_music21(part).text
    assert tokens(text, "kern") == ["4c", "4d", "4e", "2.f"]
    assert "4c\t<\n4d\t.\n4e\t.\n=2\t=2\n2.f\t[\n" in text


def test_a_plain_stream_gets_bars_and_is_left_as_it_is():
    notes = stream.Stream([note.Note("C4", quarterLength=3), chord.Chord("D4 F#4", quarterLength=2)])
    assert tokens(from_music21(notes).text, "kern") == ["2.c", "[4d [4f#", "4d] 4f#]"]
    assert [(one.offset, one.tie) for one in notes] == [(0, None), (3, None)]


def test_a_part_that_enters_late_stays_in_its_place():
    score = stream.Score()
    score.insert(0, converter.parse("tinyNotation: 4/4 c1 d1"))
    score.insert(4, converter.parse("tinyNotation: 4/4 G1"))
    assert "\n1G\t1d\n" in from_music21(score).text


@pytest.mark.parametrize(("sounding", "pitch"), [(True, "1d"), (False, "1c")])
def test_a_transposing_part(sounding, pitch):
    part = converter.parse("tinyNotation: 4/4 d1")
    part.insert(0, instrument.Clarinet())
    part.atSoundingPitch = sounding
    text = from_music21(part).text
    assert tokens(text, "kern") == [pitch]
    assert "*ITrd1c2" in text


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"", "a.xml", "empty"),
        (b"**kern\n4c\n*-\n", "a", "Humdrum already"),
        (b"words", "a.abc", "no ABC tune"),
        (bytes(range(256)), "a", "not MusicXML, MXL, MEI, ABC or MIDI"),
    ],
)
def test_other_input(data, name, cause):
    with pytest.raises(InputError, match=cause):
        to_kern(data, name)
