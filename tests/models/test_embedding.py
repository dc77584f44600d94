import numpy as np
import pytest

from humcad.models.embedding import add_embedding, one_hot


@pytest.mark.parametrize("count", [1, 30, 2000])
def test_the_tables_give_the_product_with_the_one_hot_rows(count):
    random = np.random.default_rng(count)
    categories = [(random.integers(size, size=count, dtype=np.int8), size) for size in (25, 2, 7, 17, 3, 12)]
    categories.insert(2, (np.zeros(count, np.int8), 4))
    weights = random.normal(size=(70, 6)).astype(np.float32)
    total = np.ones((count, 6), np.float32)
    add_embedding(total, categories, weights)
    assert total == pytest.approx(1 + one_hot(categories) @ weights, abs=1e-5)
