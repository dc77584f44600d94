"""Questions whose verbs matter: which part, how long, the same as, more than, the next, always."""

import random
from contextlib import suppress

import pytest
from querying import aligned, answers, found, line

from humcad.humdrum.errors import InputError
from humcad.query import tree
from humcad.query.explain import explain
from humcad.query.near_misses import second_readings
from humcad.query.parsing.errors import QueryError
from humcad.query.parsing.lexicon import entries
from humcad.query.parsing.parser import parse
from humcad.query.parsing.sentences.forms import forms, kind_of
from humcad.query.parsing.sentences.rules import RULES
from humcad.query.parsing.sentences.slots import SLOTS
from humcad.query.search.evaluate import Search
from humcad.query.search.sheet import Sheet
from humcad.score.score import Score

SONG = aligned(
    ("**kern *M2/4 *C:", "{4c 4e | 4g 4e | 2d} | {4g 8a 8b | 4cc 4g | 4e} 4r | {4c 4e | 4g 4e | 2d}"),
    (
        "**text * *",
        "4:Down 4:the | 4:val- 4:-ley | 2:green | 4:up 4:a | 4:stee- 4:-ple | 2:high"
        " | 4:all 4:was | 4:ev- 4:-er | 2:seen",
    ),
)
TRIO = aligned(
    ('**kern *I"Cello *M2/4 *C:', "2r | 2r | 2r | 2r | 4C 4E | 4D 4G | 2C"),
    ('**kern *I"Viola *M2/4 *C:', "2r | 2r | 4G 4B | 4A 4d | [2e | 4e] 4d | 2e"),
    ('**kern *I"Violin *M2/4 *C:', "4c 4e | 4d 4g | 2dd | 2r | 4gg 4gg | 4ff 4bT | 2cc;"),
)
CHORALE = aligned(
    ('**kern *I"Bass *M4/4 *C:', "4C 4F 2G; | 4A- 4G 2C; | *G: 4C 4D 2G;"),
    ('**kern *I"Alto *M4/4 *C:', "4e 4f 2d; | 4f# 4f 2e; | *G: 4e 4f# 2g;"),
    ('**kern *I"Soprano *M4/4 *C:', "4g 4a 2b; | 4cc 4b 2cc; | *G: 4g 4a 2b;"),
    ("**harm * *M4/4 *C:", "4:I 4:IV 2:V | 4:Lt 4:V7 2:I | *G: 4:IV 4:V 2:I"),
)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Which line has the same tune as the first?", [(12, "phrase 3, like phrase 1")]),
        ("Do the first and second lines have the same rhythm?", []),
        (
            "Which lines end on the same note?",
            [(0, "phrase 1, like phrase 3"), (12, "phrase 3, like phrase 1")],
        ),
        ("Which line rhymes with the last?", [(0, "phrase 1, like phrase 3")]),
        ("Is bar 2 repeated?", [(14, "bar 8, like bar 2")]),
        ("How many bars long is the first phrase?", [(0, "3 bars")]),
        ("How many beats does the second line last?", [(6, "5 beats")]),
        ("How many syllables does each line have?", [(0, "5"), (6, "5"), (12, "5")]),
        ("How many semitones is the widest leap?", [(4, "5 semitones"), (8, "5 semitones")]),
        ("What is the rhythm of bar 4?", [(6, "crotchet, quaver, quaver")]),
        ("What is the contour of the second line?", [(6, "arch")]),
        ("Which lines end lower than they begin?", [(6, "phrase 2")]),
        ("Which phrase starts highest?", [(6, "phrase 2")]),
        ("phrases that span more than a fifth", [(6, "phrase 2")]),
        ("Which scale degrees are missing?", [(0, "1 2 3 5 6 7; missing: 4")]),
        ("What is the form of the tune?", [(0, "A B A")]),
        ("the last note of lines 1 and 2", [(4, "D4"), (10, "E4")]),
        ("the second line's highest note", [(8, "C5")]),
        ("the interval between the end of line 2 and the start of line 3", [(10, "falling major third")]),
        ('Which word comes after "green"?', [(6, "up")]),
        ("the note before the last", [(15, "E4")]),
        ("the rest at the end of a line", [(11, "crotchet rest")]),
        ("Do all the lines end on the supertonic?", []),
        ("Which bar has a falling fourth?", [(8, "bar 5")]),
        ("Which bars have exactly three notes?", [(6, "bar 4")]),
        ("the tune climbs to its top note", [(7.5, "rising minor second")]),
        ("the tune falls from C5 to E4", [(8, "C5 G4 E4")]),
        ("the leading note, B", [(7.5, "B4")]),
        ("the last notes of the lines", [(4, "D4"), (10, "E4"), (16, "D4")]),
        ("the note on which the second line ends", [(10, "E4")]),
        ("two or more notes on one syllable", [(7, "a")]),
        ("the interval between bars 2 and 3", [(3, "falling major second")]),
        ("the last E followed by a G", [(13, "E4 G4")]),
        ("the first bar with a quaver", [(6, "bar 4")]),
        ("Which phrase has both a quaver and a G?", [(6, "phrase 2")]),
        ("Into how many lines does the tune fall?", [(0, "phrase 1"), (6, "phrase 2"), (12, "phrase 3")]),
    ],
)
def test_a_song(query, expected):
    assert answers(SONG, query) == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Which instrument enters second?", [(4, "entry on G3")]),
        ("Which instruments are silent in bar 4?", [(6, "Violin"), (6, "Cello")]),
        ("Which instrument has the fewest notes?", [(0, "5")]),
        ("Which instruments never play a trill?", [(0, "Viola"), (0, "Cello")]),
        ("How many beats after the violin does the cello enter?", [(0, "8 beats")]),
        ("How many bars does the viola rest before it enters?", [(0, "2 bars")]),
        ("Does the viola enter before the cello?", [(4, "entry on G3")]),
        ("Does the cello enter before the viola?", []),
        ("Does the violin have more notes than the viola?", [(0, "10")]),
        ("Where does the viola play while the others rest?", [(6, "playing against silent")]),
        ("Where does the cello move while the viola holds a note?", [(9, "moving against holding")]),
        ("Where does the violin drop out?", [(6, "silent for 1 bar")]),
        ("the violin returns", [(8, "entry on G5")]),
        ("Where does the violin enter?", [(0, "entry on C4")]),
        ("the violin's entries", [(0, "entry on C4"), (8, "entry on G5")]),
        ("a note tied over a barline", [(8, "E4")]),
        ("bars in which the viola does not play", [(0, "bar 1"), (2, "bar 2")]),
        ("the cello has the theme", [(8, "C3 E3 D3 G3")]),
        ("the cello imitates the violin at the octave", [(0, "at the octave below, after 8 crotchets")]),
        ("the last note of each part", [(12, "C5"), (12, "E4"), (12, "C3")]),
        ("the viola holds a long E", [(8, "E4"), (12, "E4")]),
        ("the trill at the end", [(11, "B4")]),
        ("the cello falls a fifth at the end", [(11, "falling perfect fifth")]),
    ],
)
def test_an_ensemble(query, expected):
    assert answers(TRIO, query) == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("What is the key at the last fermata?", [(10, "G major")]),
        ("What inversion is the second chord?", [(1, "root position (C: IV)")]),
        ("Which chord comes before V7?", [(4, "C: Lt")]),
        ("What is the bass of the Italian sixth?", [(4, "Ab3")]),
        ("Which voice has the seventh in bar 2?", [(5, "F4")]),
        ("chords with the root in the soprano", [(6, "C: I")]),
        ("subdominant to dominant", [(1, "C: IV, C: V"), (8, "G: IV, G: V")]),
        ("subdominant to dominant in the bass", [(1, "F3 G3"), (8, "C3 D3")]),
        ("Does V7 always go to I?", [(5, "C: V7, C: I")]),
        ("Does the dominant chord always go to the submediant?", []),
    ],
)
def test_a_chorale(query, expected):
    assert answers(CHORALE, query) == expected


