"""Users' model files must outlive the release that made them.

The stored models have the real layout, with weights that repeat so that the files are small. Their answers
mean nothing as music, but change with the features and the layers. Never make these files anew.
"""

from pathlib import Path

import pytest
from support import pipe, table

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize(
    ("name", "command", "number"),
    [
        ("format1-harmony", "harman", "confidence"),
        ("format1-cadences", "cadence --threshold 0", "probability"),
    ],
)
def test_a_stored_model_answers_as_it_did_when_it_was_made(name, command, number, monkeypatch):
    monkeypatch.chdir(STORED)
    found = table(pipe("", f"{command} --model {name}.npz --table period.krn"))
    expected = table((STORED / f"{name}.tsv").read_text())
    assert [float(row.pop(number)) for row in found] == pytest.approx(
        [float(row.pop(number)) for row in expected], abs=0.011
    )
    assert [{column: row[column] for column in expected[0]} for row in found] == expected
