"""The page in real browsers, worked as a user would."""

import json
import random
import re
import shutil
import subprocess
from functools import cache
from xml.etree.ElementTree import fromstring

import browser as browsers
import pytest
from support import EXAMPLES, humdrum, pipe, run, table, tokens, without_spines

HOSTILE = "</script><!--<img src=x onerror=document.title=1>-->"
TUNE = "*G: *M2/4 4g 4a =2 [4b 4b] =3 4r 4a =4 4f# 4g =="
BRACED = TUNE.replace("4g 4a", "{4g 4a").replace("4g ==", "4g} ==")
ENDS = "**cadence * * . . =2 . . =3 . . =4 . 1+0.99 =="
WORDS = "**text * * the day =2 is . =3 . a- =4 -way . =="
CHORALE = (
    "**kern * *M2/4 ! 4C 4F =2 4G 4C ==",
    "**kern * *M2/4 !LO:TX:t=p 4e 4d =2 4B 4c ==",
    "**harm *C: * ! I+0.9 iib+0.4 =2 V+0.6 I+0.99 ==",
    "**cadence * * ! . . =2 . PAC+0.95 ==",
)


@pytest.fixture(scope="module", params=browsers.PROGRAMS)
def browser(request):
    if not browsers.PROGRAMS[request.param]:
        pytest.skip(f"needs {request.param}")
    with browsers.running(request.param) as running:
        yield running


@cache
def page_of(text):
    return run("cadview", "--html", stdin=text).out


@pytest.fixture
def show(browser, tmp_path):
    def opened(text, address=""):
        (tmp_path / "page.html").write_text(page_of(text))
        browser.open(tmp_path / "page.html", address)

    yield opened
    assert browser.evaluate("performance.getEntriesByType('resource').length") == 0
    browser.evaluate(
        "[localStorage.clear(), sessionStorage.clear(), pieces.forEach((piece) => delete piece.work)]"
    )
    browser.resize(1366, 768)


def saved(browser):
    browser.press("s", control=True)
    return browser.downloaded()[1].decode("utf-8", "surrogateescape")


def click_note(browser, number):
    browser.click("[data-note] use[href^='#E0A']", number)


def enter(browser, key, text):
    """Type over the field that a key opens."""
    browser.press(key)
    browser.press("Backspace")
    browser.type(text)
    browser.press("Enter")


def opened(browser):
    return browser.until("view.model && view.piece.name")


def test_a_phrase_end_goes_into_the_spine_and_the_braces(browser, show):
    song = humdrum("**kern " + BRACED, ENDS)
    show(song)
    click_note(browser, 3)
    assert sorted(browser.texts("[data-label] text")) == ["1", "3"]
    text = saved(browser)
    assert text == song.replace("[4b\t.", "[4b\t3").replace("4b]", "4b]}").replace("4r\t.\n4a", "4r\t.\n{4a")
    assert table(pipe(text, "cadindex"))[0]["cadences"] == "3 1"

    show(text)
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", " "):
        browser.press(key)
    assert saved(browser) == song
    click_note(browser, 6)
    assert browser.texts("#message") == ["The final note always ends a phrase."]


@pytest.mark.parametrize("record", ["*G:", "*"])
def test_a_corrected_key_gives_a_song_other_degrees(browser, show, record):
    song = humdrum("**kern " + BRACED.replace("*G:", record), ENDS)
    show(song)
    click_note(browser, 1)
    enter(browser, "k", "E minor")
    assert sorted(browser.texts("[data-label] text")) == ["3", "4"]
    assert browser.texts("td.key, td.cadences") == ["e", "4 3"]
    text = saved(browser)
    assert (tokens(text, "cadence"), re.findall(r"\*\w:", text)) == (["4", "3"], ["*e:"])
    assert table(pipe(text, "cadindex"))[0]["key"] == "e"


def test_a_song_gets_the_spines_that_it_lacks(browser, show):
    song = humdrum("**kern " + TUNE, WORDS)
    show(song)
    click_note(browser, 1)
    enter(browser, "r", "A")
    browser.click("[data-sung]", 3)
    browser.type("a")
    browser.press("Enter")
    assert " ".join(browser.texts("[data-sung]")).split() == ["the", "daya", "is", "a", "waya"]
    text = saved(browser)
    assert text.startswith("**kern\t**text\t**rhyme\t**cadence\n") and "\n4g\t.\ta\t1\n" in text
    assert (tokens(text, "cadence"), tokens(text, "rhyme")) == (["2", "1"], ["a", "a"])
    assert without_spines(text, "cadence", "rhyme") == song


