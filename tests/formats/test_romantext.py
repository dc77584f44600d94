import music21
import pytest
from support import EXAMPLES, humdrum

import humcad
from humcad.analysis.finders import chords_of
from humcad.analysis.harmony.chords import with_applied_sixths
from humcad.analysis.harmony.classes import CHORDS, FORMS
from humcad.analysis.harmony.decoding import numeral_of
from humcad.formats.romantext.writing import romantext_numeral, write_romantext
from humcad.score.score import Score
from humcad.theory.keys import Key
from humcad.theory.numerals import chord_name
from humcad.theory.pitch import pitch_class_name


def read_back(text):
    parsed = music21.converter.parse(text, format="romantext")
    return [numeral for numeral in parsed.flatten().getElementsByClass("RomanNumeral") if not held(numeral)]


def held(numeral):
    return numeral.tie and numeral.tie.type != "start"


def misread(numerals, minor):
    key = Key(0, "minor" if minor else "major")
    bars = "".join(
        f"m{n} {key.name} {romantext_numeral(numeral, key)}\n" for n, numeral in enumerate(numerals, 1)
    )
    return [
        (theirs.figure, [pitch.name for pitch in theirs.pitches])
        for ours, theirs in zip(numerals, read_back("Time Signature: 4/4\n" + bars), strict=True)
        if {pitch.name for pitch in theirs.pitches} != set(map(pitch_class_name, ours.tones))
        or theirs.bass().name != pitch_class_name(ours.bass)
    ]


@pytest.mark.parametrize("minor", [False, True])
def test_music21_hears_the_same_notes(minor):
    plain = [
        numeral_of(chord, 0) for chord in range(CHORDS) if FORMS[chord % len(FORMS)].inversion == chord % 2
    ]
    dominants = [
        numeral_of(((target - 1) // 2 + 1) % 12 * len(FORMS) + 13, target) for target in range(1, 25)
    ]
    assert misread(plain + dominants, minor) == []


@pytest.mark.parametrize(
    "text",
    [
        (EXAMPLES / "chorale.krn").read_text(),
        humdrum("**kern *M6/8 8c =1 8c 4c 4.c =2 2.c", "**harm *C: V =1 I IV V7 =2 I"),
        humdrum("**kern *M3/8 =1 8c 8c 8c =2 *M2/2 6c 3c 2c", "**harm *C: =1 I IV V7 =2 * I ii V"),
        humdrum("**kern *M2/4 =1 2c =2 4c =:|! 4c =3 2c =3 2c", "**harm *c: =1 i =2 V =:|! VI =3 iv =3 V"),
        humdrum("**kern *M2/4 2c * 2c * 2c * 2c * 2c", "**harm *B-: I *b-: i *b: V *f#: i *E-: V"),
        humdrum("**kern *M2/4 =1 2c =2 2c 2c 4c =3 2c", "**harm *C: =1 I =2 V V7 vi =3 I"),
        humdrum("**kern *M2/4 =1 2c =2 4.c =3 8c =4 4c 4c", "**harm *C: =1 I =2 IV =3 V =4 vi V"),
        humdrum("**kern *M3/4 =1 2.c =2 4c 4.c = *M2/4 4c =3 2c", "**harm *C: =1 I =2 IV ii = * V =3 I"),
        humdrum("**kern 4c 4c 1c 1c 4c", "**harm I V I IV V"),
    ],
)
def test_music21_finds_the_same_times_and_keys(text):
    score = Score.from_text(text)
    chords = chords_of(score)
    found = read_back(write_romantext("name", score, chords))
    assert [float(numeral.offset - found[0].offset) for numeral in found] == pytest.approx(
        [chord.start / score.resolution for chord in chords]
    )
    assert [n.key.tonicPitchNameWithCase + ":" for n in found] == [chord.key.name for chord in chords]


def test_a_number_that_comes_twice_does_not_shift_the_later_bars():
    score = Score.from_text(
        humdrum("**kern *M2/4 =1 2c =2 2c =2 2c =3 2c =4 2c", "**harm *C: =1 I =2 . =2 . =3 . =4 V")
    )
    found = read_back(write_romantext("name", score, chords_of(score)))
    assert (found[-1].figure, found[-1].measureNumber, found[-1].offset) == ("V", 4, 8)


def test_an_augmented_sixth_keeps_its_notes():
    score = Score.from_text(
        humdrum("**kern 2D-+2f+2a-+2b 2AA-+2c+2e-+2f#", "**harm Gn Fr").replace("\n", "\n*C:\t*C:\n", 1)
    )
    chords = with_applied_sixths(score, chords_of(score))
    assert chord_name(chords[0].numeral, chords[0].key) == "Db Ger+6"
    found = read_back(write_romantext("name", score, chords))
    assert [pitch.name for pitch in found[0].pitches] == ["D-", "F", "A-", "B"]
    assert found[1].figure == "Fr43"


def test_an_analysis_of_music_without_bars_comes_back_to_its_notes(tmp_path):
    roots = [("C", "I"), ("F", "IV"), ("G", "V"), ("A", "vi")] * 10
    rows = [f"2{root}\t{numeral}" for root, numeral in roots]
    rows.insert(36, "=||\t=||")
    analysed = humcad.read("\n".join(["**kern\t**harm", "*C:\t*C:", *rows, "==\t==", "*-\t*-\n"]))
    analysed.write(tmp_path / "a.rntxt")
    numbers = [int(line.split()[0][1:]) for line in (tmp_path / "a.rntxt").open() if line.startswith("m")]
    assert numbers == sorted(set(numbers))
    again = analysed.with_analysis(tmp_path / "a.rntxt")
    assert [note["numeral"] for note in again.notes] == [numeral for _, numeral in roots]


def test_an_analysis_that_ends_with_the_score_keeps_its_bars_though_others_fit_better(tmp_path):
    (tmp_path / "a.rntxt").write_text("Time Signature: 2/4\nm1 C: I\nm2 IV\nm3 V\n")
    tune = humcad.read("**kern\n*M2/4\n=1\n2d\n=2\n2c 2e 2g\n=3\n2f 2a 2cc\n==\n*-\n")
    by_bar = {note["bar"]: note["numeral"] for note in tune.with_analysis(tmp_path / "a.rntxt").notes}
    assert by_bar == {1: "I", 2: "IV", 3: "V"}
