from itertools import product

import numpy as np
import pytest

from humcad.analysis.harmony.decoding import steadiest_path


@pytest.mark.parametrize("seed", range(10))
def test_the_steadiest_path_is_the_best_of_all(seed):
    random = np.random.default_rng(seed)
    rewards, tolls = random.random((6, 3)), random.random(6) / 2

    def gain(path):
        return rewards[range(6), path].sum() - tolls[1:] @ (np.diff(path) != 0)

    assert gain(steadiest_path(rewards.copy(), tolls)) == pytest.approx(
        max(map(gain, product(range(3), repeat=6)))
    )
