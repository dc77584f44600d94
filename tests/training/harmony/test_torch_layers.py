import numpy as np
import pytest
from support import EXAMPLES

from humcad.analysis.harmony import network
from humcad.analysis.harmony.frames import read_frames
from humcad.score.score import Score


def test_training_computes_what_prediction_does(monkeypatch):
    torch = pytest.importorskip("torch")
    from humcad.training.harmony import torch_layers

    monkeypatch.setattr(torch_layers, "PRECISION", torch.float32)
    frames = read_frames(Score.from_text((EXAMPLES / "chorale.krn").read_text()))
    plain = network.MODEL.load().members[0]
    weights = {name: torch.tensor(array) for name, array in plain.weights.items()}
    twin = torch_layers.TorchLayers(weights, np.zeros(len(frames.context), int), dropout=0)
    style, key = np.zeros(len(frames.tick), int), np.arange(len(frames.tick)) % 24

    def logits(net, convert):
        pitches, times, context = map(convert, (frames.pitches, frames.times, frames.context))
        encoded = network.encode(net, pitches, times, frames.group, context, style)
        return np.hstack((encoded.keys, network.classify_chords(net, encoded, times, key, style).chords))

    assert logits(twin, twin.tensor) == pytest.approx(logits(plain, np.asarray), abs=2e-3)
