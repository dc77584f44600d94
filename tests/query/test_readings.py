"""Wordings that invite a wrong reading: each gets the one that a musician means, or is refused."""

import pytest
from querying import aligned, answers, found, line
from support import run

from humcad.query.near_misses import second_readings
from humcad.query.parsing.errors import QueryError
from humcad.query.parsing.parser import parse

SONG = aligned(
    ("**kern *M2/4 *C:", "{4c 4e | 8g 8a 4g | 8a 8g 8f 8e | 4d} 4r | {4c 4b | [2cc | 4cc] 4B | 2c}"),
    (
        "**text * *",
        "4:Sing 4:the | 4:morn- 4:-ing | 2:song | 2:now | 4:sing 4:it | 2:high | 4:. 4:and | 2:low",
    ),
)
TRIO = aligned(
    ('**kern *I"Cello *M2/4 *C:', "2r | 2r | 2r | 2r | 4C 4E | 4D 4G | 2r | 2C"),
    ('**kern *I"Viola *M2/4 *C:', "2r | 2r | 4G 4B | 4A 4d | 4e 4r | 4f 4r | 4r 4d | 2e"),
    ('**kern *I"Violin *M2/4 *C:', "4c 4e | 4d 4g | 2dd | 2r | 4gg 4gg | 4ff 4r | 4r 4bT | 2cc;"),
)
HYMN = aligned(
    ('**kern *I"Bass *M4/4 *C:', "4C 8D 8E 4F 4D | 4G 4G 2G | 1C; | 2AA 2EE;"),
    ('**kern *I"Tenor *M4/4 *C:', "4G 4G 4A 4A | 4G 4G 2G | 1G; | 2A 2G#;"),
    ('**kern *I"Alto *M4/4 *C:', "2e 2f | 4f 4e 4d 4f | 1e; | 2c 2B;"),
    ('**kern *I"Soprano *M4/4 *C:', "4cc 4cc 4cc 4dd | 4cc 4cc 4cc 4b | 1cc; | 2e 2e;"),
    ("**harm * *M4/4 *C:", "4:I 4:I 4:IV 4:ii | 4:ii 4:Ic 4:V 4:V7 | 1:I | *a: 2:i 2:V"),
)
LIED = aligned(
    ('**kern *I"Piano *M2/4 *C:', "4C 4G | 4F 4G | 2C | 2C;"),
    ("**dynam * * *", "2:p | 2:f | 2:p | 2:."),
    ('**kern *I"Voice *M2/4 *C:', "4e 4d | 2a | 2g | 2r"),
    ("**text * * *", "4:Far 4:a | 2:star | 2:shone | 2:."),
)


