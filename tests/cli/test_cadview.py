import re
import zlib
from base64 import b64decode
from xml.etree.ElementTree import fromstring

import pytest
from support import EXAMPLES, humdrum, pipe, run

SONG = (EXAMPLES / "song.krn").read_text()


def test_one_piece_gives_svg_of_the_width_asked():
    out, err, status = run("cadview", "--width", 700, stdin=SONG)
    assert (fromstring(out).get("width"), err, status) == ("700", "", 0)


def test_html_on_request():
    assert pipe(SONG, "cadview --html").startswith("<!DOCTYPE html>")


def test_no_input():
    assert run("cadview") == ("", "cadview: there is no piece to draw\n", 1)


def test_bars_and_inversions():
    chorale = humdrum(
        "**kern *M2/4 =1 2C =2 2BB =3 2C", "**kern * =1 2e =2 2f =3 2e", "**harm *C: =1 I =2 V7b =3 vi"
    )

    def words(options):
        return "".join(fromstring(pipe(chorale, "cadview " + options)).itertext()).replace("\xa0", " ")

    assert words("--bars 2").endswith("C: V65")
    assert words("--bars 2- --inversions letters").endswith("C: V7bvi")
    assert run("cadview", "--bars", "7-9", stdin=chorale) == (
        "",
        "cadview: <stdin>:1: --bars, but the piece has only bars 1 to 3\n",
        1,
    )


@pytest.mark.parametrize("options", ["--bars 9-3", "--bars x", "--inversions roman", "--doubt 2"])
def test_wrong_usage(options):
    assert run("cadview", *options.split(), stdin=SONG).status == 2


def test_a_piece_that_cannot_be_drawn_is_reported_and_the_rest_are_drawn():
    drawn = run("cadview", stdin=SONG + humdrum("**text la") + SONG)
    assert drawn.err.endswith(": there are no **kern notes or rests to draw\n")
    assert (drawn.status, drawn.out.count('class="piece"'), drawn.out.count('"fault":')) == (1, 3, 1)


def test_a_page_to_publish_holds_no_folder_even_packed():
    page = pipe("!!!!SEGMENT: /home/somebody/songs/one.krn\n" + SONG, "cadview --read-only")
    packed = re.search(r"</script><!--(.*?)-->", page)[1].split()
    assert '"one.krn"' in page
    assert "somebody" not in page + "".join(zlib.decompress(b64decode(part)).decode() for part in packed)


def test_compare_draws_one_picture_and_goes_with_no_option_of_the_page():
    songs = [EXAMPLES / "songs" / name for name in ("ferry.krn", "boatman.krn")]
    words = "".join(fromstring(run("cadview", "--compare", *songs).out).itertext()).replace("\xa0", " ")
    assert "The ferryman" in words and "The boatman" in words and str(EXAMPLES) not in words
    assert run("cadview", "--compare", "--html", *songs).status == 2


def test_a_song_of_a_cycle_is_listed_with_its_own_title():
    assert "Six songs: The lark" in pipe(
        "!!!OTL: Six songs\n!!!OMD: The lark\n**kern\n4c\n*-\n", "cadview --html"
    )
