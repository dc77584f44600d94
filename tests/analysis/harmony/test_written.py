"""`**harm` as other projects write it."""

import random

import pytest
from support import humdrum, run

from humcad.analysis.harmony.chords import sounding_pitches, written_chords
from humcad.score.score import Score


def labels(*spines):
    return [chord.key.name + chord.label for chord in written_chords(Score.from_text(humdrum(*spines)))]


@pytest.mark.parametrize(
    ("key", "label", "notes", "meant"),
    [
        ("d:", "VII", "C E G", "-VII"),
        ("d:", "-VII", "C E G", "-VII"),
        ("d:", "VII", "C# E# G#", "VII"),
        ("d:", "i7", "D F A c", "im7"),
        ("d:", "i7", "D F A c#", "i7"),
        ("d:", "V7/VII", "G B d f", "V7/-VII"),
        ("d:", "vio", "B d f", "#vio"),
        ("d:", "-VI", "B- d f", "VI"),
        ("d:", "ii7b", "G B- d e", "iio7b"),
        ("F:", "viio7", "E G B- d-", "viioD7"),
        ("F:", "viio7", "E G B- d", "viio7"),
        ("F:", "IV7", "B- d f a-", "IVm7"),
        ("F:", "vii/ii", "F# A c", "viio/ii"),
        ("F:", "Cc", "C F A", "Ic"),
        ("f:", "2Cc", "C F A-", "ic"),
        ("F:", "Cc/V", "G c e", "Ic/V"),
        ("F:", "Fr", "F A c", "Fr"),
        ("F:", "V7+0.55", "F A c", "V7"),
    ],
)
def test_the_notes_decide_between_spellings_and_overrule_no_label(key, label, notes, meant):
    chord = "+".join("1" + note for note in notes.split())
    assert labels(f"**kern * {chord}", f"**harm *{key} {label}") == [key + meant]


def test_numerals_that_lost_their_key_record_take_the_key_that_fits():
    notes = "**kern *F: 2G+2B+2d+2f 2C+2c+2e+2g"
    assert labels(notes, "**harm * V7 I") == ["C:V7", "C:I"]
    assert labels(notes, "**harm * V7/V V") == ["F:V7/V", "F:V"]
    assert labels(notes, "**harm *F: V7 I") == ["F:V7", "F:I"]


@pytest.mark.parametrize("command", ["cadence", "cadeval --task harmony"])
def test_an_unreadable_label_is_reported(command):
    done = run(*command.split(), stdin=humdrum("**kern 2G+2B 2C+2e", "**harm Xyz I"))
    assert "Xyz in **harm is no numeral" in done.err


@pytest.mark.parametrize("seed", range(5))
def test_the_pitches_of_each_span(seed):
    draw = random.Random(seed)
    voices = [
        "**kern " + " ".join(value + draw.choice("cdeg") + " ." * held for _ in range(12 // (held + 1)))
        for value, held in (("4", 0), ("2", 1), ("2.", 2))
    ]
    score = Score.from_text(humdrum(*voices))
    starts = sorted(beat * score.resolution for beat in draw.sample(range(12), 6))
    notes = list(zip(score.note_table.onset, score.note_table.end, score.note_table.fifths, strict=True))
    assert sounding_pitches(score, starts) == [
        {fifths for onset, end, fifths in notes if onset < stop and end > start}
        for start, stop in zip(starts, [*starts[1:], score.end], strict=True)
    ]
