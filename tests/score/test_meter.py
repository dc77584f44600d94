import pytest
from music21 import meter as music21_meter
from support import humdrum

from humcad.score.meter import read_meter
from humcad.score.score import Score


@pytest.mark.parametrize("name", "2/4 3/4 4/4 5/4 6/4 2/2 3/2 4/2 3/8 6/8 7/8 9/8 12/8 1/4 9/4 8/4".split())
def test_beat_strength_is_that_of_music21(name):
    ours, theirs = read_meter("*M" + name, 24), music21_meter.TimeSignature(name)
    for tick in range(ours.length):
        if tick % 3 == 0 or tick % 8 == 0:
            expected = theirs.getAccentWeight(tick / 24, forcePositionMatch=True)
            assert ours.strength(tick) == expected, tick


def positions(spine):
    score = Score.from_text(humdrum("**kern " + spine))
    return [score.position(onset) for onset in score.events.onset]


def test_an_upbeat_counts_back_from_the_first_barline():
    assert positions("*M3/4 4c =1 2d 4e") == [(0, 3), (1, 1), (1, 3)]


def test_a_bar_split_by_a_repeat_goes_on():
    assert positions("*M3/4 =6 2.c =7 2c =:|! 4d =8 2.e") == [(6, 1), (7, 1), (7, 3), (8, 1)]


def test_a_change_of_meter_changes_the_beat():
    assert positions("*M2/4 =1 4c 4c =2 *M6/8 4.d 4.e") == [(1, 1), (1, 2), (2, 1), (2, 2)]


@pytest.mark.parametrize("record", ["*", "*MX", "*MFREI4/4", "*MM96"])
def test_free_meter_has_no_strength(record):
    assert Score.from_text(humdrum(f"**kern {record} 4c 4d")).beat_strength(0) is None
