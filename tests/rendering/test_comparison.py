from xml.etree.ElementTree import fromstring

from support import EXAMPLES, humdrum, run, table

from humcad.rendering.comparison import CHANGED, SAME

SONGS = EXAMPLES / "songs"
SVG = "{http://www.w3.org/2000/svg}"


def bands(picture, colour):
    """Those on notes, after the legend's."""
    return [rect for rect in fromstring(picture).iter(SVG + "rect") if rect.get("fill") == colour][1:]


def test_the_picture_marks_the_pairs_of_the_table_in_columns():
    done = run("cadview", "--compare", "ferry.krn", "boatman.krn", cwd=SONGS)
    assert (done.status, done.err) == (0, "")
    relations = [
        row["relation"]
        for row in table(run("cadindex", "--align", "ferry.krn", "boatman.krn", cwd=SONGS).out)
    ]
    assert len(bands(done.out, SAME)) == 2 * relations.count("same") > 40
    assert len(bands(done.out, CHANGED)) == 2 * relations.count("changed") > 0
    assert "moved down 2 semitones" in " ".join(done.out.split())
    letters = ["".join(text.itertext()) for text in fromstring(done.out).iter(SVG + "text")]
    assert letters.count("B") == 1 + 4


def test_titles_and_words_stay_text():
    piece = "!!!OTL: <script>&\n" + humdrum(
        "**kern {4c 8.d 16e 12f 12g 12a 0c}", "**text <b>x &amp a b c d e"
    )
    done = run("cadview", "--compare", "--width", 400, stdin=piece * 3)
    assert done.status == 0 and "<script>&" in "".join(fromstring(done.out).itertext())
    assert "<script" not in done.out and "<b>" not in done.out


def test_it_needs_two_tunes():
    for stream, cause in ((["4c"], "from 2 to 26"), (["4c", "4r"], "has no notes")):
        done = run("cadview", "--compare", stdin="".join(humdrum(f"**kern {notes}") for notes in stream))
        assert (done.status, done.out) == (1, "") and cause in done.err


def test_a_line_that_only_one_tune_has_stands_alone_under_its_letter():
    lines = "{4c 4d 4e 4g 4a 4g 4e 2d} {4c 4e 4a 4g 4f 4e 4d 2c}"
    longer = lines + " {8cc 8cc 8cc 8g 8g 8g 2cc}"
    done = run(
        "cadview", "--compare", stdin="".join(humdrum(f"**kern *C: *M4/4 {n}") for n in (lines, longer))
    )
    letters = ["".join(text.itertext()) for text in fromstring(done.out).iter(SVG + "text")]
    assert "".join(letter for letter in letters if letter in ("A", "B")) == "AB" + "AB" * 2 + "B"
