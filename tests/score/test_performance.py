import random
import re

import pytest

from humcad.humdrum.errors import InputError
from humcad.score.melody import read_melody
from humcad.score.score import Score
from humcad.score.sung_order import first_heard, sung_order


def score_of(records):
    """`+` stands for a space, and a bare letter for a bar's only note."""
    lines = [re.sub("^([a-g];?)$", r"1\1\n=", record).replace("+", " ") for record in records.split()]
    return Score.from_text(re.sub(r"=\n(?==)", "", "\n".join(["**kern", "*M4/4", *lines, "*-\n"])))


def sung(records):
    melody = read_melody(score_of(records))
    return "".join("cdefgab"[melody.step[note] % 7] for note in sung_order(melody).notes)


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ("c d e", "cde"),
        ("c d =:|! e", "cdcde"),
        ("c =!|: d e =:|! f", "cdedef"),
        ("c =:|!|: d ==:|!", "ccdd"),
        ("c =5:!!: d =:|! e", "ccdde"),
        ("c =:|! d =:|! e", "ccdde"),
        ("c =!|: d e", "cde"),
        ("c !!+ending+1 d =:|! !!+ending+2 e f g a b", "cdcefgab"),
        ("c !!+ending+1 d =:|! e f g a b", "cdcefgab"),
        ("g =!|: c !!+ending+1,2 d =:|! !!+ending+3 e f", "gcdcdcef"),
        ("g =!|: c !!+ending+1 d =:|! !!+ending+2 e =:|! !!+ending+3 f a", "gcdcecfa"),
        ("c !!+ending+1 d =:|! !!+ending+2 e f !!+ending+1 g =:|! !!+ending+2 a", "cdcefgfa"),
        ("*>A c *>A1 d =:|! *>A2 e *>B f g a b", "cdcefgab"),
        ("*>[A,B,A,C,A] *>norep[A,B,C] *>A c *>B d *>C e", "cdcec"),
        ("*>[A,A,B] *>A c =:|! *>B d", "ccd"),
        ("*>[A,A,B,C] *>A c =:|! *>B d", "ccd"),
        ("*>A c *>1 d =:|! *>2 e *>B f g a", "cdcefga"),
        ("*>1 c d =:|! *>2 e f =:|!", "cdcdefef"),
        ("c !LO:TX:t=1. d =:|! !LO:TX:t=2. e f g a", "cdcefga"),
        ("c !!+first+ending d =:|! !!+second+ending e f g a", "cdcefga"),
        ("c !!+prima+volta d =:|! !!+seconda+volta e f g a", "cdcefga"),
        ("c d !!+ending+1 e =:|! !!+ending+2 f =:|! !!+ending+3 g a b", "cdecdfcdgab"),
        ("*>[A,B,A,C] *>A c *>B d *>C e", "cdce"),
        ("*>[B,A,B] *>A c d *>B e f", "efcdef"),
        ("g =!|: c =!|: d =:|! e =:|! f", "gcddecddef"),
        ("g =!|: c =!|: d =:|!|: e =:|! f =:|! a", "gcddeefcddeefa"),
        ("g =!|: c =!|: d =:|! e !!+ending+1 f =:|! !!+ending+2 a", "gcddefcddea"),
        ("g =!|: c =!|: d =:|! !!+ending+1 f =:|! !!+ending+2 a", "gcddfcdda"),
        ("g =!|: c =!|: d !!+ending+1 e =:|! !!+ending+2 f a =:|! b", "gcdedfacdedfab"),
        ("g =!|: c =!|: d =:|! e", "gcdde"),
        ("=!|: c =!|: d =:|! e =:|!", "cdde"),
    ],
)
def test_repeats_endings_and_lists(records, expected):
    assert sung(records) == expected


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ("c !LO:TX:a:t=Fine d =|| e !LO:TX:a:t=D.C.+al+Fine f", "cdefcd"),
        ("c 1d !LO:TX:a:t=FIN. =|| e 1f !!LO:TX:b:t=Da+capo ==", "cdefcd"),
        ("c 1d?? !+Fine =|| e 1f?? !+D.C. ==", "cdefcd"),
        ("c !LO:TX:t=Fine d =:|! e !LO:TX:t=D.C. f", "cdcdefcd"),
        ("c !LO:TX:t=Segno d !LO:TX:t=Fine e =|| !LO:TX:t=D.S.+al+Fine f", "cdefde"),
        ("c !LO:TX:t=To+Coda d e !LO:TX:t=D.C.+al+Coda f =|| !LO:TX:t=Coda g", "cdefcdg"),
        ("c d; =|| e !LO:TX:t=D.C. f", "cdefcd"),
        ("c d == e !LO:TX:t=Menuetto+da+capo f", "cdefcd"),
        ("c !!+ending+1 d =:|! !!+ending+2 !LO:TX:t=Fine e =|| f !LO:TX:t=D.C. g", "cdcefgce"),
        ("*>[A,B,A] *>A c !LO:TX:t=Fine d =|| *>B e !LO:TX:t=D.C. f", "cdefcd"),
        ("*>[A,A,B] *>A !LO:TX:t=Fine c =:|! *>B e !LO:TX:t=D.C. f", "ccefc"),
        ("*C: d c =|| e !LO:TX:t=D.C. g", "dcegdc"),
        ("*C: d g =|| e !LO:TX:t=D.C. c", "dgec"),
        ("c d !!+The+source+has+a+fine+D.C.+here e", "cde"),
        ("c !LO:TX:t=Fine d e", "cde"),
        ("c !LO:TX:t=D.S. d", "cd"),
        ("c !LO:TX:t=Fine d =|| e !LO:TX:t=D.S.+al+Fine f", "cdefcd"),
        ("c !LO:TX:t=Fine d =|| e !LO:TX:t=Menuetto+I+da+capo f", "cdefcd"),
        ("c !LO:TX:t=<i>Fine</i> d =|| e !LO:TX:t=D.C.+for+chorus f", "cdefcd"),
        ("c !LO:TX:t=Fine d =|| e !LO:TX:t=Tacet+on+D.C. f", "cdef"),
        ("c !LO:TX:t=Fine d =:|! e !LO:TX:t=D.C.+con+rep. f", "cdcdefcdcd"),
        ("!LO:TX:t=Fine c =|| !LO:TX:t=D.C. d =|| !LO:TX:t=D.C. e", "cdcec"),
        ("c =|| !LO:TX:t=D.C. d == !LO:TX:t=D.C. e", "cdcec"),
        ("!LO:TX:t=Fine c =|| !LO:TX:t=D.C. d == !LO:TX:t=Fine e =|| !LO:TX:t=D.C. f", "cdcefe"),
        ("!LO:TX:t=Fine c =|| !LO:TX:t=D.C.+e+poi+la+Coda d =|| e", "cdce"),
        ("c !LO:TX:t=zur+Coda d e !LO:TX:t=D.C.+al+Coda f =|| !LO:TX:t=⊕ g", "cdefcdg"),
        ("a =!|: c !LO:TX:t=Last+time+to+Coda d e f =:|! !LO:TX:t=Coda g", "acdefcdg"),
        ("c !LO:TX:t=To+Coda d e =|| !LO:TX:t=Coda g", "cdeg"),
        ("!LO:TX:t=Refrain c d !LO:TX:t=Verse e !LO:TX:t=To+Refrain f", "efcd"),
        ("c d !LO:TX:t=Fine =|| e !LO:TX:t=To+Refrain !LO:TX:t=D.C.+al+Fine f", "efcd"),
        ("*C: d g =|| e !LO:TX:t=Au+refrain c", "ecdg"),
        ("c !LO:TX:t=Chorus d e =|| f !LO:TX:t=To+Chorus g", "cdefgde"),
        ("c *>Refrain d *>Verse !LO:TX:t=To+Refrain e =|| f", "cdedf"),
        ("!!+Refrain c =|| !LO:TX:t=To+Refrain d =|| !LO:TX:t=To+Refrain e", "cdcec"),
        ("c !LO:TX:t=Chorus d !LO:TX:t=Repeat+chorus e", "cdede"),
        ("c !LO:TX:t=To+Refrain d =|| !LO:TX:t=Refrain e", "cde"),
        ("c d =|| e !!+the+way+to+refrain+from+it f", "cdef"),
    ],
)
def test_jumps(records, expected):
    assert sung(records) == expected


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ("c d e =:|!", "cde"),
        ("c d !LO:TX:t=D.C. e", "cde"),
        ("*>[A,A,B,A,A,B] *>A c *>B d", "ccd"),
        ("*>[R,V,R,V,R] *>R c *>V d", "cdc"),
        ("*>[R,V,R,V,R] *>V d *>R c", "cdc"),
        ("1r =!|: c d =:|! 1r", "cd"),
        ("c d e f !!+ending+1 g =:|! !!+ending+2 a", "cdefa"),
        ("4g =!|: c d 2.c 4g =:|!", "gcdc"),
        ("4g =!|: c d 2c 4r 4a =:|!", "gcdc"),
        ("4g =!|: c d 2e 4d 4c =:|!", "gcdedc"),
    ],
)
def test_a_repeat_of_the_whole_tune_counts_once(records, expected):
    assert sung(records) == expected


