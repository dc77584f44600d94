import os
import signal
import subprocess
import sys

import pytest
from support import EXAMPLES, ROOT, humdrum, run, table

GOOD = humdrum("**kern *C: 4c 4d 4e")
BAD = humdrum("**kern 2c 4d", "**kern 4e 4f")
COMMANDS = sorted(path.name for path in (ROOT / "bin").iterdir())


def start(*arguments, **streams):
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
    return subprocess.Popen([sys.executable, ROOT / "bin" / "trigrams", *arguments], **streams)


def test_a_bad_piece_passes_unchanged_among_good_ones():
    done = run("trigrams", stdin=GOOD + BAD + GOOD)
    analysed = run("trigrams", stdin=GOOD).out
    assert (done.out, done.status) == (analysed + BAD + analysed, 1)
    assert done.err.startswith("trigrams: <stdin>:9: rhythms disagree")


def test_names_survive_the_pipe(tmp_path):
    (tmp_path / "one song.krn").write_text(GOOD.rstrip("\n"))
    (tmp_path / "=2.krn").write_text(GOOD)
    joined = run("trigrams", "one song.krn", "=2.krn", cwd=tmp_path).out
    assert [row["piece"] for row in table(run("trigrams", "--table", stdin=joined).out)] == [
        "one song.krn",
        "'=2.krn",
    ]


def test_a_file_without_music_costs_its_neighbours_nothing_down_the_pipe(tmp_path):
    files = {"a.krn": GOOD, "notes.txt": "Dear diary\n", "empty.krn": "!! to do\n", "-b.krn": GOOD}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    done = run("trigrams", "--table", stdin=run("rhyme", "--", *files, cwd=tmp_path).out)
    assert [row["piece"] for row in table(done.out)] == ["a.krn", "'-b.krn"]
    assert (done.status, done.err.count("not Humdrum")) == (1, 1)


def test_the_output_file_is_not_read(tmp_path):
    (tmp_path / "all.krn").write_text(GOOD)
    with open(tmp_path / "all.krn", "a") as joined, start(tmp_path / "all.krn", stdout=joined) as process:
        assert process.wait() == 1
        assert b"is the output file" in process.stderr.read()
    assert (tmp_path / "all.krn").read_text() == GOOD


@pytest.mark.parametrize("redirection", ["2>&-", "2</dev/null"])
def test_a_message_that_cannot_be_shown_leaves_the_output_alone(redirection):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", sys.executable, ROOT / "bin" / "trigrams"]
    done = subprocess.run(command, input=BAD + GOOD, capture_output=True, text=True)
    assert (done.stdout, done.returncode) == (BAD + run("trigrams", stdin=GOOD).out, 1)


def test_a_missing_file_does_not_stop_the_rest(tmp_path):
    done = run("trigrams", "gone.krn", tmp_path, EXAMPLES / "song.krn")
    assert done.status == 1
    assert done.err.splitlines() == [
        "trigrams: gone.krn: No such file or directory",
        f"trigrams: {tmp_path}: Is a directory",
    ]
    assert "**trigram" in done.out


