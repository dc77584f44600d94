import pytest
from support import humdrum

from humcad.analysis.harmony.chords import written_chords
from humcad.analysis.harmony.frames import read_frames
from humcad.analysis.harmony.six_fours import with_cadential_six_fours
from humcad.score.score import Score


@pytest.mark.parametrize(
    ("upper", "expected"),
    [
        ("4e 4cc 4d 4b", [(0, "Ic"), (2, "V")]),
        ("4e-+4cc 4d+4b 4g 4b", [(0, "ic"), (1, "V")]),
        ("4d+4cc 4d+4cc 4d+4b 4g", [(0, "V")]),
        ("4d+4b 4e+4cc 4d+4b 4g", [(0, "V")]),
    ],
)
def test_only_a_tonic_triad_that_opens_the_dominant_is_split_off(upper, expected):
    score = Score.from_text(humdrum("**kern *M4/4 1G . . .", "**kern *M4/4 " + upper, "**harm *C: V . . ."))
    chords = with_cadential_six_fours(read_frames(score), written_chords(score))
    assert [(chord.start // score.resolution, chord.label) for chord in chords] == expected
    assert all(score.times[chord.line] == chord.start for chord in chords)