@pytest.mark.parametrize(
    ("query", "count"),
    [("minim rests", 7), ("minims", 5), ("notes in the viola", 7), ("Es", 4), ("fermatas", 1)],
)
def test_how_many_counts_each_part_and_a_tied_note_once(query, count):
    assert Search(Sheet(Score.from_text(TRIO))).count(parse("how many " + query).pattern) == count


@pytest.mark.parametrize(
    ("query", "plain"),
    [
        ("the voice drops a whole octave", "falling octave in the voice"),
        ('the "Amen" cadence', "plagal cadence"),
        ("Would you mind finding the trills, and give the bar", "trill"),
        ("Do triplets occur?", "triplets"),
        ("Find two suspensions", "suspension"),
        ("four quavers rising by step", "three rising steps in quavers"),
        ("the A natural, which signals the new key", "A natural"),
        ("alto and tenor on the same pitch", "alto and tenor a unison apart"),
        ("stepwise runs of at least four notes", "stepwise motion of at least four notes"),
        ("soprano and alto meet on the same note", "soprano and alto a unison apart"),
    ],
)
def test_a_word_is_read_in_its_context(query, plain):
    assert parse(query).pattern == parse(plain).pattern


def test_a_word_of_character_is_set_aside_and_named():
    query = parse("the dramatic leap of a seventh")
    assert (query.pattern, query.epithets) == (parse("leap of a seventh").pattern, ("dramatic",))


