import pytest
from polyphony import halved, polyphony, score_of
from support import EXAMPLES

from humcad.analysis.counterpoint.lines import pulse_of
from humcad.analysis.counterpoint.parts import part_names
from humcad.analysis.counterpoint.style import is_renaissance
from humcad.score.score import Score

CHORDS = ("4C 4F 4G 4C", "4G 4A 4G 4G", "4c 4c 4B 4c", "4e 4f 4d 4e")
# Entries in turn, rests and suspensions, in the note values of a madrigal.
FUGA = (
    "0r 0r 1D 2F 2G 1A 2r 2F 2.G 4F 1E 1D 1r",
    "0r 1A 2c 2d 2f 1d 2B 2c 1e 2d 2B 1d 2c# 1d 1r",
    "1d 2f 2g 1a 2a 2f 1r 2r 2g 2e 2cc 1a 1r 2g 2a 1a 1r",
)


@pytest.mark.parametrize(
    "record, old",
    [
        ("CDT: ~1450-1521/08/27", True),
        ("ODT: 1563", True),
        ("COM: Palestrina, Giovanni Pierluigi da", True),
        ("COM: Orlande de Lassus", True),
        ("COM: Albéniz, Isaac", False),
        ("COM: Isaac Watts", False),
        ("COM: Music: arranged from Palestrina", False),
        ("CDT: 1685/02/21/-1750/07/28/", False),
        ("OTL: Chords", False),
    ],
)
def test_reference_records(record, old):
    assert is_renaissance(score_of(*CHORDS, heading=f"!!!{record}\n", meter="4/4")) == old


def test_the_notes_alone_show_the_style_in_any_note_values():
    text = polyphony(*(" ".join([voice] * 4) for voice in FUGA))
    assert is_renaissance(Score.from_text(text))
    assert is_renaissance(Score.from_text(halved(text)))
    assert not is_renaissance(Score.from_text("!!!ODT: 1725\n" + text))


@pytest.mark.parametrize("name, old", [("motet", True), ("chorale", False), ("lied", False), ("song", False)])
def test_the_examples(name, old):
    assert is_renaissance(Score.from_text((EXAMPLES / f"{name}.krn").read_text())) == old


def test_the_pulse_follows_the_note_values():
    whole, half = (Score.from_text(text) for text in (polyphony(*FUGA), halved(polyphony(*FUGA))))
    assert (pulse_of(whole) / whole.resolution, pulse_of(half) / half.resolution) == (2, 1)


def test_parts_are_told_apart_by_name():
    assert part_names(score_of(*FUGA, names=("Tenor", "Tenor", "Cantus"))) == ["Tenor 2", "Tenor 1", "Cantus"]
    assert part_names(score_of(*FUGA)) == ["part 1", "part 2", "part 3"]
    commented = polyphony(*FUGA).replace("*M4/2\n", "*M4/2\n!Bassus\t!Altus\t!Cantus\n")
    assert part_names(Score.from_text(commented)) == ["Bassus", "Altus", "Cantus"]
