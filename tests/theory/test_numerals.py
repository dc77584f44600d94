import subprocess
import sys
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT

from humcad.analysis.harmony.classes import CHORDS, FORMS, TARGETS, chord_class, target_class
from humcad.analysis.harmony.decoding import numeral_of
from humcad.theory.keys import Key
from humcad.theory.numerals import chord_name, read_numeral, spell
from humcad.theory.pitch import pitch_class_name


@pytest.mark.parametrize(
    ("token", "minor", "notes", "bass"),
    [
        ("I", False, "C E G", "C"),
        ("V7b/V", False, "D F# A C", "F#"),
        ("viio7", False, "B D F A", "B"),
        ("viio7", True, "B D F A-", "B"),
        ("viioD7c/V", False, "F# A C E-", "C"),
        ("viio7/ii", False, "C# E G B-", "C#"),
        ("-VII", True, "B- D F", "B-"),
        ("#viom7", True, "A C E- G", "A"),
        ("III+b", True, "E- G B", "G"),
        ("Nb", True, "D- F A-", "F"),
        ("Lt", False, "A- C F#", "A-"),
        ("Frb", True, "A- C D F#", "A-"),
        ("Gn", True, "A- C E- F#", "A-"),
        ("Tr", True, "A- D F# B", "A-"),
        ("V9", True, "G B D F A-", "G"),
        ("Vm9", False, "G B D F A-", "G"),
        ("V/V/V", False, "A C# E", "A"),
        ("V7/N", True, "A- C E- G-", "A-"),
    ],
)
def test_tones_on_c(token, minor, notes, bass):
    numeral = read_numeral(token, minor)
    assert " ".join(map(pitch_class_name, numeral.tones)) == notes
    assert pitch_class_name(numeral.bass) == bass


@pytest.mark.parametrize(
    "token", ["V7", "4V7", "2.V7;", "3%2V7", "(V7)", "4(V7)", "V7[viio]", "~V7", "V7a", "Vm7", "V9", "V7 I"]
)
def test_ways_to_write_a_dominant_seventh(token):
    assert spell(read_numeral(token, False), False) == "V7"


@pytest.mark.parametrize("token", ["r", "4r", "?", "", ".", "Vd", "V/", "/V", "I8", "VIII", "Vi", "-#I"])
def test_what_is_no_chord(token):
    assert read_numeral(token, False) is None


@pytest.mark.parametrize(
    ("printed", "minor", "harm"),
    [
        ("I6 I64 V65/V V43 V42 V2 ii65", False, "Ib Ic V7b/V V7c V7d V7d ii7b"),
        ("bVI bVII N6 bII6 viio65 viiø7 vii°7", False, "-VI -VII Nb Nb viioD7b viio7 viioD7"),
        ("bVI bVII bIII iiø65 viio43 iio6", True, "VI -VII III iio7b viio7c iiob"),
        ("It6 It+6 Fr43 Ger65 Ger", True, "Lt Lt Fr Gn Gn"),
    ],
)
def test_numerals_as_textbooks_print_them(printed, minor, harm):
    assert [spell(read_numeral(token, minor), minor) for token in printed.split()] == harm.split()


def test_every_class_has_a_spelling_that_reads_back():
    for chord, target, minor in product(range(CHORDS), range(0, TARGETS, 3), (False, True)):
        numeral = numeral_of(chord, target)
        assert read_numeral(spell(numeral, minor), minor) == numeral
        if not FORMS[chord % len(FORMS)].named:
            assert (chord_class(numeral), target_class(numeral)) == (chord, target)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from([*"IViv#-o+79bcd/NmMDAP([);4.", "11", "13", "Gn", *"2356ø"]), max_size=7),
    st.booleans(),
)
def test_any_token_is_read_or_passed_over(signs, minor):
    numeral = read_numeral("".join(signs), minor)
    if numeral:
        assert spell(numeral, minor) and chord_name(numeral, Key(0, "major"))


def test_chord_names():
    names = [
        chord_name(read_numeral(token, True), Key(2, "minor")) for token in ("i", "iio7b", "viio7", "Gn")
    ]
    assert names == ["Dm", "Em7b5/G", "C#dim7", "Bb Ger+6"]


def test_reading_an_analysis_needs_no_numpy():
    script = "import sys, humcad.analysis.cadences.cadences; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0