def test_untidy_bytes_are_saved_as_they_came(browser, show):
    song = humdrum("**kern " + BRACED, WORDS.replace("day", "d\udce4y"), ENDS)
    song = f"\ufeff!!!OTL: {HOSTILE}\udcff\nprose\n" + song.replace("\t", " \t\t").replace("\n", "\t\r\n")
    stream = (
        song + "\n!!!!SEGMENT: bad\n**kern\n4c\t4d\n*-\n!!!!SEGMENT: last\n" + humdrum("**kern 4c").strip()
    )
    show(stream)
    assert saved(browser) == stream
    click_note(browser, 1)
    expected = stream.replace("4a \t\td\udce4y \t\t.", "4a} \t\td\udce4y \t\t2").replace("[4b", "{[4b")
    assert saved(browser) == expected
    assert browser.texts("td.title")[0].startswith(HOSTILE)
    assert browser.texts("td.fault")[1] == "Not drawn: line 3: found 2 fields where there are 1 spines"
    assert browser.evaluate("document.querySelectorAll('img').length") == 0


def test_random_corrections_leave_braces_paired_at_the_ends(browser, show):
    notes = ["{4c", "4d", "4e}", "{4f", "4g 4b", "4a", "4b}", "{4cc", "4g", "4c}"]
    degrees = [".", ".", "3", ".", ".", ".", "7", ".", ".", "1"]
    show(
        humdrum(
            "**kern *C: " + " ".join(note.replace(" ", "+") for note in notes),
            "**cadence * " + " ".join(degrees),
        )
    )
    chance = random.Random(1)
    for _ in range(25):
        script = f"(moveCursor({2 + chance.randrange(9)}), markEnd(), correctedBytes(view.piece))"
        text = browser.evaluate(script + ".then((bytes) => new TextDecoder().decode(bytes))")
        rows = [line.split("\t") for line in text.splitlines()[2:-1]]
        ends = [degree != "." for _, degree in rows]
        assert [note.count("}") for note, _ in rows] == ends
        assert [note.count("{") for note, _ in rows] == [True, *ends[:-1]]


def test_numerals_keys_and_cadences(browser, show):
    chorale = humdrum(*CHORALE)
    show(chorale)
    browser.press("ArrowRight")
    enter(browser, "k", "")
    browser.press("ArrowRight")
    enter(browser, "Enter", "viiø65/V")
    enter(browser, "k", "Bb")
    browser.press("ArrowRight")
    browser.press("Delete")
    enter(browser, "c", "hc")
    assert sorted(browser.texts("[data-label] text")) == ["B♭: viiø65/V", "HC", "I", "I", "PAC"]
    assert saved(browser) == (
        chorale.replace("*\t*\t*C:\t*\n", "")
        .replace("4F\t4d\tiib 0.4", "*\t*\t*B-:\t*\n4F\t4d\tviio7b/V")
        .replace("V 0.6\t.", ".\tHC")
    )


def test_a_score_gets_numerals_and_cadences_that_it_lacks(browser, show):
    chorale = humdrum(*CHORALE[:2])
    show(chorale)
    enter(browser, "Enter", "I6")
    enter(browser, "c", "PC")
    text = saved(browser)
    assert "\n*\t*\t*C:\t*\n!\t!LO:TX:t=p\t!\t!\n4C\t4e\tIb\tPC\n" in text
    assert without_spines(text, "harm", "cadence") == chorale


def test_other_commands_follow_what_is_saved(browser, show, tmp_path):
    show(humdrum(*CHORALE))
    click_note(browser, 1)
    enter(browser, "Enter", "ii65")
    assert "ii65" in pipe(saved(browser), "fromkern --to romantext")

    show(pipe((EXAMPLES / "song.krn").read_text(), "cadence --confidence --phrases"))
    click_note(browser, 2)
    text = saved(browser)
    trained = run("cadtrain", "--epochs", 1, "-o", tmp_path / "mine.npz", stdin=text)
    assert trained.status == 0 and "differ" not in trained.err
    assert table(pipe(text, "cadindex --lines"))[0]["notes"] == "3"


def test_braces_follow_the_cadences_of_several_voices(browser, show):
    bass, top = (
        spine.replace(" 4C 4F", " {4C 4F").replace(" 4e", " {4e").replace(" ==", "} ==")
        for spine in CHORALE[:2]
    )
    show(humdrum(bass, top, *CHORALE[2:]))
    click_note(browser, 1)
    enter(browser, "c", "HC")
    assert "4F}\t4d}\tiib 0.4\tHC\n=2\t=2\t=2\t=2\n{4G\t{4B\t" in saved(browser)


