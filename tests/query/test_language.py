"""How wordings are read, and how those that cannot be are refused."""

import pytest

from humcad.query.explain import explain
from humcad.query.parsing.errors import QueryError
from humcad.query.parsing.parser import parse

# The first line of each group is what --explain prints, on one line; the others are ways to ask for it.
READINGS = """
note: F#4
F#4 | f♯4 | F sharp 4 | F4 sharp | f-sharp4 | Find all the F#4s, please | the pitch F#4 | F#4's

note: G4
the G above middle C | g' | g′

note: C6
C two octaves above middle C | c'''

note: A3
A below middle C

in bars 5-7: note: G
G in bb. 5-7 | G in b.5 to b.7

in the part violin 2: note: quaver
Violin 2 quavers | second violin quavers

in a key signature of 3 sharp(s): all the music
A major key signature | key signature of F# minor

dominant seventh chord on G in any position
dominant seventh on G | dominant seventh of C | dominant seventh of C major

with one note in the part flute and one in the part oboe: harmonic interval: 3rd
flute and oboe a third apart | harmonic thirds in both flute and oboe

melodic leap: from C4 to E4
C4 to E4 leap | leap from C4 to E4

falling melodic interval: from degree 7 of the major scale
leading note that falls | falling leading note

3 in a row: rising melodic interval: 2nd
four notes ascending by step | three rising steps

one after another: note: dotted quaver note: semiquaver
dotted eighth-sixteenth rhythm | dotted quaver, semiquaver figure

one after another: in the dynamic f: all the music in the dynamic p: all the music
p after f | f then p

note: not (lower than C4 or higher than C5)
notes from C4 to C5 | notes between C4 and C5

unison texture
octave unison | unison passage

in all parts at once: unison texture
all instruments in unison | all the voices in octaves

note: Bb
Bb | bb | B♭ | B-flat | b flats | a B flat | B- | BB

note: A
A | a | an a | all the As | the note A

note: A, crotchet
A crotchet | crotchet a | a crotchet a | an A quarter note | crotchet As

note: crotchet
a crotchet | CROTCHETS | quarter notes | quarter-note | 1/4 note | could you show me every quarter?

note: G, hemidemisemiquaver
64th note g | sixty-fourth note G | G hemi-demi-semiquaver

note: dotted quaver
dotted eighth | dotted 8th notes | quaver with a dot

rest: semiquaver
sixteenth rest | 16th note rests | semiquaver rest

20 in a row: note: quaver
twenty eighth notes | 20 quavers | quaver twenty times | 20 consecutive eighths

6 or more in a row: note: semiquaver
at least six semiquavers | six or more sixteenths | more than five 16ths

note: D, trill
D trill | trilled D | trill on a D | D with a shake | a D that has a trill

note: not C, not G
all notes except C and G | neither C nor G

note: minim, on the word "im"
minim on the word "im" | half note sung to “im” | word im on a minim | minim on 'im'

one after another: note: C note: D
C followed by D | c then d | C, D | C-D | C to D | D after C | D preceded by C | C before a D | C -> D

one after another: note: A note: B note: C
a b c | A, B and C | melody A B C | A then B then C

one after another: note: crotchet note: minim
A crotchet followed by a minim | quarter, half | a crotchet and a minim | the rhythm crotchet minim

one after another: note: C, minim note: D, crotchet
minim C crotchet D | C minim D crotchet | minim C, crotchet D | C half note, D quarter note

one after another: note: C (2 bars later) note: G
C followed two bars later by G | C then G two measures later | G two bars after a C

one after another: note: sol-fa degree 5 note: sol-fa degree 4 note: sol-fa degree 3
Sol Fa Mi | soh-fah-me

any of: one after another: note: C note: D one after another: note: E note: F
C followed by D or E followed by F | (C then D) or (E then F)

any of: note: trill note: mordent
trills and mordents | a trill and a mordent

in the part violin 2: note: G
G in the second violin | G (in Violino II) | G in violins 2 | G played by the 2nd violins | Violin 2 G

(in the part violin 1 or in the part violin 2): note: G
G in violins 1 and 2 | G in the Violins I & II | G in the first and second violins

in the part tenor: one after another: note: C note: D
C then D in the tenor voice | in the tenor, find C then D

in bars 3-9: note: G
G in bars 3-9 | G in mm. 3–9 | G between measures 3 and 9 | G from bar 3 to bar 9 | in bars 3 through 9, G

in 6/8 time: note: G
G in 6/8 | G in six-eight time

in the dynamic crescendo: note: quaver
quavers during a crescendo | eighth notes in a crescendo

in the dynamic p: note: C
piano C | C played piano | C marked p | C in a piano passage

in the part piano: note: C
C in the piano | C played by the piano

in the part soprano, during [in the part bass: note: E]: note: C
C in the soprano while the bass has E

rising melodic interval: major 6th
rising major sixth | ascending M6 | up a major 6th | melodic major sixth upwards | a rise of a major sixth

harmonic interval: perfect octave
harmonic octave | harmonic interval of an eighth | vertical P8 | simultaneous octave

harmonic interval: minor 6th
harmonic minor sixth

harmonic minor scale
harmonic minor scale

melodic leap: 9th or wider
leaps larger than an octave | jump of a ninth or more

parallel motion of two voices, harmonic interval: 5th or its compounds
parallel fifths | consecutive 5ths | Are there any parallel fifths?

seventh chord on degree 5 in 1st inversion
V65 | V6/5 | v7b | V 6 5 | dominant seventh in first inversion | first inversion dominant 7th chord

triad on degree 1 in 2nd inversion
Ic | I64 | I 6/4 | tonic triad in second inversion | chord Ic

major triad in any position
a major chord | major triads

major triad on A in any position
A major chord | chord of a major | an A major triad

dominant seventh chord on G in any position
G7 chord | dominant seventh on G | G dominant 7th

chord of C E G
chord C E G | chord of C, E and G | C-E-G chord

half cadence
half cadence | imperfect cadences | HC | half close | IV-V cadence

deceptive cadence
interrupted cadence | deceptive cadence | V-vi cadence

in the part alto: note: degree 7 of the major scale
leading note in the alto | alto leading tones | where does the alto sing the leading note

falling major scale of C of 8 notes: minim
descending 8-note scale of C major in half notes | eight note falling C major scale in minims

at the same time: 3 in a row: note: quaver pedal: D
three quavers against a D pedal | three eighth notes accompanied by a pedal on D

melody to minim
melody ending with a minim

at the start of [only the last: note]: note: fermata
pause on the last note
"""
GROUPS = [group.splitlines() for group in READINGS.strip().split("\n\n")]


