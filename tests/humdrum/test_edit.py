import pytest
from generated import score_with_paths
from support import humdrum, without_spines

from humcad.humdrum.edit import Edit, Spine, write
from humcad.humdrum.piece import DATA, Piece


def test_a_new_spine_copies_barlines_and_sections_only():
    piece = Piece(humdrum("**kern *clefG2 *>[A,A] *>A ! =1 4c 4d"))
    assert write(piece, Edit([Spine("new", {7: "x"})])) == humdrum(
        "**kern *clefG2 *>[A,A] *>A ! =1 4c 4d", "**new * *>[A,A] *>A ! =1 . x"
    )


def test_several_new_spines_keep_their_order():
    edit = Edit([Spine("a", {1: "1"}), Spine("b", {1: "2"}), Spine("c", {1: "3"}, after=0)])
    assert write(Piece(humdrum("**x 0", "**y 0")), edit) == humdrum(
        "**x 0", "**c 3", "**y 0", "**a 1", "**b 2"
    )


def test_a_new_record_goes_above_layout_comments():
    piece = Piece(humdrum("**kern 4c !LO:N:vis=2 4d"))
    assert write(piece, Edit([Spine("new", {3: "I"}, records={3: "*G:"})])) == humdrum(
        "**kern 4c * !LO:N:vis=2 4d", "**new . *G: ! I"
    )


def test_replacing_takes_the_old_key_records_away():
    piece = Piece(humdrum("**kern * 4c 4d", "**harm *F: V I"))
    edit = Edit([Spine("harm", {3: "ii"}, records={3: "*C:"}, replaces=1)])
    assert write(piece, edit) == humdrum("**kern 4c * 4d", "**harm . *C: ii")


@pytest.mark.parametrize("seed", range(100))
def test_a_spine_can_be_put_anywhere_and_taken_away(seed):
    text, _ = score_with_paths(seed)
    piece = Piece(text)
    tokens = {line: f"t{line}" for line, kind in enumerate(piece.kinds) if kind == DATA}
    for after in (None, *piece.order):
        written = write(piece, Edit([Spine("new", tokens, after, {max(tokens): "*G:"})]))
        again = Piece(written)
        assert [token for _, token in again.tokens(again.tracks("new")[0])] == list(tokens.values())
        assert without_spines(written, "new") == text
