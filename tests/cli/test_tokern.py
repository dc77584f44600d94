from invented_musicxml import note, part, score
from support import EXAMPLES, run, tokens


def test_standard_input_gives_one_piece_without_a_segment_line():
    out, err, status = run("tokern", stdin=score(part(note("F#4", 24))).decode())
    assert (tokens(out, "kern"), out[:6], err, status) == (["2f#"], "**kern", "", 0)


def test_a_bad_tune_or_file_does_not_stop_the_others(tmp_path):
    (tmp_path / "my tunes.abc").write_text("X:1\nK:C\n!snap!C\n\nX:2\nK:?\nD\n\nX:3\nK:C\nE\n")
    out, err, status = run("tokern", "absent.mid", "my tunes.abc", cwd=tmp_path)
    assert [line for line in out.splitlines() if line.startswith(("!!!!", "8"))] == [
        "!!!!SEGMENT: my tunes.abc",
        "8c",
        "!!!!SEGMENT: my tunes.abc#3",
        "8e",
    ]
    assert err.splitlines() == [
        "tokern: absent.mid: No such file or directory",
        "tokern: my tunes.abc: not written: decoration !snap! (1)",
        "tokern: my tunes.abc:6: K:? is not a key",
    ]
    assert status == 1


def test_quiet():
    assert run("tokern", "-q", stdin="X:1\nK:C\n!snap!C\n")[1:] == ("", 0)


def test_a_filter_converts_a_named_file_itself():
    assert run("trigrams", EXAMPLES / "tunes.abc").out.count("**trigram") == 2


def test_an_analysis_joins_a_score_that_is_humdrum_already(tmp_path):
    (tmp_path / "a.krn").write_text("**kern\n*M2/4\n=1\n4G 4B\n4c 4e\n*-\n")
    (tmp_path / "a.rntxt").write_text("Time Signature: 2/4\nm1 C: V b2 I\n")
    out, err, status = run("tokern", "--analysis", "a.rntxt", "a.krn", cwd=tmp_path)
    assert (tokens(out, "harm"), err, status) == (["V", "I"], "", 0)
