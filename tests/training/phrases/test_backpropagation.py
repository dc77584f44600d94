import numpy as np
import pytest
from generated import song
from support import EXAMPLES, ROOT

from humcad.analysis.phrases.detect import load_model
from humcad.analysis.phrases.network import ANSWERING
from humcad.analysis.phrases.readings import read
from humcad.analysis.phrases.relations import NoteRelations
from humcad.analysis.phrases.sequences import Songs
from humcad.analysis.phrases.stages import LEAST_ODDS
from humcad.analysis.phrases.sung import sung_verses
from humcad.score.melody import read_melody
from humcad.score.score import Score
from humcad.training.phrases.backpropagation import Tape, gradients
from humcad.training.phrases.fitting import new_network


@pytest.mark.parametrize(
    ("has_lstm", "name"),
    [*((False, name) for name in ANSWERING[1:]), (True, "reading"), (True, "categories")],
)
def test_the_gradient_predicts_the_change_in_the_loss(has_lstm, name, monkeypatch):
    texts = [song(1), (EXAMPLES / "song.krn").read_text(), song(2, lines=2)]
    melodies = [read_melody(Score.from_text(text)) for text in texts]
    readings = read(melodies, [sung_verses(melody) for melody in melodies])
    random = np.random.default_rng(0)
    network = (
        load_model(ROOT / "tests/models/stored/format1-network.npz")
        if has_lstm
        else new_network(readings, random)
    )
    weights, inputs = (
        network.weights,
        network.inputs(readings.notes, readings.lyrics, Songs(readings.lengths)),
    )
    labels = (random.random(len(inputs.word)) < 0.2).astype(np.float32)
    # A changed guess, or another candidate, is a jump in the loss.
    guessed = NoteRelations.spacing
    monkeypatch.setattr(NoteRelations, "spacing", lambda among, _: guessed(among, labels[among.chosen] > 0))
    chosen = inputs.candidates(random.normal(LEAST_ODDS, 1, len(labels)))
    inputs.candidates = lambda odds: chosen

    def at(change):
        moved = weights | {name: weights[name] + change}
        return gradients(moved, inputs, labels, np.ones_like(labels), Tape(0.2, np.random.default_rng(1)))

    gradient = at(0)[1][name]
    step = 0.001 * gradient / np.linalg.norm(gradient)
    assert at(step)[0] - at(-step)[0] == pytest.approx(2 * (gradient * step).sum(), rel=0.02)