@pytest.mark.parametrize(
    ("music", "query", "expected"),
    [
        # A rank stays with its subject, and a superlative with its noun.
        (HYMN, "the last chord is minor", []),
        (HYMN, "the last chord is major", [(14, "a: V")]),
        (SONG, "the first leap is a seventh", []),
        (HYMN, "Is the highest note in the tenor?", []),
        (HYMN, "Does the highest note come in the soprano?", [(3, "D5")]),
        (SONG, "Does the lowest note occur in bar 2?", []),
        (SONG, "Is the highest note in bar 1 an E?", [(1, "E4")]),
        (SONG, "Is the last note a minim?", [(14, "C4")]),
        (HYMN, "Does the alto have the highest note?", []),
        (SONG, "Does bar 1 have the lowest note?", []),
        (TRIO, "Is the first entry in the cello?", []),
        (SONG, "Is the first quaver an A?", []),
        (SONG, "Is the first quaver a G?", [(2, "G4")]),
        (HYMN, "Are the first two notes of the tenor the same?", [(0, "G3 G3")]),
        (SONG, "the first phrase ends with the tonic", []),
        (SONG, "What word is the lowest note set to?", [(13, "and")]),
        (LIED, "What is the dynamic at the climax?", [(2, "f")]),
        (TRIO, "the viola is the third to enter", []),
        (TRIO, "the cello enters last", [(8, "entry on C3")]),
        (HYMN, "the first of the two pauses", [(8, "C3; G3; E4; C5")]),
        (SONG, 'the second occurrence of the word "sing"', [(8, "sing")]),
        # A count of examples is no run.
        (SONG, 'the word "sing" is sung twice', [(0, "sing"), (8, "sing")]),
        (HYMN, "Find two major chords in bars 3-4", [(8, "C: I"), (14, "a: V")]),
        (TRIO, "the first bar in which all three play", [(8, "bar 5")]),
        # Only what is asked for is in the answer.
        (SONG, "Which notes are followed by a rest?", [(6, "D4")]),
        (SONG, "Which lines are followed by a rest?", [(0, "phrase 1")]),
        (HYMN, "chords other than I and V in bar 1", [(2, "C: IV"), (3, "C: ii")]),
        (HYMN, "Spell the last chord", [(14, "E2 G#3 B3 E4")]),
        (HYMN, "What is the key at each pause?", [(8, "C major"), (14, "A minor")]),
        (SONG, "How many beats are in bar 2?", [(2, "2 beats")]),
        # Things are whole, and measured as a musician measures them.
        (SONG, "How long is the tied note?", [(10, "3 crotchets")]),
        (SONG, "the longest melisma", [(4, "melisma on song, 4 notes")]),
        (SONG, "the singer holds C", [(10, "C5"), (14, "C4")]),
        (SONG, "the note at the end of bar 3", [(5.5, "E4")]),
        (SONG, "the leading note at the end", [(13, "B3")]),
        (SONG, 'the note on "morn"', [(2, "G4"), (2.5, "A4")]),
        (SONG, "Is the seventh ever sung?", [(9, "B4"), (13, "B3")]),
        (TRIO, "Where are all the instruments silent?", [(12, "silent")]),
        (TRIO, "the cello has the theme in bar 5", [(8, "C3 E3 D3 G3")]),
        (TRIO, "Where does the violin drop out?", [(6, "silent for 1 bar"), (11, "silent for 1 bar")]),
        (TRIO, "the cello does not play until bar 5", [(8, "entry on C3")]),
        (HYMN, "the chord on beat 2 of bar 1", [(0, "C: I")]),
        (HYMN, "the last two chords", [(12, "a: i, a: V")]),
        (HYMN, "a ii-V-I progression", [(3, "C: ii, C: Ic, C: V, C: V7, C: I")]),
        (HYMN, "a 4-3 suspension", [(6, "4-3 suspension")]),
        (HYMN, "octaves between the outer voices in bar 3", [(8, "perfect fifteenth")]),
        (HYMN, "the first chord after the modulation", [(12, "a: i")]),
        (LIED, 'the piano\'s note on the word "shone"', [(4, "C3")]),
        (LIED, "the piece ends with a pause", [(6, "C3")]),
        (LIED, "Where does it get louder?", [(2, "f")]),
        # The answer says what was asked.
        (LIED, "Is it in duple or triple time?", [(0, "2/4, simple duple")]),
        (LIED, "Is bar 2 loud or soft?", [(2, "f")]),
        (LIED, "What does the piano play in the forte passage?", [(2, "F3 G3")]),
        (TRIO, "Which note has an ornament?", [(13, "trill on B4")]),
        (SONG, "the melisma in bar 2", [(2, "melisma on morn (morning)")]),
        (SONG, "stressed syllables in bar 2", [(2, "morn on G4")]),
        (HYMN, "How does the piece end?", [(12, "HC in A minor")]),
        # A qualifier holds for the word that it stands by.
        (SONG, "note 2 of bar 3", [(4.5, "G4")]),
        (SONG, "Is the G accented?", []),
        (SONG, "A passing note in bar 3", [(4.5, "G4"), (5.5, "E4")]),
        (SONG, "the last note before the rest", [(6, "D4")]),
        (SONG, "What notes make up the scale?", [(4, "A4"), (4.5, "G4"), (5, "F4"), (5.5, "E4"), (6, "D4")]),
        (SONG, "Are all the notes in bar 1 crotchets?", [(0, "C4"), (1, "E4")]),
        (SONG, "Does the highest note come after the rest?", [(10, "C5")]),
        (SONG, "the first beat of the piece", [(0, "C4")]),
        (HYMN, "Which voices start on G?", [(0, "G3")]),
        (HYMN, "Is the fifth doubled in bar 2?", [(5, "G3")]),
        (HYMN, "the harmony moves to the subdominant in bar 1", [(2, "C: IV")]),
        (HYMN, "the seventh of the dominant seventh falls by step", [(7, "falling minor second")]),
        (HYMN, "the bass rises by step", [(0, "C3 D3 E3 F3")]),
        (HYMN, "bars where the alto has only one note", [(8, "bar 3")]),
        (HYMN, "a soprano fermata over the dominant", [(14, "E4")]),
        (TRIO, "a fourth in the viola's melody", [(6, "rising perfect fourth")]),
        (TRIO, "Which instrument rests in bar 3?", [(4, "Cello")]),
        (TRIO, "Which instrument rests in bar 5?", [(8, "Viola")]),
        (TRIO, "bars with only two voices", [(4, "bar 3"), (12, "bar 7")]),
        (SONG, "the last phrase is the shortest", []),
        (SONG, "lines without a ninth", [(0, "phrase 1")]),
        (SONG, "the word at the cadence of line 1", [(6, "now")]),
        (SONG, "the number of bars in each line", [(0, "4 bars (7 beats)"), (8, "4 bars")]),
        (SONG, "C on a strong beat", [(0, "C4"), (8, "C4"), (10, "C5"), (14, "C4")]),
        (HYMN, "bars where all the parts have the same rhythm", [(8, "bar 3"), (12, "bar 4")]),
        (TRIO, "Does the cello play in every bar?", []),
        (TRIO, "bars where the violin has no rest in bars 3-5", [(4, "bar 3"), (8, "bar 5")]),
        (SONG, "How many semitones are there between the first two notes?", [(0, "4 semitones")]),
        (LIED, "the bar before the forte", [(0, "bar 1")]),
        (TRIO, "the viola enters with a rising third", [(4, "rising major third")]),
        (TRIO, "a trill ushers in the pause", [(13, "B4")]),
        (HYMN, "the music moves to the submediant", [(12, "from C major to A minor")]),
        (HYMN, "the music moves to the subdominant", [(2, "C: IV")]),
        (LIED, "Where does it start getting louder?", [(2, "f")]),
        (TRIO, "Where is the trill, and which note is it on?", [(13, "B4")]),
        (SONG, "the lowest note and the word sung to it", [(13, "B3 on and")]),
        (HYMN, "Identify the last cadence and name its key", [(12, "HC in A minor")]),
        (TRIO, "What does the piece start with in the viola?", [(4, "G3")]),
        (TRIO, "Which voice imitates the viola?", [(4, "at the fifth below, after 4 crotchets")]),
        (TRIO, "the cello repeats the violin's motif an octave lower", [(8, "C3 E3 D3 G3")]),
        (SONG, "the interval formed by the first two notes", [(0, "rising major third")]),
        (SONG, "the leading note at a cadence", [(13, "B3")]),
        (SONG, "the upper tonic", [(10, "C5"), (12, "C5")]),
        (SONG, "doubled root", []),
        (SONG, "phrases ending above the tonic", [(0, "phrase 1")]),
        (SONG, "Does it go above the octave?", []),
        (TRIO, "What note do I start on in the viola?", [(4, "G3")]),
        ("!!!OMD: Alla marcia\n" + SONG, "What is the tempo marking?", [(0, "Alla marcia")]),
        (TRIO, "Where does the viola first play a D?", [(7, "D4")]),
        (HYMN, "the end of the first rising stepwise line in the bass", [(2, "F3")]),
        (SONG, "the next B after the rest", [(9, "B4")]),
        (SONG, "Where is one syllable sung to two notes?", [(2, "morn")]),
        (SONG, "notes outside F major", [(9, "B4"), (13, "B3")]),
        (HYMN, "cadences that are not in the home key", [(12, "HC in A minor")]),
        (HYMN, "a progression from the subdominant to the supertonic", [(2, "C: IV, C: ii")]),
        (HYMN, "the note of resolution of the 4-3 suspension", [(7, "B4")]),
        (SONG, "the tune falls through a fifth", [(4, "A4 G4 F4 E4 D4")]),
        (SONG, "What is the range of bar 1, from lowest to highest note?", [(0, "C4 to E4, major third")]),
        (LIED, "Which word is sung loudest?", [(2, "star")]),
        (SONG, "bars that have quavers throughout", [(4, "bar 3")]),
        (SONG, "What is the lowest note and in which bar does it fall?", [(13, "B3")]),
        (SONG, "C E at the start of a phrase", [(0, "C4 E4")]),
        (SONG, "two crotchets, two quavers at the start of a phrase", [(0, "C4 E4 G4 A4")]),
        (SONG, "the first half ends on D", [(0, "bars 1-4")]),
        (SONG, "a cadence approached from the leading note", [(13, "rising minor second")]),
        (SONG, "the interval between the first and last notes", [(0, "perfect unison")]),
        (TRIO, "What is the sign on the violin's last note?", [(14, "fermata on C5")]),
        (LIED, "the forte into bar 3", [(2, "bar 2")]),
        (SONG, "Which notes last longer than two beats?", [(10, "C5")]),
        (SONG, "Which word is sung twice?", [(0, "sing"), (8, "sing")]),
        (SONG, "Which lines do not end on the same note as line 1?", [(8, "phrase 2")]),
        (SONG, "Give the first three notes in sol-fa", [(0, "do mi sol")]),
        (SONG, "How long is each phrase?", [(0, "4 bars (7 beats)"), (8, "4 bars")]),
        (SONG, "Does the melody exceed an octave?", [(0, "B3 to C5, minor ninth")]),
        (SONG, "Does the first line end higher than the second?", [(0, "phrase 1")]),
        (SONG, 'Is "sing" always sung on the same pitch?', [(0, "sing"), (8, "sing")]),
        (LIED, "Is bar 2 louder than bar 1?", [(2, "f")]),
        (LIED, "Is bar 3 louder than bar 1?", []),
        (HYMN, "Does it begin and end in the same key?", []),
        (HYMN, "Which keys does the piece pass through?", [(0, "C major"), (12, "A minor")]),
        (
            TRIO,
            "Does the cello enter on the same note as the violin?",
            [(8, "entry on C3, like entry on C4")],
        ),
        (HYMN, "What key does it end in?", [(12, "A minor")]),
        (HYMN, "Which phrases end in A minor?", [(12, "phrase 2")]),
        (TRIO, "What is the sign in bar 7?", [(13, "trill on B4")]),
        (TRIO, "the viola's last note before its rest", [(8, "E4"), (10, "F4")]),
        (TRIO, "Where is the theme in the dominant?", [(4, "G3 B3 A3 D4")]),
        (TRIO, "Where is the texture fullest?", [(8, "3"), (10, "3"), (14, "3")]),
        (TRIO, "the whole trio's last chord", [(14, "C: I")]),
        (TRIO, "What does the cello do in bar 6?", [(10, "D3 G3")]),
        (TRIO, "Is the tune decorated with trills?", [(13, "B4")]),
        (TRIO, "a melody with a trill", [(13, "B4")]),
        (HYMN, "At which points does the soprano have a fermata?", [(8, "C5"), (14, "E4")]),
        (SONG, "Is the climax in line 1?", []),
        (HYMN, "Which voices stay within a third?", [(0, "G3 to A3, major second")]),
        (HYMN, "Does the bass only move by step?", []),
        (HYMN, "Does the tenor only move by step?", [(0, "Tenor")]),
        (HYMN, "Is the alto always above the tenor?", [(0, "piece")]),
        (HYMN, "Is the tenor always above the alto?", []),
        (LIED, "Which dynamic follows the forte?", [(4, "p")]),
        (
            SONG,
            "Which word is sung only once in line 2?",
            [(8, "sing"), (9, "it"), (10, "high"), (13, "and"), (14, "low")],
        ),
        # "The" takes for granted that there is one.
        (SONG, "the leap in bar 6", [(10, "falling minor ninth")]),
        (SONG, "leaps in bar 6", []),
        (TRIO, "the viola comes in on beat 2", [(13, "entry on D4")]),
        (SONG, "the two notes before the rest", [(5.5, "E4 D4")]),
        (SONG, "How long is the rest after the D?", [(7, "crotchet")]),
        (SONG, "On which note does the scale end?", [(6, "D4")]),
        (SONG, "the tonic triad", [(0, "C4 E4 G4")]),
        (SONG, "two notes a ninth apart", [(10, "falling minor ninth")]),
        (SONG, "How many pitches does the first line use?", [(0, "6: C4 D4 E4 F4 G4 A4")]),
        (SONG, 'Does "now" rhyme with "high"?', []),
        (HYMN, "the alto is a fourth below the soprano in bar 4", [(14, "perfect fourth")]),
        (HYMN, "the tenor forms a tenth with the bass in bar 4", [(14, "major tenth")]),
        (HYMN, "Does the last chord have a third?", [(14, "G#3")]),
        (HYMN, "the interval between the last two bass notes", [(12, "falling perfect fourth")]),
        (TRIO, "How long does the cello rest?", [(0, "4 bars"), (12, "1 bar")]),
        (TRIO, "only the upper two voices", [(4, "alone"), (13, "alone")]),
    ],
)
def test_the_question_that_was_asked_is_answered(music, query, expected):
    assert answers(music, query) == expected


