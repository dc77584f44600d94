import numpy as np
import pytest

from humcad.analysis.cadences import network as cadences
from humcad.analysis.harmony import network as harmony
from humcad.models.shipped import shipped_arrays


@pytest.mark.parametrize("files", [harmony.MODEL, cadences.MODEL], ids=lambda files: files.task)
def test_the_quick_way_into_a_shipped_model_gives_what_the_checked_way_does(files):
    quick, checked = files.load(), files.load(files.shipped_path)
    assert quick.method == checked.method
    np.testing.assert_equal(quick.weights, checked.weights)


def test_arrays_of_any_type_shape_and_order_are_read_as_numpy_wrote_them(tmp_path):
    grid = np.arange(24).reshape(2, 3, 4)
    arrays = {"one": np.array(1.5), "row": np.arange(10, dtype="f2"), "grid": grid, "turned": grid.T}
    arrays |= {"none": np.zeros((0, 3), bool), "name": np.array("True")}
    np.savez(tmp_path / "model.npz", **arrays)
    for name, array in shipped_arrays(str(tmp_path / "model.npz"), arrays).items():
        np.testing.assert_array_equal(array, arrays[name], strict=True)
