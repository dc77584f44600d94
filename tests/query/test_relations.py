"""Ranks, scopes, passages and relations between voices, each with what the `answer` column calls it."""

import pytest
from querying import answers, found, line
from support import EXAMPLES, humdrum

SONG = humdrum(
    "**kern *M2/4 *C: =1 {4c 4e =2 2g} =3 {4f 4a =4 4g 4d} =5 {4e 4d =6 2c}",
    "**text * * =1 Mor- -ning =2 light =3 in the =4 val- -ley =5 a- -way =6 night",
)
LULLABY = (EXAMPLES / "lullaby.krn").read_text(encoding="utf-8")


def duet(lower, upper, names=("Cello", "Violin")):
    return humdrum(
        *(f'**kern *I"{name} *M4/4 {notes}' for name, notes in zip(names, (lower, upper), strict=True))
    )


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("phrase", [(0, "phrase 1"), (4, "phrase 2"), (8, "phrase 3")]),
        ("second phrase", [(4, "phrase 2")]),
        ("line 3", [(8, "phrase 3")]),
        ("the penultimate line", [(4, "phrase 2")]),
        ("last note of each phrase", [(2, "G4"), (7, "D4"), (10, "C4")]),
        ("highest note in every line", [(2, "G4"), (5, "A4"), (8, "E4")]),
        ("first two notes of the last phrase", [(8, "E4 D4")]),
        ("second highest note", [(2, "G4"), (6, "G4")]),
        ("last bar of each phrase", [(2, "bar 2"), (6, "bar 4"), (10, "bar 6")]),
        ("widest leap", [(6, "falling perfect fourth")]),
        ("phrases that end on the tonic", [(8, "phrase 3")]),
        ("does the first phrase end on the tonic", []),
        ("the first phrase that ends on the tonic", [(8, "phrase 3")]),
        ("lines that move only by step", [(8, "phrase 3")]),
        ("the phrase with the most notes", [(4, "phrase 2")]),
        ("how many notes in each phrase", [(0, "3"), (4, "4"), (8, "3")]),
        ("what is the range of the second phrase", [(4, "D4 to A4, perfect fifth")]),
        ("what scale degree does the first line end on", [(2, "5 (dominant)")]),
        ("how long is the last note", [(10, "minim")]),
        ("what key is it in", [(0, "C major")]),
        ("is the highest note in the first phrase", []),
        ("is the first note of the second phrase an F", [(4, "F4")]),
        ("what is the rhyme scheme", [(0, "a b a")]),
        ("words of two syllables", [(0, "morning"), (6, "valley"), (8, "away")]),
        ("how many different pitches are there", [(0, "6: C4 D4 E4 F4 G4 A4")]),
        ("where does the melody rise through the tonic triad", [(0, "C4 E4 G4")]),
        ("the voice's highest note", [(5, "A4")]),
        ("what is the final", [(10, "C4")]),
        ("the last word of each line", [(2, "light"), (6, "valley"), (10, "night")]),
        ("what word is sung on the highest note", [(5, "the")]),
        ('words that rhyme with "light"', [(10, "night (a)")]),
        ("stressed syllable on a weak beat", [(9, "way on D4")]),
        (
            "a leap followed by a step in the opposite direction",
            [
                (1, "rising minor third, falling major second"),
                (4, "rising major third, falling major second"),
                (6, "falling perfect fourth, rising major second"),
            ],
        ),
    ],
)
def test_a_song(query, expected):
    assert answers(SONG, query) == expected


def test_a_corrected_cadence_spine_gives_the_phrases():
    text = humdrum("**kern *M2/4 =1 {4c 4e =2 2g} =3 {4f 4a =4 2d}", "**cadence * =1 . . =2 . =3 4 . =4 2")
    assert found(text, "phrase") == [(0, 5), (5, 8)]


IMITATION = duet(
    "=1 2c 4d 4e =2 4f 4d 4g 4e =3 2c . 2r . =4 1r", "=1 1r . . =2 2g . 4a 4b =3 4cc 4a 4dd 4b =4 1g"
)


def test_imitation_has_an_interval_a_lag_and_two_voices():
    for query in (
        "imitation at the fifth",
        "the violin imitates the cello",
        "canon after one bar",
        "imitation a fifth higher",
    ):
        assert answers(IMITATION, query) == [(0, "at the fifth above, after 4 crotchets")]
    for query in (
        "imitation at the octave",
        "imitation at the fifth below",
        "imitation of the violin",
        "canon after two bars",
    ):
        assert found(IMITATION, query) == []


def test_voices_in_thirds_make_one_passage():
    text = duet("=1 4c 4e 4c 4d =2 4e 4f 4g 4a", "=1 4g 4g 4cc 4b =2 4g 4a 4b 4cc")
    assert answers(text, "cello and violin in thirds") == [(4, "in thirds")]
    assert found(text, "in parallel thirds for at least four notes") == [(4, 8)]
    assert (
        found(text, "in thirds for at least five notes") == found(text, "violin doubled by the cello") == []
    )


