import numpy as np
import pytest
from support import humdrum

from humcad.analysis.phrases.cues import read_note_cues
from humcad.analysis.phrases.evidence import SIFTED, gather_evidence
from humcad.analysis.phrases.readings import read
from humcad.analysis.phrases.sequences import Songs
from humcad.score.melody import read_melody
from humcad.score.score import Score


def melody(*spines):
    return read_melody(Score.from_text(humdrum(*spines)))


def test_ornaments_and_grace_notes():
    cues = read_note_cues([melody("**kern 4c 4dT 8qf 4e 8qg 4fM 4g"), melody("**kern 4c 4d")])
    assert cues.ornament.tolist() == [0, 1, 2, 3, 0, 0, 0]


def test_a_grace_note_belongs_to_its_own_part():
    score = Score.from_text(humdrum("**kern 4C 8qD 4E . 4F", "**kern 4c . 4e 8qf 4g"))
    cues = read_note_cues([read_melody(score, part) for part in (0, 1)])
    assert cues.ornament.tolist() == [0, 2, 0, 0, 0, 2]


@pytest.mark.parametrize(("record", "is_voice"), [("*ICvox", True), ("*Ivox", True), ("*Ivioln", False)])
def test_a_part_named_as_a_voice(record, is_voice):
    assert read_note_cues([melody(f"**kern {record} 4c 4d")]).voice.tolist() == [is_voice] * 2


def test_lyrics_alone_name_no_voice_so_that_a_song_can_be_measured_without_them():
    assert not read_note_cues([melody("**kern 4c 4d", "**text la la")]).voice.any()


def test_each_strain_has_its_own_length_whatever_the_upbeat():
    strains = f"4G = {'2c = ' * 5} 4c =:|! 4G = {'2c = ' * 7} 4c =="
    notes, lyrics, _, _, lengths = read([melody(f"**kern *M2/4 {strains}")], [[]])
    categories = gather_evidence(notes, lyrics, Songs(lengths), SIFTED).categories
    assert (categories["section_bars"][0] + 3).tolist() == [6] * 7 + [8] * 9
    assert np.array_equal(categories["bars_to_section_end"][0][1:7], [4, 3, 2, 1, 0, 0])
