import pytest
from support import humdrum

from humcad.analysis.cadences.cadences import written_cadences
from humcad.analysis.phrases.verse_lines import spine_ends
from humcad.formats.edition.labels import cadence_spines
from humcad.rendering.annotations import read_annotations
from humcad.score.melody import main_melody
from humcad.score.score import Score

BASS, TUNE = "**kern *C: 1C 1G 1F 1C", "**kern *C: 1e 1d 1a 1cc"


@pytest.mark.parametrize(
    ("labels", "in_a_melody", "in_two_voices"),
    [
        (". 2 . 1", True, True),
        ("x 2 x x", True, True),
        (". x . x", True, True),
        ("3 HC 6 1", True, True),
        (". HC . 1", False, False),
        (". hc . (pac)", False, False),
        ("x x x PAC+0.93", False, False),
        (". half . full", True, False),
    ],
)
def test_lines_exports_and_pictures_agree_on_what_a_spine_holds(labels, in_a_melody, in_two_voices):
    for voices, has_degrees in ([TUNE], in_a_melody), ([BASS, TUNE], in_two_voices):
        score = Score.from_text(humdrum(*voices, f"**cadence * {labels}"))
        assert bool(spine_ends(main_melody(score))) == has_degrees
        assert not (has_degrees and written_cadences(score))
        assert (None not in cadence_spines(score)) == has_degrees
        assert (score.analysis("cadence") in read_annotations(score).melodies) == has_degrees
