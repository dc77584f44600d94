"""The command, its task files, and every example in its manual."""

import re
import shlex
from xml.etree import ElementTree

import pytest
from support import EXAMPLES, ROOT, humdrum, pipe, run, table, tokens

from humcad.query.parsing.parser import parse
from humcad.query.search.evaluate import search
from humcad.query.spine import read_matches
from humcad.score.score import Score

TUNE = humdrum("**kern *M3/4 4g =7 4c 8d 8e 4c =8 12c 12d 12e 2c ==")
MANUAL = (ROOT / "man" / "man1" / "camerata.1").read_text(encoding="utf-8")


def plain(roff):
    return roff.replace("\\-", "-").replace("\\(aq", "'").replace("\\(dq", '"').replace("\\&", "")


def test_the_spine_numbers_matches_that_overlap():
    out, err, status = run("camerata", "rising second", stdin=TUNE)
    assert (err, status) == ("", 0)
    assert tokens(out, "camerata") == ["[1", "1] [2", "2]", "[3", "3] [4", "4]"]
    assert re.sub(r"\t.*", "", out.replace("*\t*query:rising second\n", "")) == TUNE


def test_a_match_goes_on_while_other_voices_move():
    text = humdrum("**kern 2.C . .", "**kern 4e 4f 4e")
    assert tokens(run("camerata", "C or F", stdin=text).out, "camerata") == ["[1", "1 [2]", "1]"]


def test_the_table_has_written_bars_and_exact_times():
    rows = table(run("camerata", "--table", "D", stdin=TUNE).out)
    assert [list(row.values())[1:] for row in rows] == [
        ["[3/4,6,7:7-7:9]", "2", "5/2", "1", "7", "2", "7", "2.5", "spine 1", "D4"],
        ["[3/4,6,8:3-8:4]", "13/3", "14/3", "2", "8", "1.3333", "8", "1.6667", "spine 1", "D4"],
    ]


def test_mark_colours_the_notes_found():
    out = run("camerata", "--mark", "G then C", stdin=TUNE).out
    assert tokens(out, "kern")[:3] == ["4g@", "4c@", "8d"]
    assert "!!!RDF**kern: @ = marked note" in out


def test_a_corpus_is_counted_and_listed(tmp_path):
    (tmp_path / "a.krn").write_text(TUNE)
    (tmp_path / "b c.krn").write_text(humdrum("**kern 4d"))
    files = ("a.krn", "b c.krn")
    assert run("camerata", "-c", "C", *files, cwd=tmp_path).out == "a.krn\t4\nb c.krn\t0\n"
    assert run("camerata", "how many Cs", *files, cwd=tmp_path).out == "a.krn\t4\nb c.krn\t0\n"
    assert run("camerata", "-l", "C", *files, cwd=tmp_path).out == "a.krn\n"


def test_an_empty_answer_says_how_the_query_was_read():
    out, err, status = run("camerata", "-c", "F sharp", stdin=TUNE)
    assert (out.split()[-1], err, status) == ("0", "camerata: nothing matches [note: F#]\n", 0)
    assert run("camerata", "-c", "F sharp", stdin=TUNE + humdrum("**kern 4f#")).err == ""
    assert run("camerata", "-l", "F sharp", stdin=TUNE).err == ""


@pytest.mark.parametrize(("query", "lack"), [("crescendo", "dynamics"), ("melisma", "lyrics")])
def test_an_empty_answer_says_what_is_not_encoded(query, lack):
    assert run("camerata", "-c", query, stdin=TUNE + TUNE).err.count(f"no {lack} encoded") == 1


@pytest.mark.parametrize("query", ["Where is the scale?", "Is there a scale?", "the last scale"])
def test_a_second_reading_is_named_and_gives_no_rows(query):
    out, err, _ = run("camerata", "--table", query, stdin=humdrum("**kern 4c 4d 4e 4f 4c"))
    assert not table(out) and "no match: a scale has five notes or more" in err


@pytest.mark.parametrize(
    ("arguments", "is_expected"),
    [
        (["Where does it leap a ninth?"], True),
        (["the trill"], True),
        (["Where are there any trills?"], False),
        (["Is the last note a D?"], False),
        (["-c", "the trill"], False),
        (["-l", "the trill"], False),
    ],
)
def test_a_match_that_is_taken_for_granted_and_not_found_is_reported_but_no_failure(arguments, is_expected):
    _, err, status = run("camerata", *arguments, stdin=TUNE)
    assert (status, "cannot answer" in err) == (0, is_expected)


def test_a_question_for_a_name_prints_the_table():
    assert [row["answer"] for row in table(run("camerata", "What is the highest note?", stdin=TUNE).out)] == [
        "G4"
    ]
    assert run("camerata", "-c", "name the highest note", stdin=TUNE).out == "1\t1\n"
    assert "**camerata" in run("camerata", "--mark", "which note is highest", stdin=TUNE).out


def test_the_spine_keeps_the_query_and_each_match_s_parts():
    text = humdrum("**kern 4c 4d 4c", "**kern 4e 4c 4c")
    out = run("camerata", "the  note\tC", stdin=text).out
    score = Score.from_text(out)
    query, matches = read_matches(score, score.analysis("camerata"))
    assert (query, [each.parts for each in matches]) == ("the note C", [{0}, {1}, {0, 1}])
    rows = (line.rpartition("\t")[0] + "\n" for line in out.splitlines())
    assert "".join(row for row in rows if row != "*\t*\n") == text


