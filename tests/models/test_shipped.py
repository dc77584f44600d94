import numpy as np
import pytest

from humcad.analysis.cadences import network as cadences
from humcad.analysis.harmony import network as harmony


@pytest.mark.parametrize("files", [harmony.MODEL, cadences.MODEL], ids=lambda files: files.task)
def test_the_quick_way_into_a_shipped_model_gives_what_the_checked_way_does(files):
    quick, checked = files.load(), files.load(files.shipped_path)
    assert quick.method == checked.method
    np.testing.assert_equal(quick.weights, checked.weights)