@pytest.mark.parametrize(
    ("notes", "query", "expected"),
    [
        ("=1 4c 4e 4d 4r =2 4d 4f 2e", "sequence", [(0, 8)]),
        ("=1 4cc 4a 4b 4g =2 4a 4f 2c", "sequence", [(0, 6)]),
        ("=1 4dd 4cc 4a 4f", "arpeggio", [(1, 4)]),
        ("=1 2c 2r =2 1r =3 2d 2r", "the longest rest", [(2, 8)]),
        ("=1 4c 4d 4e 4f =2 4g 4e 2c", "the last note of the scale", [(4, 5)]),
        ("=1 4cT 4d 4e 4r", "the trill before the rest", [(0, 1)]),
        ("=1 4c 4B 4c 4c# =2 1d", "Where does the melody move chromatically?", [(1, 8)]),
        ("=1 *k[b-] 4bn 4an 2c", "Is there a natural sign?", [(0, 1), (1, 2)]),
        ("=1 4c 4cc 4b 4B", "Find two octave leaps", [(0, 2), (2, 4)]),
        ("=1 4c 4ccc 4b 4B", "two-octave leaps", [(0, 2)]),
        ("=1 4c 4a 4g 4f =2 4e 4d 2c", "a leap followed by a falling scale", [(0, 8)]),
        ("=1 4g 4f 4e 4d =2 2c 2g", "it falls a fifth by step", [(0, 6)]),
        ("=1 {4c 4c 4d 4d} =2 {4d 4e 2e}", "repeated notes within a phrase", [(0, 2), (2, 4), (5, 8)]),
        ("=1 4d 4dd 4d 4dd", "the second high D", [(3, 4)]),
        ("=1 4c 4c# 4d 4g =2 2f 2e", "the melody creeps up by semitones", [(0, 3)]),
        ("*C: =1 2c 2b *G: =2 1cc", "a leading note not followed by the tonic", []),
        ("=1 {2c 4d} {4e =2 1c}", "the upbeat to the second line", [(3, 4)]),
        ("=1 {2c 2d} =2 {2a 2g}", "lines that contain a leap", []),
        ("=1 {2c 4d} {4e =2 1a}", "phrases with an anacrusis", [(3, 8)]),
        ("=1 {4c 4f 4d} {4e =2 1a}", "rising fourths on an upbeat", [(3, 8)]),
        ("=1 4c+4e 4d+4f 4e+4g 4d+4f", "rising in thirds", [(0, 3)]),
        ("=1 " + "16c 16d " * 16 + "=3 4c+4a 4d+4b 2e+2cc", "in sixths", [(8, 12)]),
        ("=1 4e 4g 2d =2 4d 4f 2c", "the first bar is repeated a step lower", [(4, 8)]),
        ("4c =1 2d 2e =2 1f", "the first full bar", [(1, 5)]),
        ("=1 4c 4d 4e 4f =2 4g 4a 2g =3 4c 4d 4e 4f", "the opening motif returns", [(8, 12)]),
        ("=1 1c =2:|! 1d =3 1e", "the second section", [(4, 12)]),
        ("=1 2c 2d =2:|! 1e", "the last note before the repeat sign", [(2, 4)]),
        ("=1 2c 2d =2:|! 1e", "notes before the repeat sign", [(0, 2), (2, 4)]),
        ("=1 2c 2d =2 1e =3 2f 2g", "Which rhythm is most common?", [(0, 4), (8, 12)]),
        ("=1 4c+4e 4d 2c+2e", "single notes", [(1, 2)]),
        ("=1 4c 4c# 4d 4d# =2 1e", "it climbs chromatically from C to D", [(0, 3)]),
        ("=1 4c+4e 4c+4e 2c", "bars with two crotchets", [(0, 4)]),
    ],
)
def test_figures_in_a_line(notes, query, expected):
    assert found(line(notes), query) == expected