def test_unison_is_of_single_notes():
    assert found(duet("=1 4C 4D 4E 4F", "=1 4c 4d 4e 4a"), "violin doubled by the cello") == [(0, 3)]
    assert found(duet("=1 4C 4D 4E 4F", "=1 4c 4d 4e 4a"), "violin and cello in unison") == []
    assert found(humdrum(*["**kern 1c+1e+1g"] * 4), "all four instruments in unison") == []


def test_a_fifth_that_changes_its_octave_is_no_parallel():
    assert found(duet("2AA 2A", "2e 2ee"), "parallel fifths") == []


def test_parts_alone_and_a_melody_handed_over():
    text = duet("=1 1r . . . =2 4C 4E 4G 4E =3 1C", "=1 4c 4e 4g 4e =2 1r . . . =3 1e")
    assert found(text, "the cello plays alone") == [(4, 8)]
    assert found(text, "two voices only") == found(text, "all parts together") == [(8, 12)]
    assert answers(text, "the melody passes from the violin to the cello") == [(0, "from Violin to Cello")]
    assert found(text, "the melody passes from the cello to the violin") == []


def test_repeated_notes_against_a_longer_one():
    text = duet("=1 8C 8C 8C 8C 8C 8C 8C 8C", "=1 2e . . . 2g . . .")
    assert found(text, "repeated quavers in the cello against a minim in the violin") == [(0, 4)]


def test_a_chain_of_suspensions_is_one_passage():
    text = duet("=1 1A . =2 1G . =3 1F . =4 1E .", "=1 2r [2f =2 2f] [2e =3 2e] [2d =4 2d] 2c")
    assert found(text, "chain of suspensions") == [(4, 16)]
    assert len(found(text, "7-6 suspension")) == 3


def test_a_motif_and_its_forms():
    text = line("=1 4c 4d 4f 4e =2 4g 4f 4d 4e =3 4d 4e 4g 4f =4 2c 2d =5 2f 2e")
    assert found(text, "an inversion of the opening motif") == [(4, 8)]
    assert found(text, "the opening motif transposed") == [(8, 12)]
    assert found(text, "the opening motif in augmentation") == [(12, 20)]


CHORDS = humdrum(
    "**kern *M4/4 * =1 4C 4AA 4D 4G =2 4C 4G 4C * 4C",
    "**kern *M4/4 * =1 4e 4e 4f 4f =2 4e 4f 4g * 4e-",
    "**kern *M4/4 * =1 4g 4cc 4a 4b =2 4cc 4b 4g * 4g",
    "**harm * *C: =1 I vi ii V7 =2 I V7 I *c: i",
)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("what is the chord on beat 2 of bar 1", [(1, "C: vi")]),
        ("chord without a third", [(6, "C: I")]),
        ("unresolved seventh", [(5, "F4")]),
        ("a seventh that resolves", [(3, "F4 E4")]),
        ("leading note that does not resolve", [(5, "B4")]),
        ("root movement by a falling third", [(0, "C: I, C: vi")]),
        ("circle of fifths progression", [(1, "C: vi, C: ii, C: V7, C: I")]),
        ("change from C major to C minor", [(7, "from C major to C minor")]),
        ("change from C minor to C major", []),
        ("is the last chord in first inversion", []),
        ("is the first chord major", [(0, "C: I")]),
        ("is the last chord a major chord", []),
        ("how many notes are in the last chord", [(7, "3")]),
        ("name the key in bar 1", [(0, "C major")]),
    ],
)
def test_harmony(query, expected):
    assert answers(CHORDS, query) == expected


def test_a_renaissance_cadence_has_a_tone_and_roles():
    text = humdrum(
        '**kern *I"Bassus *M2/1 =1 1A . 1F . =2 0E',
        '**kern *I"Tenor *M2/1 =1 2r 1e . 2d =2 0e',
        "**cadence * * =1 . . . . =2 PHR",
    )
    assert [name for _, name in answers(text, "Phrygian cadence on E")] == ["PHR on E"]
    assert [name for _, name in answers(text, "cantizans in the tenor")] == ["cantizans of PHR on E"]
    assert (
        found(text, "Phrygian cadence on A")
        == found(text, "cantizans in the bass")
        == found(text, "Landini cadence")
        == []
    )


def test_a_cambiata_leaves_its_dissonance_by_a_third():
    assert answers(duet("=1 1D . . . =2 1G", "=1 4d 4c 4A 4B =2 1B"), "nota cambiata") == [(1, "C4")]


def test_the_notes_of_a_line_are_the_voice_s():
    assert [name for _, name in answers(LULLABY, "first note of the third line")] == ["E4"]


def test_a_very_long_note_is_no_syncopation():
    assert found(humdrum("**kern *M4/4 1%240000C 4G"), "syncopation") == []
