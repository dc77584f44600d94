from itertools import product

import numpy as np
import pytest

from humcad.models.viterbi import viterbi


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("convert", [np.copy, np.ndarray.tolist])
def test_the_path_is_the_best_of_all(seed, convert):
    random = np.random.default_rng(seed)
    rewards, penalties = random.random((6, 3)), random.random(6) / 2

    def gain(path):
        return rewards[range(6), path].sum() - penalties[1:] @ (np.diff(path) != 0)

    assert gain(viterbi(convert(rewards), penalties)) == pytest.approx(
        max(map(gain, product(range(3), repeat=6)))
    )