def test_a_leap_to_a_note_is_in_that_notes_voice():
    music = aligned(("**kern *M2/4", "4C 4G"), ("**kern *M2/4", "4e 4cc"))
    assert answers(music, "the leap to the highest note") == [(0, "rising minor sixth")]


@pytest.mark.parametrize(
    ("query", "plain"),
    [
        ("the bass moves from F to G to C", "F G C in the bass"),
        ("the music passes through F major", "music in F major"),
        ("Where are the alto and tenor closest?", "narrowest interval between the alto and tenor"),
        ("the third right hand note", "the third note in the right hand"),
        ("the bar before the last", "penultimate bar"),
        ("the sequence of cadence tones", "cadences"),
        ("With which chord does the piece begin?", "what is the chord at the beginning"),
        ("Name the key reached at bar 8", "what is the key at bar 8"),
        ("Name two different ornaments", "what are the ornaments"),
        ("Is the final approached from above or below?", "How is the final approached?"),
        ("the climax on a top C", "the highest C"),
        ("the opening four notes repeated later", "return of the first four notes"),
        ("the three instruments enter one after another", "the first entry in each part"),
        ("the highest note I play in bar 2", "the highest note in bar 2"),
        ("I play the cello. Where is my highest note?", "the highest note in the cello"),
        ("the duet between violin and viola", "violin and viola alone"),
    ],
)
def test_two_wordings_have_one_reading(query, plain):
    assert parse(query).pattern == parse(plain).pattern