@pytest.mark.parametrize(
    "query",
    [
        "the violin enters in the viola",
        "a trill followed by the cello",
        "the natural seventh",
        "an added sixth",
        "the sigh",
    ],
)
def test_what_can_match_nothing_or_two_things_is_refused(query):
    with pytest.raises(QueryError):
        parse(query)


@pytest.mark.parametrize(
    ("notes", "query"), [("=1 2c 2d =2 2g 2g", "rising fourth in bar 1"), ("=1 1c+1ee", "harmonic third")]
)
def test_an_empty_answer_has_a_second_reading(notes, query):
    search = Search(Sheet(Score.from_text(line(notes))))
    assert not found(line(notes), query)
    assert any(search.answer(other) for other, _ in second_readings(parse(query).pattern))


def test_nodes_of_different_kinds_differ():
    assert tree.Section("phrase") != tree.Device("phrase") != ("phrase",)


def test_every_form_has_its_rule_slots_and_classes():
    classes = {name for name, _ in entries("classes.txt")}
    for form in forms():
        assert form.rule in ("paraphrase", "rewording", *RULES), form
        for option in (each for element in form.elements for each in element.rstrip("?").split("|")):
            assert option[0] != "@" or kind_of(option[1:]) in classes, form
            assert option[0] != "{" or kind_of(option[1:-1]) in SLOTS, form


def test_forms_filled_at_random_are_answered_or_refused():
    chance, words = random.Random(3), {}
    for name, listed in entries("classes.txt"):
        words.setdefault(name, []).extend(listed.rpartition(" = ")[2].split(", "))
    fillers = (
        "the viola|phrases|bar 2|the last note|a rising third|V7|two|second|cadences|the range|the piece"
    )
    sheets = [Sheet(Score.from_text(text)) for text in (SONG, TRIO)]

    def said(element):
        option = chance.choice(element.rstrip("?").split("|"))
        if option[0] == "{":
            return chance.choice(fillers.split("|")) + "'s" * option.endswith("'s}")
        return (
            chance.choice(words[kind_of(option[1:])])
            if option[0] == "@"
            else option.strip("^").replace("_", " ")
        )

    understood = 0
    for form in forms() * 2:
        with suppress(QueryError, InputError):
            pattern = parse(" ".join(map(said, form.elements))).pattern
            assert explain(pattern)
            for each in Search(chance.choice(sheets)).answer(pattern):
                assert each.start <= each.end
            understood += 1
    assert understood > 30
