from support import EXAMPLES, humdrum

from humcad.analysis.finders import cadences_of, chords_of
from humcad.score.score import Score

CHORALE = (EXAMPLES / "chorale.krn").read_text()


def read(*spines):
    score = Score.from_text(humdrum(*spines))
    return [
        (chord.start // score.resolution, chord.end // score.resolution, chord.key.name + chord.label)
        for chord in chords_of(score)
    ]


def test_durations_rests_and_repetitions():
    found = read("**harm *g: 4r 4iiob V7 4V7 2i;", "**kern * 4r 4C 4D 4D 2G")
    assert found == [(0, 1, "g:?"), (1, 2, "g:iiob"), (2, 4, "g:V7"), (4, 6, "g:i")]


def test_the_rightmost_spine_counts_under_either_name():
    assert read("**kern * 1c", "**harm *C: I", "**cdata-harm *F: V") == [(0, 4, "F:V")]


def test_a_spine_without_a_key_takes_the_scores():
    found = read("**kern *G: 2c *d:dor 2d * 2e", "**harm * IV * i *C: Ib")
    assert [label for _, _, label in found] == ["G:IV", "d:i", "C:Ib"]


def test_written_cadences_are_read_and_scale_degrees_are_not():
    spines = "**kern 2G+2B 2C+2c", "**cadence HC.SIM pac", "**cadence . 1"
    assert [cadence.type for cadence in cadences_of(Score.from_text(humdrum(*spines)))] == ["HC", "PAC"]


def test_without_spines_the_piece_is_analysed():
    score = Score.from_text(CHORALE)
    chords = chords_of(score)
    assert (chords[0].start, chords[-1].end) == (0, score.end)
    assert all(one.end == other.start for one, other in zip(chords, chords[1:], strict=False))
    assert [cadence.type for cadence in cadences_of(score)] == ["HC", "PAC", "DC", "PAC"]