@pytest.mark.parametrize(
    ("query", "culprit"),
    [
        ("the trill depicts the final chord", "depicts"),
        ("the lowest note and the leap to it", "could be several"),
        ("Where is the trill and what is the key?", "second question"),
        ("the trill and the note", "any note"),
        ("the piece opens with a leap and a scale", "two things"),
        ("Find the seventh", "of the chord"),
        ("the melody begins on C and rises to G", "second statement"),
        ("the opening rhythm in the cello", "any notes"),
        ("the rest of the piece", "rest of the piece"),
        ("a half-bar rest", "half"),
        ("the tonic is prolonged", "prolonged"),
        ("a triad between two tonic chords", "between"),
        ("Is the final the lowest note?", "final"),
        ("the alto has no accidentals", "has no"),
        ("Where does the singer breathe?", "breath marks"),
        ("How many breves after the alto does the bass enter?", "cannot measure"),
        ("Do they all finish together?", "happens together"),
        ("the note two before the end", "two"),
        ("a run of quavers rises an octave", "octave"),
        ("Where does the viola stop playing quavers?", "quavers"),
        ("the tenor rises a tone and falls back", "second statement"),
        ("notes a fifth above the final", "above"),
        ("descending octaves", "in octaves"),
        ("Before which bar does the cello enter?", "cannot start"),
        ("a step up and a leap down", "then"),
        ("Where does the pianissimo stop?", "stop"),
        ("the violin has quavers, the viola crotchets", "both"),
        ("Where does the melody turn downward?", "ornament"),
        ("Which lines share their first bar?", "share"),
    ],
)
def test_a_guess_is_refused_with_its_cause(query, culprit):
    with pytest.raises(QueryError, match=culprit):
        parse(query)


