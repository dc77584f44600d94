"""The analysis contradicts neither itself nor the notes."""

import numpy as np
import pytest
from support import EXAMPLES, humdrum, pipe, run, table, tokens

from humcad.analysis.cadences.cadences import written_cadences
from humcad.analysis.finders import cadences_of, chords_of
from humcad.analysis.harmony.chords import written_chords
from humcad.analysis.harmony.classes import CHORDS, chord_class
from humcad.analysis.harmony.frames import read_frames
from humcad.analysis.harmony.support import keep_to_the_notes
from humcad.evaluation.consistency import check_cadences, check_chords
from humcad.score.monophony import is_melody
from humcad.score.score import Score
from humcad.theory.cadences import possible_types
from humcad.theory.numerals import read_numeral

CHORALE = (EXAMPLES / "chorale.krn").read_text()


def blocks(chords, numerals=None, key="*C:"):
    """Minims in 4/4. A chord that ends in `;` has a fermata."""
    spines = [["**kern", "*M4/4", key], ["**harm", "*", key]]
    for number, chord in enumerate(chords.split(", ")):
        if number % 2 == 0:
            spines = [[*spine, f"={number // 2 + 1}"] for spine in spines]
        spines[0].append("+".join("2" + note for note in chord.split()))
        spines[1].append(numerals.split()[number] if numerals else ".")
    return humdrum(*map(" ".join, spines[: 2 if numerals else 1]))


def rows(text, *columns):
    return [" ".join(row[column] for column in columns) for row in table(pipe(text, "cadence --table"))]


TO_THE_SUBMEDIANT = (
    "C e g cc, F f a cc, C e g cc, D f a b, E e g# b, AA e a cc;, "
    "F c a cc, C e g cc, F d a dd, G d g b, C e g cc;"
)


def test_an_authentic_cadence_confirms_its_key():
    text = blocks(TO_THE_SUBMEDIANT)
    chords = {(row["bar"], row["beat"]): row for row in table(pipe(text, "harman --table"))}
    assert [chords["3", beat]["key"] + ":" + chords["3", beat]["numeral"] for beat in "13"] == ["a:V", "a:i"]
    assert rows(text, "cadence", "key", "chords", "tone") == ["IAC a V i A", "PAC C V I C"]


def test_a_tonicised_cadence_is_read_in_its_own_key():
    text = blocks(TO_THE_SUBMEDIANT, "I IV I iio7b/vi V/vi vi IV I iib V I")
    assert rows(text, "cadence", "key", "chords", "degree", "tone")[0] == "IAC a V i 3 A"
    score = Score.from_text(pipe(text, "cadence"))
    assert [each.key.name for each in written_cadences(score, written_chords(score))] == ["a:", "C:"]


@pytest.mark.parametrize(
    ("melody", "expected"),
    [("4g 4g", "3 PAC 1"), ("4b 4b", "3 IAC 3"), ("4a 4g", "3 PAC 1"), ("4cc 4b", "3 IAC 3")],
)
def test_the_melody_decides_between_perfect_and_imperfect(melody, expected):
    text = humdrum(
        "**kern *M2/4 =1 4G+4B+4d 4C+4G+4e =2 4D+4G+4d 4D+4F#+4c =3 2GG+2B+2d .",
        f"**kern *M2/4 =1 4b 4cc =2 4b 4a =3 {melody}",
        "**harm *G: =1 I IV =2 Ic V7 =3 I .",
    )
    assert rows(text, "bar", "cadence", "degree") == [expected]


def test_a_repeated_final_chord_gets_one_label():
    text = blocks(
        "C e g cc, F d a dd, G e g cc, G d g b, C e g cc;, C e g cc, CC e g cc, CC e g cc;",
        "I iib Ic V I . . .",
    )
    found = table(pipe(text, "cadence --table --threshold 0.01"))
    assert [(row["bar"], row["cadence"]) for row in found if row["tone"] == "C" and row["bar"] > "2"] == [
        ("3", "PAC")
    ]


@pytest.mark.parametrize(
    ("notes", "liked", "second", "kept"),
    [
        ("C e g", "i", "I", "I"),  # the other third sounds
        ("G e g", "V", "Ic", "iiib"),  # a sixth in place of the fifth; `Ic` lacks its root
        ("D f b", "V7c", "viiob", "viiob"),  # no root
        ("C e g", "vi", "I", "I"),
        ("G d g", "V", "I", "V"),  # an open fifth implies its third
    ],
)
def test_the_notes_must_bear_out_a_chord(notes, liked, second, kept):
    frames = read_frames(Score.from_text(blocks(notes)))
    liked, second, kept = (chord_class(read_numeral(label, False)) for label in (liked, second, kept))
    chances = np.full((1, CHORDS), 1e-6)
    chances[0, [kept, second, liked]] = 0.1, 0.2, 0.7
    key = np.array([-frames.origin % 12 * 2])
    assert keep_to_the_notes(frames, key, np.array([liked]), chances).tolist() == [kept]


def test_a_chord_over_a_pedal_is_named_by_the_voices_above():
    text = humdrum(
        "**kern *M4/4 *D: =1 [1D . =2 1D_ . =3 1D]",
        "**kern *M4/4 *D: =1 2f#+2a+2dd 2g+2b+2dd =2 2A+2e+2g+2cc# 2A+2e+2g+2cc# =3 1A+1f#+1dd",
    )
    assert tokens(pipe(text, "harman"), "harm")[-2:] == ["V7", "I"]


