import pytest
from support import EXAMPLES, humdrum, pipe, run, table, tokens, without_spines

from humcad.analysis.finders import cadences_of
from humcad.score.score import Score

CHORALE = (EXAMPLES / "chorale.krn").read_text()

# A period without fermatas: V-I in bars 2 and 6, a half cadence in bar 4 and a full close in bar 8.
BARS = [
    ("4C 4G 4E 4G", "4ee 4dd 4cc 4g", "I . . ."),
    ("4BB 4G 4C 4G", "4dd 4ff 4ee 4cc", "V7b . I ."),
    ("4F 4A 4E 4G", "4aa 4ff 4gg 4cc", "IV . Ib ."),
    ("4F+4A 4F#+4A 4G+4B 4r", "4dd 4cc 4b+4dd 4r", "iib viio/V V ."),
    ("4C 4G 4E 4G", "4ee 4dd 4cc 4g", "I . . ."),
    ("4BB 4G 4C 4G", "4dd 4ff 4ee 4cc", "V7b . I ."),
    ("4F 4A 4G 4GG", "4ff 4dd 4e+4cc 4f+4b+4dd", "iib . Ic V7"),
    ("2C . 2r .", "2e+2cc . 2r .", "I . . ."),
]
PERIOD = humdrum(
    *(
        " ".join([head, *(f"={number} {bar[spine]}" for number, bar in enumerate(BARS, 1)), "=="])
        for spine, head in enumerate(("**kern *M4/4", "**kern *M4/4", "**harm *C:"))
    )
).replace(".\t.\t.\n", "")


def found(text):
    score = Score.from_text(text)
    return [(score.position(cadence.tick)[0], cadence.type) for cadence in cadences_of(score)]


def test_each_fermata_gets_its_type():
    rows = table(pipe(CHORALE, "cadence --table"))
    assert [
        [row[name] for name in ("bar", "beat", "cadence", "degree", "key", "chords")] for row in rows
    ] == [
        ["2", "3", "HC", "2", "G", "V7b/V V"],
        ["4", "3", "PAC", "1", "D", "V7 I"],
        ["6", "3", "DC", "1", "G", "V7 vi"],
        ["8", "1", "PAC", "1", "G", "V7 I"],
    ]


def test_a_tonicised_dominant_at_a_fermata_is_a_half_cadence_or_a_close_in_its_key():
    rows = table(pipe(CHORALE, "harman --key G", "cadence --table"))
    assert [(row["cadence"], row["key"], row["chords"]) for row in rows[:2]] == [
        ("HC", "G", "V7b/V V"),
        ("PAC", "D", "V7 I"),
    ]


def test_each_line_of_a_hymn_ends_with_a_cadence():
    def with_two_verses(line):
        last = line.split("\t")[-1]
        word = "**text" if last == "**kern" else "la" if last[0] in "{1248" else last
        return line if line.startswith("!!") else f"{line}\t{word}\t{word}"

    marked = pipe(CHORALE, "cadence --phrases").replace(";", "")
    hymn = "\n".join(map(with_two_verses, without_spines(marked, "cadence").splitlines())) + "\n"
    rows = table(pipe(hymn, "cadence --table"))
    assert [(row["bar"], row["cadence"], row["probability"]) for row in rows] == [
        (bar, kind, "1") for bar, kind in (("2", "HC"), ("4", "PAC"), ("6", "DC"), ("8", "PAC"))
    ]


def test_dominant_and_tonic_in_mid_phrase_are_no_cadence():
    assert found(PERIOD) == [(4, "HC"), (8, "PAC")]


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [("2cc\tI\n", "2cc\tvi\n", "DC"), ("\tV7\n", "\tV7b\n", "IAC"), ("\tV7\n", "\tIV\n", "PC")],
)
def test_a_corrected_chord_changes_the_cadence(old, new, kind):
    assert found(PERIOD.replace(old, new))[-1] == (8, kind)


def test_corrections_as_people_type_them():
    assert found(PERIOD.replace("\tV7\n", "\tV65\n"))[-1] == (8, "IAC")
    assert table(pipe(PERIOD.replace("*C:", "*Bb:"), "cadence --table"))[-1]["key"] == "B-"
    done = run("cadence", stdin=PERIOD.replace("\tV7\n", "\tG7\n").replace("\tIV\n", "\t4r\n"))
    assert done.status == 0 and "G7 in **harm is no numeral" in done.err


def test_a_threshold_holds_between_fermatas():
    assert len(table(pipe(CHORALE, "cadence --table --threshold 0.01"))) > 4


def test_the_third_on_top_makes_an_imperfect_cadence():
    assert found(PERIOD.replace("2e 2cc", "2g 2ee"))[-1] == (8, "IAC")
    assert found(CHORALE.replace("2.g;", "2.b;"))[-1] == (8, "IAC")


@pytest.mark.parametrize("method", ["", " --method paper"])
def test_harman_in_the_pipe_changes_nothing(method):
    text = CHORALE.replace(";", "")
    alone = pipe(text, "cadence --table" + method)
    assert alone == pipe(text, "harman" + method, "cadence --table" + method)
    assert table(alone)[-1]["cadence"] == "PAC"


def test_phrases_and_marks():
    out = pipe(CHORALE, "cadence --phrases --mark")
    assert tokens(out, "cadence") == ["HC", "PAC", "DC", "PAC"]
    assert [token for token in tokens(out, "kern") if "}" in token] == ["4a;}@", "4dd;}@", "4g;}@", "2.g;}@"]
    assert out.count("{") == 16
    assert pipe(out, "cadence --mark --replace") == out


def test_a_parts_own_phrases_stay_unless_replaced():
    own = CHORALE.replace("4d\t4g\n=1", "4d\t{4g\n=1").replace("2.g;", "2.g;}")
    assert pipe(own, "cadence --phrases").count("{") == 3 * 4 + 1
    assert pipe(own, "cadence --phrases --replace") == pipe(CHORALE, "cadence --phrases")


def test_edge_pieces():
    pieces = humdrum("**kern 1r"), humdrum("**kern 1c+1e"), humdrum("**kern 2c+2e 2d+2f", "**harm ? r")
    assert table(pipe("".join(pieces), "cadence --harmonic --table")) == []


def test_phrase_marks_leave_a_sung_tune_its_verse_lines():
    lied = (EXAMPLES / "lied.krn").read_text()
    alone, marked = (
        table(pipe(lied, *before, "cadindex"))[0] for before in ([], ["cadence --harmonic --phrases"])
    )
    assert (marked["source"], marked["syllables"]) == ("marks", alone["syllables"])