def test_a_suspension_may_clash_with_an_upper_voice_alone():
    music = aligned(
        ("**kern *M2/4", "2A | 4A 4D"), ("**kern *M2/4", "2e | 2f"), ("**kern *M2/4", "[2ee | 4ee] 4dd")
    )
    assert answers(music, "suspension") == [(2, "7-6 suspension")]


def test_a_bar_of_silence_is_silent_in_all_parts():
    music = aligned(("**kern *M2/4", "2r | 2r | 2C"), ("**kern *M2/4", "2e | 2r | 2e"))
    assert answers(music, "a whole bar of silence") == [(2, "bar 2")]


def test_the_outer_parts_are_two():
    music = aligned(("**kern *M2/4", "4C+4G 4D+4A"), ("**kern *M2/4", "4e 4d"))
    assert found(music, "parallel fifths") and not found(music, "parallel fifths between the outer parts")


HANDS = aligned(
    ("**kern *Ipiano *staff2 *M2/4 *C:", "2C+2E+2G | 4C 4D | 4C+4G 4r"),
    ("**kern *Ipiano *staff1 *M2/4 *C:", "8cc 8ee 4gg | 4c 4d | 4e 4r"),
    ("**harm * * *M2/4 *C:", "2:I | 4:I 4:ii | 2:I"),
)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Where do both hands play in octaves?", []),
        ("What are the chords in the left hand?", [(0, "C3 E3 G3 (C: I)"), (4, "C3 G3 (C: I)")]),
        ("the rest after the tonic chord", [(5, "crotchet rest")]),
    ],
)
def test_what_the_hands_play(query, expected):
    assert answers(HANDS, query) == expected


