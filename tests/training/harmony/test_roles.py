import pytest

from humcad.humdrum.errors import InputError
from humcad.training.harmony.roles import Role, read_roles


def test_weights_and_styles_are_optional(tmp_path):
    (tmp_path / "t").write_text("id\tgroup\tWeight\tstyle\nscores/a.krn\tx\t0.5\t1\nb\tx\n")
    assert read_roles(tmp_path / "t") == {"a": Role(0.5, 1)}


@pytest.mark.parametrize("cells", ["nan\t0", "-1\t0", "1\t9", "much\t0"])
def test_a_bad_cell_is_named_by_its_line(tmp_path, cells):
    (tmp_path / "t").write_text(f"id\tgroup\tweight\tstyle\na\tx\t{cells}\n")
    with pytest.raises(InputError, match="t:2: a (weight|style) is a number"):
        read_roles(tmp_path / "t")