def test_a_six_four_under_figuration_is_found():
    bass = ("8F 8c 8A 8c", "8BB- 8G 8D 8G", "8C 8A 8F 8A", "8C 8B- 8E 8B-")
    tune = ("4a . 4cc .", "4dd . 4b- .", "4a . 4cc .", "4g . 4e .")
    left, right = (" ".join(f"={n} {bar}" for n, bar in enumerate(part, 1)) for part in (bass, tune))
    text = humdrum(f"**kern *M2/4 *F: {left} =5 2FF+2F", f"**kern *M2/4 *F: {right} =5 2f")
    assert tokens(pipe(text, "harman"), "harm")[-4:] == ["iib", "Ic", "V7", "I"]


def test_the_checks_pass_the_default_analysis_and_fail_a_wrong_one():
    score = Score.from_text(CHORALE)
    chords, cadences = chords_of(score), cadences_of(score)
    checks = (*check_chords(score, chords), *check_cadences(chords, cadences))
    assert {check.rule for check in checks if not check.passed} <= {"third sounds"}  # it may be implied
    wrong = [cadences[-1], cadences[-1]._replace(melody=cadences[-1].melody + 4)]
    failed = {check.rule for check in check_cadences(chords, wrong) if not check.passed}
    assert failed == {"PAC is V I with the tonic on top", "one label for one cadence"}
    score = Score.from_text(blocks("C e g", "i"))
    assert not all(check.passed for check in check_chords(score, written_chords(score)))


@pytest.mark.parametrize(
    ("name", "lower", "melody"),
    [
        ("*Ipiano", "4G 4c", False),
        ("*Ivox", "4G 4c", True),
        ("*", "4GG 4CC", False),
        ("*Ipiano", "4r 4r", True),
    ],
)
def test_hands_that_take_turns_are_no_melody(name, lower, melody):
    text = humdrum(f"**kern {name} 2r . {lower}", f"**kern {name} 4ee 4dd 2r .")
    assert is_melody(Score.from_text(text)) == melody


def test_confidences_in_the_stream_change_nothing():
    out = pipe(CHORALE, "harman --confidence", "cadence --confidence")
    assert "\tPAC 1.00\n" in out and all(" 0." in t or " 1.00" in t for t in tokens(out, "harm"))
    assert pipe(out, "cadence --table") == pipe(CHORALE, "cadence --table")


def test_the_style_can_be_chosen():
    assert table(pipe(CHORALE, "cadence --table --style tonal"))[-1]["cadence"] == "PAC"
    assert "PAC" not in pipe(CHORALE, "cadence --style renaissance")
    for other in (("--method", "paper"), ("-k", "1")):
        assert run("cadence", "--style", "renaissance", *other, stdin=CHORALE).status == 2


def test_a_cadence_that_is_echoed_within_the_bar_gets_one_label():
    text = humdrum(
        "**kern *M3/4 =1 4C 4F 4G =2 4C; 4GG 4C;",
        "**kern *M3/4 =1 4e+4cc 4a+4dd 4f+4b =2 4e+4cc 4f+4b 4e+4cc",
        "**harm *C: =1 I iib V7 =2 I V7 I",
    )
    assert rows(text, "bar", "beat", "cadence") == ["2 1 PAC"]


def test_a_style_for_a_melody_gets_a_notice():
    assert "--style is for several voices" in run("cadence", "--style", "tonal", EXAMPLES / "song.krn").err


def test_a_deceptive_cadence_needs_its_bass_to_move():
    dominant, submediant, mediant = (read_numeral(label, False) for label in ("V", "vi", "iiib"))
    assert "DC" in possible_types(dominant, submediant, False)
    assert "DC" not in possible_types(dominant, mediant, False)


def test_a_cadence_brings_its_six_four_into_its_key():
    text = blocks(
        "C G e cc, F A f cc, E G g cc, F A d dd, G c e cc, G B f dd, C c e cc, A c e cc, "
        "D B g b, D c f# a, GG B d g, GG B d g, C c e cc, C c e cc"
    )
    chords = [
        f"{row['key']}:{row['numeral']}" for row in table(pipe(text, "harman --table")) if row["bar"] == "5"
    ]
    assert chords == ["G:Ic", "G:V7"]


def test_a_last_cadence_arrives_with_the_melody_though_the_accompaniment_goes_on():
    bass = "=1 8C 8G 8E 8G 8F 8c 8A 8c =2 8C 8G 8E 8G 8C 8G 8E 8G"
    text = humdrum(f"**kern *M4/4 *C: {bass}", "**kern *M4/4 *C: =1 2cc . . . 2cc . . . =2 1cc" + " ." * 7)
    assert rows(text, "bar", "beat", "cadence") == ["2 1 PC"]


def test_an_exported_cadence_names_a_key_that_its_numerals_only_tonicise():
    text = blocks(TO_THE_SUBMEDIANT, "I IV I iio7b/vi V/vi vi IV I iib V I")
    assert ">IAC in a<" in pipe(text, "cadence", "fromkern")