def test_a_texture_in_octaves_is_named_so():
    assert answers(HANDS, "What is the texture of bar 2?")[0][1].startswith("one line in unison or octaves")


def test_voices_in_the_same_direction_may_be_parallel():
    music = aligned(('**kern *I"Bass *M2/4', "4C 4D"), ('**kern *I"Alto *M2/4', "4e 4f"))
    assert found(music, "the alto and the bass move in the same direction") == [(0, 2)]


@pytest.mark.parametrize(
    ("wording", "plain"),
    [
        ("Is the bass built on a falling scale?", "falling scale in the bass"),
        ("What cadence closes the trio?", "cadence at the end of the piece"),
        ("What cadence brings the piece to a close?", "cadence at the end of the piece"),
        ("a tune with dotted rhythms", "dotted rhythm in the melody"),
        ("Where does the harmony come to rest on the dominant?", "cadence on the dominant"),
        ("At what moment does the alto rise above the soprano?", "the alto goes above the soprano"),
        ("two notes a semitone apart", "two notes one semitone apart"),
        ("Which line reaches the octave?", "Which line reaches the upper tonic?"),
        ("Where do the voices move together?", "homorhythm"),
        ("Where is the rhythm the same in all parts?", "homorhythm in all parts"),
        ("Where are the voices closest together?", "narrowest harmonic interval"),
        ("lines that end on the octave", "lines that end on the upper tonic"),
        ("a rising scale under a crescendo", "a rising scale during a crescendo"),
        ("Which notes fall under the second slur?", "notes under the second slur"),
        ("Which notes fall under a slur?", "slurred notes"),
        ("Give one bar in which the viola is syncopated", "bars in which the viola is syncopated"),
        ("the interval between the two violins on beat 2", "the interval between the violins on beat 2"),
        ("the tenors' four repeated Gs", "four repeated Gs in the tenors"),
        ("the melody outlines a descending triad", "descending arpeggio in the melody"),
        ("the viola's unaccompanied solo", "the viola's solo"),
        ("a rising scale up to G", "a rising scale to G"),
        ("Identify a suspension and state which voice has it", "Identify a suspension"),
    ],
)
def test_wordings_that_mean_the_same(wording, plain):
    assert parse(wording).pattern == parse(plain).pattern


@pytest.mark.parametrize(("lower", "expected"), [("4c 4d 4e", [(0, 3)]), ("4c 4d 4b", [])])
def test_voices_that_cross_are_not_in_thirds(lower, expected):
    music = aligned(('**kern *I"Oboe *M3/4', lower), ('**kern *I"Flute *M3/4', "4e 4f 4g"))
    assert found(music, "flute and oboe in thirds") == expected


