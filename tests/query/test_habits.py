"""The task's habits, each beside the answer that is given without it."""

import pytest
from support import humdrum

from humcad.query import habits
from humcad.query.notation import written
from humcad.query.parsing.parser import parse
from humcad.query.search.evaluate import Search
from humcad.query.search.sheet import Sheet
from humcad.score.score import Score

SONG = humdrum(
    '**kern *part2 *I"Piano *M2/4 =1 4C 4C',
    '**kern *part2 *I"Piano *M2/4 =1 4E 4c',
    '**kern *part1 *I"Voice *M2/4 =1 4g 4e',
)
DUET = humdrum('**kern *I"Viola *M2/4 =1 2c . =2 2c', '**kern *I"Flute *M2/4 =1 4g 4e =2 2e')
CHORDS = humdrum(
    "**kern *M4/4 * =1 4C 4E 4G 4C =2 2G 2C",
    "**kern *M4/4 * =1 4c+4e+4g 4e+4g+4cc 4d+4b 4g+4ee =2 2d+2b 2e+2cc",
    "**harm * *C: =1 I Ib V I =2 V I",
    "**cadence * * =1 . . . IAC =2 . PAC",
)


def melody(notes):
    return humdrum("**kern *k[f#] *G: *M4/4 =1 " + notes)


@pytest.mark.parametrize(
    ("text", "query", "with_habits", "without"),
    [
        (melody("4g 8a 8g"), "G", "1:1-1:1", "1:1-1:1 1:2-1:2"),
        (melody("4g 4gg 4g"), "octave leap", "1:1-1:2", "1:1-1:2 1:2-1:3"),
        (melody("4g 4g 4gg"), "G followed by G", "1:1-1:2", "1:1-1:2 1:2-1:3"),
        (melody("[4g 4g] 4a"), "G followed by A", "1:2-1:3", "1:1-1:3"),
        (melody("4g 4f#"), "F", "1:2-1:2", ""),
        (melody("4g 4a 4b 4cc"), "three note melody", "", ""),
        (melody("*ITrd1c2 4g 4a"), "A", "1:1-1:1", "1:2-1:2"),
        (SONG, "major third", "1:1-1:1", "1:1-1:1 1:2-1:2"),
        (DUET, "major third", "2:1-2:2", "1:2-1:2 2:1-2:2"),
        (CHORDS, "tonic triad", "1:1-1:1", "1:1-1:1 1:2-1:2 1:4-1:4 2:3-2:4"),
        (CHORDS, "perfect cadence", "2:1-2:4", "1:3-1:4 2:1-2:4"),
        (melody("2g 2a =2 2b 2g+2b"), "monophony", "1:1-1:4", None),
    ],
)
def test_a_habit(text, query, with_habits, without):
    def places(passages):
        return " ".join(str(passage).rpartition(",")[2][:-1] for passage in passages)

    pattern = parse(query).pattern
    assert places(habits.answer(Sheet(Score.from_text(text)), pattern, 1)) == with_habits
    sheet = Sheet(Score.from_text(text))
    plain = places(written(sheet, each.start, each.end, 1) for each in Search(sheet).answer(pattern))
    assert without in (None, plain)