def test_a_label_that_cannot_be_read_is_refused_with_the_cause(browser, show):
    chorale = humdrum(*CHORALE)
    show(chorale)
    refused = [
        ("Enter", "V8", "“8” cannot follow V"),
        ("Enter", "<b>", "a chord starts with"),
        ("Enter", "Id", "“d” cannot follow I"),
        ("Enter", "V/V7", "“V7” is no key"),
        ("k", "H", "“H” is no key"),
        ("c", "constructor", "is no cadence"),
    ]
    for key, text, cause in refused:
        enter(browser, key, text)
        assert cause in browser.texts("#message")[0]
        browser.press("Escape")
    assert saved(browser) == chorale


def test_undo_reload_and_the_warning(browser, show):
    song = humdrum("**kern " + TUNE, ENDS)
    leaving_warns = "!dispatchEvent(new Event('beforeunload', { cancelable: true }))"
    show(song)
    assert not browser.evaluate(leaving_warns)
    click_note(browser, 0)
    click_note(browser, 1)
    browser.press("x")
    assert browser.evaluate(leaving_warns)
    show(song)
    assert browser.texts("td.state, td.cadences") == ["✓ checked, corrected", "1 2 1"]
    browser.press("z", control=True)
    browser.press("z", control=True)
    assert browser.texts("td.state, td.cadences") == ["corrected", "1 1"]
    browser.press("y", control=True)
    assert tokens(saved(browser), "cadence") == ["1", "2", "1 0.99"]
    assert not browser.until(f"[{leaving_warns}]")[0]
    browser.click("#revert")
    assert saved(browser) == song


def test_one_key_goes_from_doubt_to_doubt_across_pieces(browser, show):
    sure = humdrum("**kern " + TUNE, ENDS)
    show(humdrum(*CHORALE) + sure + sure.replace("0.99", "0.3"))

    def next_doubt():
        before = browser.evaluate("view.line")
        browser.press("d")
        browser.until(f"view.line !== null && view.line !== {json.dumps(before)}")
        return opened(browser), browser.texts("#editor b")[0]

    assert browser.texts("[data-label]:has(rect) text") == ["ii6?", "V?"]
    assert [next_doubt(), next_doubt()] == [("1", "bar 1, beat 2"), ("1", "bar 2, beat 1")]
    enter(browser, "Enter", "V7")
    assert next_doubt() == ("3", "bar 4, beat 2")
    browser.press("x")
    assert next_doubt() == ("1", "bar 1, beat 2")
    browser.click("#save-checked")
    assert browser.downloaded() == ("checked.krn", sure.replace("0.99", "0.3").encode())


def named(name, title, key, *degrees):
    piece = humdrum(f"**kern *{key}: " + "4c " * len(degrees), "**cadence * " + " ".join(degrees))
    return f"!!!!SEGMENT: /home/me/songs/{name}\n!!!OTL: {title}\n" + piece.replace("#", "+")


CORPUS = (
    named("a.krn", "In ’s-Hertogenbosch", "G", "5", "2", "1")
    + named("b.krn", "Abbey song", "B-", "3", "7#", "1")
    + named("c.krn", "Über die Brücke", "b-", "3", "7", *["1"] * 45, "6-")
)


def test_search(browser, show):
    show(CORPUS)
    searches = {
        "'s-Hertogenbosch": "a",
        "“5 2 1”": "a",
        "‘5 2 1’": "a",
        "3 ♯7": "b",
        "7+": "b",
        "Bb": "b",
        "b♭": "c",
        '"3 7"': "c",
        "song": "b",
        "♭6": "c",
        "uber BRUCKE": "c",
        "home": "",
        "( [ \\": "",
        "state:unchecked": "abc",
    }
    for query, expected in searches.items():
        browser.evaluate(f"searchFor({json.dumps(query)})")
        assert "".join(name[0] for name in browser.texts("td.piece")) == expected, query
    assert "home" not in browser.evaluate("document.body.innerText + document.title + location.hash")


def test_keys_and_the_address(browser, show):
    show(CORPUS)
    browser.click("#score svg")
    browser.press("ArrowDown")
    assert opened(browser) == "b.krn"
    browser.click("thead button")
    browser.click("thead button")
    browser.press("/")
    browser.type("3")
    browser.press("Enter")
    assert opened(browser) == "c.krn"
    show(CORPUS, browser.evaluate("location.hash"))
    assert (opened(browser), browser.texts("td.piece")) == ("c.krn", ["c.krn", "b.krn"])
    show(CORPUS, "#2")
    assert opened(browser) == "b.krn"
    show(CORPUS, "#999")
    assert browser.texts("#score") == ["This page has no piece 999."]