def test_a_piece_is_written_before_the_next_arrives_and_ctrl_c_is_quiet():
    # A shell that starts the tests with & has them ignore the signal, and the command would inherit that.
    with start(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        process.stdin.write(GOOD.encode())
        process.stdin.flush()
        assert process.stdout.readline() == b"**kern\t**trigram\n"
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (-signal.SIGINT, b"")


def test_a_closed_pipe_is_quiet():
    reading, writing = os.pipe()
    os.close(reading)
    with start(EXAMPLES / "song.krn", stdout=writing) as process:
        assert (process.wait(), process.stderr.read()) == (-signal.SIGPIPE, b"")
    os.close(writing)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_reported():
    with open("/dev/full", "w") as full, start(EXAMPLES / "song.krn", stdout=full) as process:
        assert (process.wait(), process.stderr.read()) == (1, b"trigrams: No space left on device\n")


@pytest.mark.parametrize("command", COMMANDS)
def test_help_fits_a_screen_and_ends_with_an_example(command):
    lines = run(command, "-h").out.splitlines()
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80
    assert lines[-2] == "example:"
    assert command in lines[-1]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_man_page_has_every_option(command):
    page = (ROOT / "man" / "man1" / f"{command}.1").read_text().replace("\\-", "-")
    options = {word.strip(",") for word in run(command, "-h").out.split() if word.startswith("--")}
    assert {option for option in options if option not in page} <= {"--help", "--version"}


@pytest.mark.parametrize("command", COMMANDS)
def test_version_and_wrong_usage(command):
    assert run(command, "--version").out.startswith(f"{command} (humcad) ")
    assert run(command, "--no-such-option").status == 2


def test_a_bad_tune_does_not_cost_the_rest_of_its_book(tmp_path):
    (tmp_path / "book.abc").write_text("X:1\nK:C\nCDE|\n\nX:2\nT:No key\n\nX:3\nK:G\nGAB|\n")
    done = run("trigrams", "--table", "book.abc", cwd=tmp_path)
    assert [row["piece"] for row in table(done.out)] == ["book.abc", "book.abc#3"]
    assert (done.status, done.err[:21]) == (1, "trigrams: book.abc:5:")


@pytest.mark.parametrize(
    "line",
    [
        "tokern x.abc",
        "tokern other.abc x.abc",
        "tokern < x.abc",
        "trigrams --table x.abc",
        "cadindex --like x.abc other.abc",
        "cadview other.abc x.abc",
        "camerata --questions x.abc",
    ],
)
def test_nothing_is_appended_to_an_input(tmp_path, line):
    tune = "X:1\nK:C\nCDE|\n"
    for name in ("x.abc", "other.abc"):
        (tmp_path / name).write_text(tune)
    command = ["sh", "-c", f'"$0" "$1"/{line} >> x.abc', sys.executable, ROOT / "bin"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and "is the output file" in done.stderr
    assert (tmp_path / "x.abc").read_text() == tune


def test_an_emptied_output_among_the_inputs_costs_the_others_nothing(tmp_path):
    path = tmp_path / "all.krn"
    with open(path, "w") as joined, start(EXAMPLES / "song.krn", path, stdout=joined) as process:
        assert process.wait() == 1
    assert (tmp_path / "all.krn").read_text().count("**trigram") == 1


def test_segments_names_a_lone_piece(tmp_path):
    (tmp_path / "a.krn").write_text(GOOD)
    (tmp_path / "b.abc").write_text("X:1\nK:C\nCDE|\n")
    named = run("trigrams", "-s", "a.krn", cwd=tmp_path).out
    assert named == "!!!!SEGMENT: a.krn\n" + run("trigrams", stdin=GOOD).out
    assert run("rhyme", "--segments", stdin=named).out.count("SEGMENT") == 1
    assert run("tokern", "-s", "b.abc", cwd=tmp_path).out.startswith("!!!!SEGMENT: b.abc\n")


def test_a_skipped_line_sets_the_status_and_the_piece_is_analysed(tmp_path):
    stray = "!!!OTL: Stray\nsecond half\n" + GOOD
    done = run("trigrams", "--table", stdin=stray)
    assert (done.status, done.err.count("\n"), done.err[:20]) == (1, 1, "trigrams: <stdin>:2:")
    assert [(row["piece"], row["trigram"]) for row in table(done.out)] == [("Stray", "1 2 3")]
    (tmp_path / "stray.krn").write_text(stray)
    ranked = run("cadindex", "--like", tmp_path / "stray.krn", stdin=GOOD)
    assert (ranked.status, len(table(ranked.out))) == (1, 1)
    assert run("cadview", stdin=stray).out.startswith("<svg")
