import numpy as np
import pytest
from generated import song
from support import EXAMPLES

from humcad.analysis.phrases.network import Weights, prepare
from humcad.analysis.phrases.readings import read
from humcad.analysis.phrases.sung import sung_verses
from humcad.score.melody import read_melody
from humcad.score.score import Score
from humcad.training.phrases.backpropagation import Dropout, gradients
from humcad.training.phrases.fitting import new_network


@pytest.mark.parametrize("name", Weights._fields)
def test_the_gradient_predicts_the_change_in_the_loss(name):
    texts = [song(1), (EXAMPLES / "song.krn").read_text(), song(2, lines=2)]
    melodies = [read_melody(Score.from_text(text)) for text in texts]
    readings = read(melodies, [sung_verses(melody) for melody in melodies])
    random = np.random.default_rng(0)
    weights, vocabulary, *_ = new_network(readings, random)
    inputs = prepare(readings.notes, readings.lyrics, readings.lengths, vocabulary)
    labels = (random.random(len(inputs.word)) < 0.2).astype(np.float32)

    def at(change):
        moved = weights._replace(**{name: getattr(weights, name) + change})
        return gradients(moved, inputs, labels, np.ones_like(labels), Dropout(0.2, np.random.default_rng(1)))

    gradient = getattr(at(0)[1], name)
    step = 0.003 * gradient / np.linalg.norm(gradient)
    assert at(step)[0] - at(-step)[0] == pytest.approx(2 * (gradient * step).sum(), rel=0.02)