CANON = aligned(
    ('**kern *I"Alto *M2/4', "4c 4g | 4f 4e | 4d 4e | 4c 4B | 2A | 2G"),
    ('**kern *I"Soprano *M2/4', "2r | 2r | 2r | 4g 4dd | 4cc 4b | 4a 4b"),
)
SWELL = aligned(
    ("**kern *Ipiano *staff2 *M2/4 *C:", "2C | 4C 4D^"),
    ("**kern *Ipiano *staff1 *M2/4 *C:", "8d 8e 8f 8g# | 4a+4e 4ff#^"),
    ("**dynam * * * *", "2:< | 4:[ 4:."),
)


@pytest.mark.parametrize(
    ("music", "query", "expected"),
    [
        (CANON, "the subject in the alto", [(0, 6)]),
        (CANON, "the alto's unaccompanied opening", [(0, 6)]),
        (CANON, "a stepwise descent from G down to D in the alto", [(1, 5)]),
        (line("4c 4g 4dd 4cc 4b 4a"), "a leap from C followed by a stepwise descent", []),
        (line("4c 4g 4g 4f 4e"), "a leap from C followed by a stepwise descent", [(0, 5)]),
        (SWELL, "a rising scale that grows louder", [(0, 3)]),
        (SWELL, "crotchets in a crescendo", []),
        (SWELL, "an accent on the highest note", [(3, 4)]),
        (SWELL, "Does the melody contain an augmented second?", [(1, 2)]),
        (SONG, 'Where does the word "song" come up?', [(4, 6)]),
        (line("4c 4f# 4g"), "Which notes lie outside the C major scale?", [(1, 2)]),
        (line("4a 4e 4c 4d"), "the melody outlines a descending A minor triad", [(0, 3)]),
        (aligned(("**kern", "4c 4d 4e 4f"), ("**dynam", "4:p 4:f 4:> 4:]")), "the loudest passage", [(1, 2)]),
        (
            aligned(("**kern *M2/4", "2C | 2D"), ("**kern *M2/4", "[2g | 4g] 4f#")),
            "a suspension held over the barline",
            [(2, 4)],
        ),
    ],
)
def test_a_passage_is_neither_cut_short_nor_padded(music, query, expected):
    assert found(music, query) == expected


def test_an_accent_on_a_note_is_its_own():
    assert answers(SWELL, "an accent on the highest note") == [(3, "F#5")]


def test_a_turn_to_a_key_may_be_a_tonicisation():
    music = aligned(("**kern *M2/4 *C:", "4C 4D | 2G"), ("**harm *M2/4 *C:", "4:I 4:V/V | 2:V"))
    assert found(music, "a turn towards the dominant key") == [(1, 2)]
    assert found(music, "a modulation to the dominant") == []


def test_the_seventh_of_ii7_prepares_a_suspension():
    music = aligned(
        ("**kern *M2/4", "4C 4AA | 2D"), ("**kern *M2/4", "4G 4c | 2A"), ("**kern *M2/4", "4g [4g | 4g] 4f#")
    )
    assert found(music, "4-3 suspension") == [(2, 4)]


def test_a_degree_and_its_name_are_one_note():
    assert found(line("*d: 4d 4c 4c# 4d"), "Is the leading note C sharp ever used?") == [(2, 3)]


def test_a_metronome_mark_is_a_tempo_marking():
    assert answers(line("*MM108 4c"), "What is the tempo?") == [(0, "crotchet = 108")]


def test_a_second_reading_keeps_the_interval_of_an_imitation():
    pattern = parse("the cello echoing the viola an octave lower").pattern
    assert all(each.interval.sizes == (8, 8) for each, _ in second_readings(pattern))
    assert run("camerata", "-c", "the cello echoing the viola an octave lower", stdin=TRIO)[2] == 0


def test_the_seventh_of_ii7b_prepares_a_suspension():
    voices = ("2C | 2D", "2a | 2a", "[2g | 4g] 4f#")
    assert found(aligned(*(("**kern *M2/4", voice) for voice in voices)), "4-3 suspension") == [(2, 4)]
