"""One reading of a piece: its notes, home key and sung parts."""

import pytest
from support import humdrum

from humcad.analysis.texture.traits import read_onsets
from humcad.query.search.sheet import Sheet
from humcad.score.melody import read_melody
from humcad.score.score import Score
from humcad.score.staves import read_staves


def score(*spines):
    return Score.from_text(humdrum(*(spine if spine[:2] == "**" else "**kern " + spine for spine in spines)))


@pytest.mark.parametrize(
    ("spine", "crotchets"),
    [
        ("4e [4c 4r 4c] 4d", [1, 1, 1, 1]),
        ("[4c =2 4c_ 4c] 4c", [3, 1]),
        ("4c 4c] 4d", [2, 1]),
        ("[4c 4c 4d", [1, 1, 1]),
        ("4c] 4d", [1, 1]),
        ("[4c 4d] 4c]", [1, 1, 1]),
        ("[8qc 4c] 4d", [1, 1]),
    ],
)
def test_every_reader_joins_the_same_ties(spine, crotchets):
    piece = score(spine)
    notes, melody, sheet = piece.note_table, read_melody(piece), Sheet(piece)
    assert [
        (end - onset) / piece.resolution for onset, end in zip(notes.onset, notes.end, strict=True)
    ] == crotchets
    assert (melody.onset, melody.end) == (notes.onset, notes.end)
    assert read_onsets(piece)[0] == notes.onset
    assert [sheet.tone(n).end for n in piece.noteheads if n not in sheet.heads] == notes.end


def test_a_tie_crosses_staves_but_stays_on_its_own_where_it_can():
    assert score("[4c 4r", "4r 4c]").note_table.midi == [60]
    unison = score("[4c 4c]", "[4c 2c]")
    assert [end // unison.resolution for end in unison.note_table.end] == [2, 3]


@pytest.mark.parametrize(
    ("spines", "key"),
    [
        (["*k[] *a: 4c 4e 4g 2c *G: 4g"], "a:"),
        (["*k[] 4c 4e 1g 1g 4d 1g 4d 4c"], "C:"),
        (["*k[b-] 4f 4a 4cc 4a 4f 4e 4d"], "d:"),
        (["*k[] 4d 2g 4b 2dd 4b 4a 4f# 1g"], "G:"),
        (["4e- 4g 4b- 4a- 4f 2e-"], "E-:"),
        (["* 4c 4e 4g", "**harm *F: V . ."], "F:"),
        (["4r"], "C:"),
    ],
)
def test_the_melody_and_the_search_have_the_home_key(spines, key):
    piece = score(*spines)
    assert piece.home_key.name == key
    assert Sheet(piece).written_keys[0][1] == piece.home_key
    assert set(read_melody(piece).key[:1]) <= {piece.home_key}


@pytest.mark.parametrize(
    ("names", "sung"),
    [
        ('*I"Bass *I"Tenor *I"Alto *I"Soprano', {0, 1, 2, 3}),
        ('*I"Bass *I"Viola *I"Violin', set()),
        ('*I"Piano *I"Piano *I"Soprano', {2}),
        ("*Ipiano *Ipiano *Ivox", {2}),
    ],
)
def test_parts_are_sung_by_name(names, sung):
    piece = score(*(name + " 4c" for name in names.split()))
    assert piece.sung_parts == sung == {n for n, staff in enumerate(read_staves(piece)) if staff.sung}


def test_a_part_with_lyrics_is_sung():
    assert score("4C", "4c", "**text la").sung_parts == {1}


def test_a_note_of_unknown_pitch_is_no_rest_in_a_melody():
    melody = read_melody(score("4c 4de 4f"))
    assert (melody.midi, melody.end[0]) == ([60, 65], melody.onset[1])
