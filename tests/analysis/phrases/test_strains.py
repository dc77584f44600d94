import numpy as np
import pytest

from humcad.analysis.phrases.cues import read_note_cues
from humcad.analysis.phrases.detect import find_phrases
from humcad.analysis.phrases.sequences import Songs
from humcad.analysis.phrases.strains import divided_alike, first_statements
from humcad.score.melody import read_melody
from humcad.score.score import Score

STRAIN = "4c 4e 4g | 2a 4g | 4f 4e 4d | 2e 4c | 4d 4e 4f | 2g 4e | 4f 4d 4B | 2.c |"
CLOSE = "4g 4g 4a | 2b 4g | 4a 4b 4dd | 2.cc |"
NOTES = 19


def melody(*strains):
    tokens = " ".join(strains).replace("|", "=").split()
    return read_melody(Score.from_text("\n".join(["**kern", "*M3/4", "*C:", *tokens, "*-\n"])))


def cues(*melodies):
    return read_note_cues(melodies), Songs(np.array([len(each.line) for each in melodies]))


def test_each_statement_points_to_the_first_within_its_own_song():
    first = first_statements(*cues(melody(STRAIN, CLOSE, STRAIN, STRAIN), melody(STRAIN))).tolist()
    assert first == [*range(NOTES + 9), *range(NOTES), *range(NOTES), *range(3 * NOTES + 9, 4 * NOTES + 9)]


def test_the_bars_of_an_ostinato_are_not_one_strain():
    first = first_statements(*cues(melody("4c 4e 4g | " * 12)))
    assert first.tolist() == list(range(36))


@pytest.mark.parametrize(
    ("odds", "breaks", "expected"),
    [((2, -1), 0, (0.5, 0.5)), ((2, -1), 1, (2, -1)), ((5, -4), 0, (5, -4))],
    ids=["alike", "the words differ", "both are sure"],
)
def test_statements_share_their_odds(odds, breaks, expected):
    notes, songs = cues(melody(STRAIN, STRAIN, CLOSE))
    values, signs = np.zeros(len(notes.onset)), np.zeros(len(notes.onset), np.int64)
    values[[4, NOTES + 4]], signs[4] = odds, breaks
    assert tuple(divided_alike(values, notes, songs, signs)[[4, NOTES + 4]]) == expected


@pytest.mark.parametrize("threshold", [0.05, 0.2, None, 0.8])
def test_a_strain_is_divided_alike_twice(threshold):
    ends = find_phrases([melody(STRAIN, STRAIN, CLOSE)], threshold=threshold)[0].ends
    assert [end for end in ends if end < NOTES] == [end - NOTES for end in ends if NOTES <= end < 2 * NOTES]
