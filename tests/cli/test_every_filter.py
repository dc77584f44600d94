"""What holds for every filter, on every kind of input."""

import random
import re

import pytest
from generated import score_with_paths
from humlib import humlib_each
from support import EXAMPLES, humdrum, pipe, run, table, without_spines

from humcad.humdrum.stream import cut
from humcad.score.score import Score

FILTERS = {
    "rhyme": "rhyme",
    "rhyme --scheme": "scheme",
    "trigrams": "trigram",
    "cadfeat": "cadfeat",
    "cadence": "cadence",
    "cadence --method paper": "cadence",
    "harman": "harm",
    "texture": "texture",
    "camerata crotchet": "camerata",
}
every_filter = pytest.mark.parametrize("command", FILTERS)

SONG, CHORALE = ((EXAMPLES / name).read_text() for name in ("song.krn", "chorale.krn"))
GENERATED = [score_with_paths(seed)[0] for seed in range(40)]
EDGES = [
    humdrum("**kern"),
    humdrum("**kern *M4/4 =1 1r =2 1r"),
    humdrum("**kern 4c"),
    humdrum("**kern 4c 4d", "**text la la"),
    humdrum("**kern 8qc 8qd"),
    humdrum("**kern 4r 4r", "**text la la"),
    humdrum("**kern c d e f g"),
    humdrum("**kern *clefX 4e 4e 4e 4e"),
    humdrum("**kern *clefX 4R 4R", "**kern *ITrd1c2 4B- 4c"),
    humdrum("**kern 4c 4d+f 4e 2c+e+g"),
    humdrum("**kern 2C+E+G 2BB+D+G 1C+E+G", "**kern 2e 2d 1c", "**text zo staat laat"),
    humdrum("**text zo staat laat"),
    humdrum("**deg 1 2 3", "**dynam p . f"),
]


def pieces(text):
    return [chunk.text for chunk in cut(text.encode("utf-8", "surrogateescape"))]


def analysis(text, command):
    return [list(row.values())[1:] for row in table(pipe(text, command + " --table"))]


@every_filter
def test_less_the_new_spine_the_output_is_the_input(command):
    given = [SONG, CHORALE, *EDGES, *GENERATED]
    written = pieces(pipe("".join(given), command))
    assert [without_spines(text, FILTERS[command]) for text in written] == given
    assert all(Score.from_text(text).piece.tracks(FILTERS[command]) for text in written)


@every_filter
def test_files_as_people_save_them(command):
    clean = SONG + CHORALE
    saved = [
        clean.replace("\n", "\r\n"),
        "\ufeff" + SONG + "\ufeff" + CHORALE,
        clean.replace("!!!OTL: ", "!!!OTL: caf\udce9 \udcff"),
        clean.replace("\n=", "\n\n="),
        clean.replace("\t", "\t\t"),
        clean.replace("\n", " \n"),
        f"!!!!SEGMENT: a b.krn\n{SONG}!!!!SEGMENT: c.krn\n{CHORALE}",
        re.sub(r"\*-.*\n", "", clean),
        clean.rstrip("\n"),
    ]
    assert analysis("".join(saved), command) == analysis(clean * len(saved), command)
    stray_bytes = "".join(saved[:3])
    assert (
        "".join(without_spines(text, FILTERS[command]) for text in pieces(pipe(stray_bytes, command)))
        == stray_bytes
    )


@every_filter
def test_a_second_run_adds_a_spine_and_replace_does_not(command):
    name = "**" + FILTERS[command]
    once = pipe(SONG + CHORALE, command)
    assert pipe(once, command).count(name) == 2 * once.count(name)
    assert pipe(once, command + " --replace") == once


def test_any_order_gives_the_same_analyses():
    forward = pipe(SONG + CHORALE, *FILTERS)
    backward = pipe(SONG + CHORALE, *reversed(FILTERS))
    for command in ("rhyme", "cadence", "harman", "texture"):
        assert analysis(forward, command) == analysis(backward, command)


@pytest.mark.parametrize("tool", ["extract -i kern", "transpose -b 6", "thru", "myank -m 2-5"])
def test_humlib_reads_the_output_and_its_own_is_read(tool):
    commands = ("rhyme", "cadfeat", "harman", "cadence", "texture", "camerata crotchet")
    given = [SONG, CHORALE]
    with_spines = humlib_each(pieces(pipe("".join(given), *commands)), tool)
    for analysed, plain in zip(with_spines, humlib_each(given, tool), strict=True):
        assert Score.from_text(analysed).events.midi == Score.from_text(plain).events.midi != ()
    pipe("".join(with_spines), *commands)


def damage(chance, text):
    signs = ["\t", "\n", " ", ".", "*^", "*v", "*x", "*+", "*-", "=", "!", "**harm", "%", "0", "[", "]", "q"]
    signs += ["*M0/0", "*M3/0", "*d:", "-", "#", "r", "{", "}", ";", "\udcff", "&#0;", "~", "/", "\0", "99"]
    first = text.index("\n", text.index("**kern")) + 1
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(first, len(text))
        text = text[:at] + chance.choice(signs) + text[at + chance.randint(0, 2) :]
    return text + "\n"


@every_filter
def test_damaged_input_is_analysed_or_refused_and_never_lost(command):
    chance = random.Random(1)
    whole = pieces(pipe(SONG + CHORALE, "rhyme", "trigrams", "harman")) + GENERATED[:6]
    given = "".join(damage(chance, chance.choice(whole)) for _ in range(300))
    done = run(*command.split(), stdin=given)
    assert done.status == 1
    assert "internal error" not in done.err
    assert all(re.match(r"\w+: ", line) for line in done.err.split("\n")[:-1])
    kept = iter(done.out)
    assert all(character in kept for character in given)