def reading(text):
    return " ".join(explain(parse(text).pattern).split())


@pytest.mark.parametrize(("expected", "wordings"), GROUPS, ids=[group[0] for group in GROUPS])
def test_wordings_have_one_reading(expected, wordings):
    assert {text: reading(text) for text in wordings.split(" | ")} == dict.fromkeys(
        wordings.split(" | "), expected
    )


@pytest.mark.parametrize(
    ("text", "culprit", "suggestion"),
    [
        ("dotted crochet G", "crochet", "crotchet"),
        ("eigth note", "eigth", "eighth"),
        ("C folowed by D", "folowed", "followed"),
        ("G in the trebble clef", "trebble", "treble"),
        ("dottedminim", "dottedminim", "dotted minim"),
        ("two minums", "minums", "minims"),
        ("a cadenza", "cadenza", None),
        ("G in the repeat", "in the repeat", None),
        ("pedal marking", "pedal marking", None),
        ("bar 3 beat 2 to bar 4 beat 1", "beat 1", None),
        ("major fifth", "fifth", None),
        ("rising cadence", "cadence", None),
        ("C followed by", "followed by", None),
        ("G in bars 9-3", "3", None),
        ("notes above C", "C", None),
        ('the word "open', '"', None),
        ("(C then D", "(", None),
        ("5000 quavers", "5000", None),
        ("C $ D", "$", None),
        ("galumphing quavers", "galumphing", None),
        ("a scale, the cadence", ",", None),
        ("the key after the cadence", "after", None),
        ("the melody above a sixth", "above", None),
        ("a bagpipe", "bagpipe", None),
        ("trill at the fifth", "at the fifth", None),
        ("imitation in first inversion", "in first inversion", None),
        ("a cadence in a third", "in a third", None),
    ],
)
def test_a_refusal_points_at_the_word(text, culprit, suggestion):
    with pytest.raises(QueryError) as raised:
        parse(text)
    assert text[raised.value.start : raised.value.end] == culprit
    assert raised.value.suggestion == suggestion


@pytest.mark.parametrize("text", ["dotted crotchet G in the alto in bar 3", "rising major sixth then a rest"])
def test_no_word_is_ignored(text):
    words = text.split()
    for at in range(len(words) + 1):
        for stranger in ("purple", "cadence", "not"):
            longer = " ".join([*words[:at], stranger, *words[at:]])
            try:
                assert stranger in reading(longer)
            except QueryError:
                continue


def test_two_readings_are_both_named():
    with pytest.raises(QueryError, match=r"can mean \[only the 3rd: melodic leap\] or \[melodic leap: 3rd\]"):
        parse("the third leap")


def test_evident_typos_are_mended_on_request():
    query = parse("doted crochet folowed by a rest", mend=True)
    assert query.pattern == parse("dotted crotchet followed by a rest").pattern
    assert query.corrections == (("doted", "dotted"), ("crochet", "crotchet"), ("folowed", "followed"))
    with pytest.raises(QueryError):
        parse("zebra crotchet", mend=True)


def test_a_part_of_the_score_is_no_typo():
    assert parse("G in the Tenox", mend=True, names={"tenox"}).corrections == ()
