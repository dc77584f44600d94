"""A second ending follows its strain, and not the first ending."""

import pytest
from support import humdrum, pipe, table, tokens, without_spines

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


def lettered(second, label):
    """A dominant leads to both endings, which are numbered 2a and 2b."""
    opening = "*M2/4 *C: *>[A,A1,A,A2] *>A =1"
    rest = "*>A1 =2a {} =2b:|! *>A2 {} =3 {} =="
    return humdrum(
        f"**kern {opening} 4C 4G " + rest.format("2A", second[0], "2C"),
        f"**kern {opening} 4e+4g 4d+4b " + rest.format("2c+2e", second[1], "2e+2cc"),
        f"**harm {opening} I V " + rest.format("vi", label, "I"),
    )


@pytest.mark.parametrize(("notes", "numeral"), [(("2G", "2d+2b"), "V"), (("2A", "2c+2e"), "vi")])
def test_without_a_label_the_notes_say_which_chord_goes_on(notes, numeral):
    assert f"m2b {numeral}\n" in pipe(lettered(notes, "."), "fromkern --to romantext")


def test_endings_of_one_number_survive_romantext(tmp_path):
    text = lettered(("2F", "2c+2a"), "IV")
    (path := tmp_path / "a.rntxt").write_text(pipe(text, "fromkern --to romantext"))
    joined = pipe(without_spines(text, "harm"), f"tokern --analysis {path}")
    assert tokens(joined, "harm") == ["I", "V", "vi", "IV", "I"]


def test_endings_of_one_number_survive_musicxml():
    rows = table(pipe(lettered(("2F", "2c+2a"), "IV"), "fromkern", "tokern", "fromkern --to notes"))
    assert sorted({row["bar"] for row in rows}) == ["1", "2", "3"]
    assert {row["bar"] for row in rows if row["pitch"] == "F3"} == {"2"}
