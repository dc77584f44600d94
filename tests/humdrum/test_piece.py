import pytest

from humcad.humdrum import limits
from humcad.humdrum.errors import InputError
from humcad.humdrum.piece import Piece
from humcad.humdrum.stream import Cutter, cut


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("Dear diary\n", 0, "not Humdrum"),
        ("<?xml version='1.0'?>\n", 0, "tokern"),
        ("**kern **text\n", 0, "tabs"),
        ("**kern,**text\n", 0, "by ','; Humdrum needs tabs"),
        ("**kern\t**text\n4c\n", 1, "1 fields where there are 2"),
        ("**kern\t**text\n*v\t*v\n", 1, "joins"),
        ("**kern\t**kern\n*v\t*\n", 1, "no neighbour"),
        ("**kern\t**kern\n*x\t*\n", 1, "no partner"),
        ("**kern\n*+\n4c\t4d\n", 2, "no \\*\\* name"),
        ("**kern\n*-\n4c\n", 2, "after the end"),
        ("**kern\n" + "c" * (limits.LINE_LENGTH + 1) + "\n", 1, "longer than"),
        ("\t".join(["**kern"] * (limits.SPINES + 1)) + "\n", 0, "spines"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_malformed_piece_names_its_line_and_cause(text, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        Piece(text)
    assert caught.value.line == line


def test_a_spine_keeps_its_identity_when_it_moves():
    piece = Piece("**a\t**b\n1\t2\n*x\t*x\n3\t4\n*-\t*\n5\n*-\n")
    assert [token for _, token in piece.tokens(0)] == ["1", "4", "5"]


ONE, TWO = "!!!OTL: One\n**kern\n4c\n*-\n!!!ENC: me\n", "!!!OTL: Two\n**kern\n4d\n*-\n"


@pytest.mark.parametrize("segment", ["", "!!!!SEGMENT: x.krn\n"])
def test_comments_between_pieces_go_to_their_own(segment):
    chunks = cut((segment + ONE + segment + TWO).encode())
    assert [chunk.text for chunk in chunks] == [segment + ONE, segment + TWO]
    assert chunks[1].line == 6 + bool(segment)


def test_pieces_are_cut_alike_however_the_bytes_arrive():
    data = (ONE + TWO + ONE).encode()
    cutter = Cutter()
    assert [chunk for byte in data for chunk in cutter.feed(bytes([byte]))] + cutter.flush() == cut(data)


def test_an_oversize_piece_is_handed_on_whole(monkeypatch):
    monkeypatch.setattr(limits, "PIECE_BYTES", 100)
    data = ("**kern\n" + "4c\n" * 200 + "*-\n" + TWO).encode()
    cutter = Cutter()
    chunks = [chunk for at in range(0, len(data), 50) for chunk in cutter.feed(data[at : at + 50])]
    chunks += cutter.flush()
    assert chunks[0].oversize
    assert "".join(chunk.text for chunk in chunks).encode() == data


BARE = "**kern\n4e\n*-\n"
JOINED = [
    ("**kern\t**text\n4c\tla\n*-\t*-", TWO),
    ("**kern\n4c\n*-", "!! a song\n**kern\n4d\n*-\n"),
    ("**kern\n4c\n*-", "\ufeff" + TWO),
    ("**kern\n4c\n*-", "!!!!SEGMENT: b\n" + TWO),
    ("**kern\n4c\n*-", "**kern\t**text\n4d\tla\n*-\t*-\n"),
    ("**kern\r\n4c\r\n*-", "\ufeff**kern\r\n4d\r\n*-\r\n"),
    ("**kern\n4c\n==", "**text\t**kern\nla\t4d\n"),
    ("**kern\n4c", TWO),
    (ONE.rstrip(), TWO),
    (ONE.replace("\n", "\r"), TWO),
    (ONE.rstrip(), "**kern\n*M2/4\n4d\n*-\n"),
    ("!!!TXO: de\n" + ONE, "!!!TXO: fr\n" + TWO),
    (ONE, "Dear diary\n" * 30, TWO),
    (ONE, "<?xml version='1.0'?>\n<score/>\n", TWO),
    ("**kern\t**kern\n4c\t4e\n*-\t*\n4d\n*-\n", "Dear diary\n" * 30),
    ("Dear diary\n" * 30, TWO, "\0\0"),
    ("Sung at a wedding\n" + ONE + "seen twice\n!!!EEV: 2\n", "!!!OTL: Two\n1850, Ghent\n" + BARE),
    (BARE, "!!!TXO: de\n" + BARE),
    (ONE, "!!!TXO: de\n" + TWO, "!!!TXO: fr\n" + TWO),
    (ONE, "!!!ARE: Tyrol\n!!!LYR: Anon\n" + TWO),
    (BARE, TWO, TWO, TWO, BARE),
    (BARE + "!!!OTL: a\n", BARE + "!!!OTL: b\n"),
    (BARE + "!!!OTL: a\n!!!TXO: de\n",) * 4,
    (BARE + "!!!OTL: a\n", BARE + "!!!OTL: b\n", ONE, BARE, TWO),
    (TWO + "!!!TXO: de\n", TWO + "!!!TXO: fr\n", TWO + "!!!TXO: nl\n"),
    (ONE + "!!!AGN: hymn\n!!!EEV: 1\n!!!YEM: free\n", TWO),
    ("!!!ENC: me\n" + TWO, "!!!ENC: you\n" + TWO),
    (BARE + "!!!RDF**kern: @ = marked\n", "!!!COM: Anon\n!!!ENC: me\n" + BARE),
    (ONE, "!!!!SEGMENT: no names\n4c\n*-\n", "!!!!SEGMENT: b\n" + TWO),
    (ONE + "!! made of:**kern\n", TWO),
    ("**kern\t**text\n!! like:**kern\n4c\tha!!!\n4d\td**n\n*-\t*-\n!!!RDF**kern: @ = marked\n",),
    (ONE + "4d\n*-\n",),
]


@pytest.mark.parametrize("files", JOINED, ids=range(len(JOINED)))
def test_cat_is_undone(files):
    data = "".join(files).encode()
    cutter = Cutter()
    assert tuple(chunk.text for chunk in cut(data)) == files
    assert [chunk for byte in data for chunk in cutter.feed(bytes([byte]))] + cutter.flush() == cut(data)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("**kern\n" + "\n" * limits.LINES, "lines"),
        ("**kern\n" + "\t" * limits.TOKENS, "tokens"),
        ("**kern\n" + "*+\n*\t**text\n*\t*-\n" * limits.SPINES, "spines"),
    ],
    ids=range(3),
)
def test_a_piece_past_a_limit_is_refused(text, cause):
    with pytest.raises(InputError, match=f"more than .* {cause}"):
        Piece(text)


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("!!!OTL: Two\nby my aunt\nin 1850\n**kern\t**text\n4d\tla\n*-\t*-\n", [1]),
        ("!OTL: x\n!!!OTL: Two\n**kern\t**text\n4d\tla\n*-\t*-\n2nd copy\n", [0, 5]),
        ("!!!OTL: Two\n**kern\t**text\n! softly\n4d\tla\n*-\t*-\n", [2]),
        ("!!!OTL: Two\n**kern\t**text\n*M2/4\t.\n4d\tla\n*-\t*-\n", [2]),
    ],
)
def test_a_stray_line_costs_only_itself(text, lines):
    (chunk,) = cut(text.encode())
    piece = Piece(chunk.text)
    assert [(warning.line, warning.skipped) for warning in piece.warnings] == [(n, True) for n in lines]
    assert (piece.reference("OTL"), [token for _, token in piece.tokens(0)]) == ("Two", ["4d"])


def test_a_lone_sign_before_notes_leaves_the_record_its_notes():
    assert Piece("**kern\t**kern\n*M2/4\t4c\n*-\t*-\n").tokens(1) == [(1, "4c")]