def test_a_performance_ends_before_the_upbeat_that_leads_back():
    score = score_of("4g =!|: c 2.c 4g =:|!")
    assert score.performance_end == score.end - score.resolution


def test_sung_time_runs_on_through_a_repeat():
    melody = read_melody(score_of("c =:|! d"))
    assert [onset // melody.score.resolution for onset in sung_order(melody).onset] == [0, 4, 8]


def test_a_list_that_multiplies_the_piece_is_refused():
    melody = read_melody(score_of(f"*>[{'A,' * 300}B] *>A {'c ' * 100} *>B d"))
    with pytest.raises(InputError, match="20 times"):
        sung_order(melody)


def test_any_signs_give_an_order_within_the_piece():
    words = ["Fine", "D.C.", "D.S.", "Segno", "Coda", "To+Coda", "D.C.+al+Fine", "D.S.+al+Coda"]
    words += ["Refrain", "Verse", "To+Refrain"]
    signs = ["=:|!", "=!|:", "=:|!|:", "==", "*>A", "*>B", "*>A1", "*>A2", "*>[A,B,A]", "4g", "4r", "d;"]
    signs += [f"!!+ending+{number}" for number in ("1", "2", "3", "1-2", "2-1")] + [
        f"!LO:TX:t={w}" for w in words
    ]
    chance = random.Random(1)
    for _ in range(1500):
        records = " ".join(chance.choice(signs if chance.random() < 0.6 else "cde") for _ in range(14))
        score = score_of(records)
        melody = read_melody(score)
        order = sung_order(melody)
        assert all(0 <= start <= end <= score.end for start, end in score.performance), records
        assert bool(order.notes) == bool(melody.line), records
        assert order.onset == sorted(set(order.onset)), records


@pytest.mark.parametrize("first, last", [("1,2", "3"), ("1-3", "4")])
def test_stanzas_that_share_a_first_ending_count_once(first, last):
    assert sung(f"=!|: c d e f !!+ending+{first} g =:|! !!+ending+{last} a") == "cdefa"


def test_a_hymn_that_opens_with_its_refrain_is_known_by_that():
    melody = read_melody(score_of("c d !LO:TX:t=Verse e !LO:TX:t=To+Refrain f"))
    order = sung_order(melody)
    assert (order.notes, first_heard(melody, order)) == ([2, 3, 0, 1], [0, 1, 2, 3])