def test_a_click_on_a_family_lists_its_songs(browser, show):
    songs = [path.read_text() for path in sorted((EXAMPLES / "songs").glob("*.krn"))]
    stream = "".join(f"!!!!SEGMENT: /home/me/{number}.krn\n{song}" for number, song in enumerate(songs))
    families = {row["piece"][9:]: row["family"] for row in table(pipe(stream, "cadindex --families"))}
    show(stream)
    browser.click("td.family")
    relatives = sorted(name for name, family in families.items() if family == families["0.krn"])
    assert browser.texts("td.piece") == relatives and 1 < len(relatives) < len(songs)
    assert "home" not in browser.evaluate("document.body.innerText")


def test_a_query_is_named_and_its_matches_are_stepped_through(browser, show):
    duet = humdrum(
        '**kern *I"Viola *M4/4 ' + "4c 4d 4e 4f = " * 60 + "4c 4b",
        '**kern *I"Flute * ' + "4g 4a 4g 4a = " * 60 + "4g 4g",
    )
    show(pipe(duet + humdrum("**kern 4c") + duet.replace("4d", "4b", 1), "camerata B4"))
    in_sight = (
        "((box) => box.top > 0 && box.bottom < innerHeight)(one('.current-match').getBoundingClientRect())"
    )
    assert browser.texts("#match") == ["1 of 1"] and browser.evaluate(in_sight)
    assert browser.texts("#query, #matches li") == ["“B4”", "1. bar 61, beat 2 · Viola"]
    band, staves = browser.evaluate("[one('[data-match]').y.baseVal.value, view.strips.at(-1).staves]")
    assert staves["1"][1] < band < staves["0"][0]
    for expected in ("1 of 2", "2 of 2"):
        browser.press("n")
        browser.until(f"one('#match').textContent === '{expected}'")
        assert opened(browser) == "3" and browser.evaluate(in_sight)


@cache
def analysed_examples():
    song, chorale = ((EXAMPLES / name).read_text() for name in ("song.krn", "chorale.krn"))
    return pipe(song, "rhyme", "cadence") + pipe(chorale, "harman", "cadence", "texture")


@pytest.mark.parametrize("width", [390, 1366])
def test_the_picture_fits_the_window_and_can_be_read(browser, show, width):
    browser.resize(width, 768)
    for address in ("#1", "#2"):
        show(analysed_examples(), address)
        assert browser.evaluate(browsers.OVERLAPS) == []
        assert browser.evaluate("one('#score use').getBBox().width") > 0
        assert browser.evaluate("all('html, #sheet').every((box) => box.scrollWidth <= box.clientWidth)")
        assert browser.evaluate("one('[data-label] text').getScreenCTM().a * settings.sizes.text") > 13


def test_a_score_is_saved_as_svg_with_its_corrections(browser, show):
    show(humdrum("**kern " + TUNE, WORDS.replace("day", "</svg>&"), ENDS))
    click_note(browser, 1)
    browser.click("#save-svg")
    name, data = browser.downloaded()
    svg = fromstring(data)
    words = ["".join(text.itertext()) for text in svg.iterfind(".//{*}text")]
    assert name == "1.svg" and {"</svg>&", "2"} <= set(words)
    glyphs = {"#" + glyph.get("id") for glyph in svg.iterfind("{*}defs/{*}g")}
    assert {use.get("href") for use in svg.iterfind(".//{*}use")} == glyphs


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
def test_a_print_starts_on_the_first_page_and_breaks_between_systems(browser, show):
    """The words of the top and the bottom staff of a system must come on one page."""
    bars = range(70)
    spines = []
    for word in ("low", "mid", "top"):
        spines += [
            "**kern *M4/4 " + "2c 2d = " * len(bars),
            "**text * " + "".join(f"{word}{n} . = " for n in bars),
        ]
    show("!!!!SEGMENT: /home/me/a.krn\n!!!OTL: Printed\n" + humdrum(*spines))
    text = subprocess.run(["pdftotext", "-", "-"], input=browser.pdf(), capture_output=True).stdout.decode()
    pages = [
        [sorted(map(int, re.findall(word + r"(\d+)", page))) for word in ("top", "low")]
        for page in text.split("\f")[:-1]
    ]
    assert len(pages) > 1 and "Printed" in text.split("\f")[0] and "home" not in text
    assert all(top and top == low for top, low in pages)
    assert [number for top, _ in pages for number in top] == list(bars)
