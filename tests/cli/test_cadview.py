from xml.etree.ElementTree import fromstring

import browser
import pytest
from support import EXAMPLES, humdrum, pipe, run

HOSTILE = "</script><img src=x onerror=document.title=1>"
SONG = (EXAMPLES / "song.krn").read_text()


def test_one_piece_gives_svg_of_the_width_asked():
    out, err, status = run("cadview", "--width", 700, stdin=SONG)
    assert (fromstring(out).get("width"), err, status) == ("700", "", 0)


def test_html_on_request():
    assert pipe(SONG, "cadview --html").startswith("<!DOCTYPE html>")


def test_no_input():
    assert run("cadview") == ("", "cadview: there is no piece to draw\n", 1)


@pytest.fixture(scope="module")
def drawn():
    song = pipe(SONG, "rhyme", "cadence")
    chorale = pipe((EXAMPLES / "chorale.krn").read_text(), "harman", "cadence", "texture")
    hostile = f"!!!OTL: {HOSTILE}\n" + humdrum("**kern 4c 4d", "**text </svg><b>é &lt;!--")
    return run("cadview", stdin=song + chorale + "!!!OTL: Words\n" + humdrum("**text la") + hostile)


def test_a_piece_that_cannot_be_drawn_is_reported_and_the_rest_are_drawn(drawn):
    assert drawn.err.endswith(": there are no **kern notes or rests to draw\n")
    assert (drawn.status, drawn.out.count('"picture":'), drawn.out.count('"fault":')) == (1, 3, 1)


@pytest.mark.skipif(not browser.CHROMIUM, reason="needs chromium")
def test_the_page_in_a_browser(drawn, tmp_path):
    (tmp_path / "page.html").write_text(drawn.out)
    with browser.page(tmp_path / "page.html") as evaluate:

        def titles():
            return evaluate(
                "[...document.querySelectorAll('tbody tr')].map((row) => row.cells[1].textContent)"
            )

        def search(words):
            evaluate(f"one('#search').value = {words!r}; one('#search').dispatchEvent(new Event('input'))")
            return titles()

        def after(action):
            changed = "new MutationObserver(done).observe(one('#score'), { childList: true })"
            evaluate(f"open(current).then(() => new Promise((done) => {{ {changed}; {action} }}))")
            return evaluate("one('#score').textContent").replace("\xa0", " ")

        listed = titles()
        assert listed[2:] == ["Words", HOSTILE]
        assert "</svg><b>é" in after("one('tbody').rows[3].click()")
        assert evaluate("[document.title, document.querySelectorAll('img, b').length]") == ["cadview", 0]
        up = "one('#search').dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowUp', bubbles: true }))"
        assert after(up).startswith("Not drawn")
        for expected in ("PAC", "vaart"):
            assert expected in after(up)
            assert evaluate("one('#score use').getBBox().width") > 0
            assert evaluate(browser.OVERLAPS) == []

        assert search("PAARD molen") == listed[:1]
        assert search('"HC PAC"') == listed[1:2]
        assert search("") == listed
        evaluate("one('thead tr').cells[1].click()")
        rising = titles()
        evaluate("one('thead tr').cells[1].click()")
        assert (rising[0], rising[-1], titles()) == (HOSTILE, "Words", rising[::-1])
        assert evaluate("performance.getEntriesByType('resource').length") == 0
