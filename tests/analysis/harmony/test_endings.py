"""A second ending follows its strain, and not the first ending."""

import pytest
from support import pipe, table, tokens

STRAIN = (
    "e e f f|e d e2|g f e d",
    "G G A A|G G G2|G A G F",
    "C C C C|C B, C2|C D C B,",
    "C, C, F, D,|G, G, C,2|E, F, G, G,",
)
SEQUEL = (
    "d d e e|f e d2|e f e d|c4",
    "G G G G|A G G2|G A G F|E4",
    "B, B, C C|C C B,2|C D C B,|G,4",
    "G, G, C, C,|F, C, G,2|C, F, G, G,|C,4",
)
TONIC = "c E G, C,"


def hymn(first):
    voices = zip(STRAIN, first.split(), TONIC.split(), SEQUEL, strict=True)
    music = (
        f"V:{n}\n|:{strain}|1 {one}4:|2 {two}4||{sequel}|]\n"
        for n, (strain, one, two, sequel) in enumerate(voices)
    )
    return pipe("X:1\nM:4/4\nL:1/4\nK:C\n" + "".join(music), "tokern")


@pytest.mark.parametrize("first", [TONIC, "c E C A,", "d G B, G,"])
@pytest.mark.parametrize("before", [(), ("harman",)])
def test_its_cadence_comes_from_the_strain(first, before):
    rows = table(pipe(hymn(first), *before, "cadence --table"))
    assert [(row["cadence"], row["chords"]) for row in rows if row["bar"] == "5"] == [("PAC", "V7 I")]


def test_it_has_a_numeral_of_its_own():
    rows = table(pipe(hymn(TONIC), "harman --table"))
    assert [row["numeral"] for row in rows if row["bar"] in ("4", "5")] == ["I", "I"]
    assert len(tokens(pipe(hymn(TONIC), "harman"), "harm")) == len(rows)


def test_the_passage_of_its_cadence_leaves_out_the_first_ending():
    rows = table(pipe(hymn("c E C A,"), "camerata --table PAC"))
    assert ("5", "5") in [(row["bar"], row["end_bar"]) for row in rows]
