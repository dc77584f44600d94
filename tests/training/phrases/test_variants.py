import numpy as np
import pytest
from generated import song

from humcad.analysis.phrases.readings import read
from humcad.analysis.phrases.sequences import Songs
from humcad.score.melody import read_melody
from humcad.score.score import Score
from humcad.training.phrases.examples import labels_of, read_example
from humcad.training.phrases.variants import Labelled, varied


@pytest.fixture(scope="module")
def melodies():
    examples = [read_example(read_melody(Score.from_text(song(seed))), "marks", None) for seed in range(40)]
    readings = read([each.melody for each in examples], [[] for _ in examples])
    return Labelled(readings.notes, readings.lyrics, Songs(readings.lengths), labels_of(examples))


def ends(melodies):
    """Where in its bar each phrase ends, and how long its last note lasts."""
    notes = melodies.notes
    metre = notes.beats * notes.beat_length
    places = np.column_stack([notes.bars * metre % 2, notes.end - notes.onset])[melodies.labels > 0]
    return set(map(tuple, places.round(6)))


@pytest.mark.parametrize("seed", range(5))
def test_a_variant_is_a_melody_whose_phrases_end_as_before(melodies, seed):
    new = varied(melodies, np.ones(40, bool), np.random.default_rng(seed))
    inner = new.songs.note < new.songs.last
    assert new.songs.lengths.tolist() != melodies.songs.lengths.tolist()
    assert all((span[inner] > 0).all() for span in new.spans())
    assert (new.notes.end <= new.songs.shift(new.notes.onset, 1, np.inf) + 1e-9).all()
    assert new.labels[~inner].all()
    assert ends(new) == ends(melodies)


def test_melodies_that_are_not_exposed_stay_as_they_are(melodies):
    new = varied(melodies, np.zeros(40, bool), np.random.default_rng(0))
    for after, before in zip((*new.notes, new.labels), (*melodies.notes, melodies.labels), strict=True):
        np.testing.assert_allclose(after, before, atol=1e-9)