@pytest.mark.parametrize("query", ["tonic chord", "chord of G major", "Ib"])
def test_its_own_harmony_is_what_harman_writes(query):
    text = (EXAMPLES / "lullaby.krn").read_text(encoding="utf-8")
    assert (
        run("camerata", "--table", query, stdin=text).out
        == run("camerata", "--table", query, stdin=run("harman", stdin=text).out).out
    )


def test_k_keeps_to_one_spine():
    assert (
        run("camerata", "-c", "-k", "2", "C", stdin=humdrum("**kern 4c 4c", "**kern 4c 4d")).out == "1\t1\n"
    )


def test_a_query_that_is_not_understood_exits_2():
    out, err, status = run("camerata", "dotted crochet G", stdin=TUNE)
    assert (out, status) == ("", 2)
    assert err.splitlines() == [
        'camerata: unknown word "crochet"; did you mean "crotchet"?',
        "  dotted crochet G",
        "         ^^^^^^^",
    ]


@pytest.mark.parametrize(("part", "status"), [("oboe", 1), ("banana", 2)])
def test_a_piece_without_the_part_passes_through(part, status):
    text = humdrum('**kern *I"Flute 4c')
    message = f'camerata: <stdin>:1: the score has no part "{part}"; its parts are "Flute"\n'
    assert run("camerata", "C in the " + part, stdin=text) == (text, message, status)


def test_a_query_of_notes_does_not_import_numpy(monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    err = run("camerata", "--table", "rising third then a crotchet C", stdin=TUNE).err
    assert "humcad.query.tree" in err and "numpy" not in err


def test_help_fits_a_screen():
    lines = run("camerata", "-h").out.splitlines()
    assert len(lines) <= 26 and max(map(len, lines)) <= 80


def test_a_task_file_is_answered_in_full_and_scored(tmp_path):
    (tmp_path / "tune.krn").write_text(TUNE)
    asked = [("tune.krn", "minum C"), ("tune.krn", "zebra &amp; C"), ("lost.krn", "C"), ("tune.krn", "G")]
    questions = "".join(
        f'<question number="{number}" music_file="{score}" divisions="2" type="t{number}">'
        f"<text>{text}</text></question>"
        for number, (score, text) in enumerate(asked, 1)
    )
    (tmp_path / "task.xml").write_text(f"<questions>{questions}</questions>")
    out, err, status = run("camerata", "--questions", tmp_path / "task.xml")
    assert status == 1
    assert 'question 1: read "minum" as "minim"' in err and "question 2" in err and "question 3" in err
    answers = [list(question.find("answer")) for question in ElementTree.fromstring(out)]
    assert list(map(len, answers)) == [1, 0, 0, 1]
    start = {"beats": "3", "beat_type": "4", "divisions": "2", "bar": "8", "offset": "3"}
    sides = {"start": start, "end": start | {"offset": "6"}}
    assert answers[0][0].attrib == {
        f"{side}_{name}": value for side in sides for name, value in sides[side].items()
    }

    (tmp_path / "gold.xml").write_text(out.replace('end_offset="6"', 'end_offset="5"'))
    total, first = table(run("cadeval", "--gold", tmp_path / "gold.xml", stdin=out).out)[:2]
    assert (total["category"], total["beat_f"], total["measure_f"]) == ("all", "0.5", "1")
    assert (first["category"], first["beat_f"]) == ("t1", "0")


@pytest.mark.parametrize(
    "text",
    [
        "<questions>",
        "<score/>",
        '<!DOCTYPE q [<!ENTITY e SYSTEM "other.txt">]><q><question><text>&e;</text></question></q>',
    ],
)
def test_a_bad_task_file_gets_a_message(tmp_path, text):
    (tmp_path / "other.txt").write_text("C")
    (tmp_path / "task.xml").write_text(text)
    out, err, status = run("camerata", "--questions", "task.xml", cwd=tmp_path)
    assert (out, status) == ("", 1) and err.startswith("camerata: task.xml: not ")


def displays():
    return [plain(block).splitlines() for block in re.findall(r"^\.EX\n(.*?)^\.EE", MANUAL, re.M | re.S)]


@pytest.mark.parametrize(
    "lines", [block for block in displays() if block[0].startswith("$ ")], ids=lambda lines: lines[0]
)
def test_a_command_in_the_manual(lines):
    """Its output starts with the lines shown, whose tabs the page sets as spaces."""
    text = errors = ""
    for command in lines[0][2:].split(" | "):
        text, errors, _ = run(*shlex.split(command), stdin=text, cwd=EXAMPLES)
    shown = [line.split() for line in lines[1:]]
    assert [line.split() for line in (errors + text).splitlines()][: len(shown)] == shown
    assert text or shown


@pytest.mark.parametrize(
    "query", [line for block in displays() if not block[0].startswith("$ ") for line in block]
)
def test_a_query_in_the_manual_finds_a_passage(query):
    pattern = parse(query).pattern
    for name in ("lullaby.krn", "chorale.krn"):
        score = Score.from_text((EXAMPLES / name).read_text(encoding="utf-8"))
        if not re.search("soprano|alto|tenor", query) or name == "chorale.krn":  # noqa: SIM102
            if search(score, pattern):
                return
    pytest.fail("nothing found")


def test_replace_takes_the_old_colours_away():
    song = humdrum("**kern 4c 4d")
    assert pipe(song, "camerata --mark C", "camerata --mark --replace D") == pipe(song, "camerata --mark D")
