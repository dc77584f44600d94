import os
from pathlib import Path

import numpy as np
import pytest
from support import run, table

from humcad.humdrum.errors import InputError
from humcad.models import storage

STORED = Path(__file__).parent / "stored"
MODEL = storage.Stored("phrases", "network", {"numbers": np.arange(3)})


def test_a_model_for_another_task_is_named(tmp_path):
    storage.save(tmp_path / "m", MODEL)
    assert storage.load(tmp_path / "m", "phrases").arrays["numbers"].tolist() == [0, 1, 2]
    with pytest.raises(InputError, match="is for phrases, not for harmony"):
        storage.load(tmp_path / "m", "harmony")


def test_a_later_format_asks_for_an_upgrade(tmp_path):
    np.savez(tmp_path / "m.npz", humcad_format=storage.FORMAT + 1, task="phrases", method="network")
    with pytest.raises(InputError, match="upgrade"):
        storage.load(tmp_path / "m.npz")


def test_a_pickle_is_never_opened(tmp_path):
    np.savez(tmp_path / "m.npz", humcad_format=1, task="phrases", method=np.array([{}], object))
    with pytest.raises(InputError, match="not a humcad model"):
        storage.load(tmp_path / "m.npz")


def test_a_failed_write_leaves_the_old_model(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "m").write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        storage.save(tmp_path / "m", MODEL)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("m", "old")]


@pytest.mark.parametrize("model", sorted(STORED.glob("*.npz")), ids=lambda path: path.stem)
def test_a_stored_model_answers_as_it_did_when_it_was_made(model):
    found = table(run("cadence", "--model", model, "--threshold", 0, "--table", STORED / "song.krn").out)
    expected = list(map(float, model.with_suffix(".txt").read_text().split()))
    assert [float(row["probability"]) for row in found] == pytest.approx(expected, abs=2e-4)
