import doctest
import gc
import inspect
import json
import pickle
import shutil
import subprocess
import sys

import numpy
import pytest
from support import EXAMPLES, ROOT, humdrum, run, table

import humcad
from humcad.api import memory
from humcad.filters.table import format_rows

SONG, CHORALE = EXAMPLES / "songs" / "ferry.krn", EXAMPLES / "chorale.krn"
BROKEN = "**kern\t**kern\n4c\t4e\n4d\n*-\t*-\n"


def as_table(records):
    return table(format_rows([records[0].keys(), *(record.values() for record in records)]))


def test_the_manuals_examples(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testfile(str(ROOT / "man" / "python.md"), module_relative=False)
    assert attempted and not failed
    assert "{4c" in (tmp_path / "phrased" / "ferry.krn").read_text()


def test_importing_the_package_loads_nothing_else():
    code = "import humcad, sys; print([name for name in sys.modules if name.startswith('humcad.')])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, cwd=ROOT).stdout.strip() == b"[]"


@pytest.mark.parametrize(
    "command, keywords, arguments",
    [
        ("rhyme", {"scheme": True, "stress": False}, ["--scheme"]),
        ("trigrams", {"key": "b-", "k": 1}, ["--key", "b-", "-k", 1]),
        ("cadfeat", {"feature": ["leap", "turn"]}, ["--feature", "leap,turn"]),
        ("cadence", {"phrases": True}, ["--phrases"]),
        ("harman", {"cdata": True}, ["--cdata"]),
        ("camerata", {"query": "crotchet G", "k": 1}, ["crotchet G", "-k", 1]),
        ("texture", {"window": 1.5}, ["--window", 1.5]),
    ],
)
def test_a_method_gives_what_its_command_gives(command, keywords, arguments):
    done = getattr(humcad.read(SONG, CHORALE), command)(**keywords)
    assert done.text == run(command, *arguments, SONG, CHORALE).out
    for_table = [word for word in arguments if word not in ("--phrases", "--cdata")]
    assert as_table(done.records) == table(run(command, "--table", *for_table, SONG, CHORALE).out)
    assert json.loads(json.dumps(done.records)) == done.records


def test_the_index_and_the_picture_are_the_commands():
    paths = sorted(SONG.parent.iterdir())
    songs = humcad.read(SONG.parent)
    assert as_table(songs.cadindex()) == table(run("cadindex", *paths).out)
    assert as_table(songs.cadindex(like=humcad.read(SONG))) == table(
        run("cadindex", "--like", SONG, *paths).out
    )
    assert songs[0].cadview().startswith("<svg")
    assert songs[:2].cadview().count('class="piece"') == 2


@pytest.mark.parametrize(
    "command",
    ["rhyme", "trigrams", "cadfeat", "cadence", "harman", "texture", "camerata", "cadindex", "cadview"],
)
def test_every_option_has_a_keyword(command):
    options = {
        word.strip("-,").replace("-", "_") for word in run(command, "-h").out.split() if word[:2] == "--"
    }
    other_outputs = {"version", "table", "segments", "romantext", "list", "explain", "questions", "no_habits"}
    keywords = set(inspect.signature(getattr(humcad.read([]), command)).parameters)
    assert options - other_outputs == keywords - {"k", "query"}


def test_sources_of_every_kind():
    import music21

    text = humdrum("**kern *M2/4 4c 4d 4e 4f")
    abc = "X:1\nM:2/4\nL:1/4\nK:C\nCD|EF|\n"
    stream = music21.converter.parse("tinyNotation: 2/4 c4 d e f")
    pieces = humcad.read(text, [text.encode(), (abc,)], stream)
    assert pieces.names == ["1", "2", "3", "4"]
    found = [[row["trigram"] for row in piece.records] for piece in pieces.trigrams(key="C")]
    assert found == [["1 2 3", "2 3 4"]] * 4
    assert humcad.read(pieces.text).names == pieces.names
    with pytest.raises(TypeError, match="cannot read a int"):
        humcad.read(3)


def test_every_byte_comes_back(tmp_path):
    data = b"!!!OTL: Caf\xe9\r\n**kern\r\n4c\r\n*-\r\n!!!OTL: Two\r\n**kern\r\n4d\r\n*-"
    (tmp_path / "in.krn").write_bytes(data)
    pieces = humcad.read(tmp_path / "in.krn")
    pieces.write(tmp_path / "out.krn")
    assert len(pieces) == 2 and (tmp_path / "out.krn").read_bytes() == data


def test_an_analysis_leaves_its_input_alone():
    song = humcad.read(SONG)
    assert song.texture()[-1].records and not song.records and song.text == SONG.read_text()
    with pytest.raises(IndexError):
        song[1]


def test_a_bad_piece_raises_or_is_skipped(tmp_path):
    (tmp_path / "bad.krn").write_text(BROKEN)
    with pytest.raises(humcad.InputError, match=r"bad\.krn:3: found 1 fields"):
        humcad.read(SONG, tmp_path)
    with pytest.warns(humcad.HumcadWarning, match=r"bad\.krn:3"):
        pieces = humcad.read(SONG, tmp_path, CHORALE, errors="skip")
    with pytest.warns(humcad.HumcadWarning, match=r"ferry\.krn:2: -k 3"):
        assert pieces.trigrams(k=3).names == [str(CHORALE)]
    with pytest.raises(humcad.InputError, match="-k 3"):
        humcad.read(SONG).trigrams(k=3)
    with pytest.raises(FileNotFoundError):
        humcad.read(tmp_path / "missing.krn")


@pytest.mark.parametrize(
    "keywords", [{"k": 0}, {"k": True}, {"mark": "no"}, {"key": "H"}, {"count": 2, "threshold": 0.5}]
)
def test_wrong_options_raise_and_do_not_exit(keywords):
    with pytest.raises(humcad.UsageError):
        humcad.read(SONG).cadence(**keywords)


def test_a_query_that_is_not_understood():
    with pytest.raises(humcad.UsageError):
        humcad.read(SONG).camerata("--followed by")


def test_no_pieces_give_no_records():
    nothing = humcad.read([])
    assert (nothing.harman().records, nothing.cadindex(), nothing.text) == ([], [], "")
    assert humcad.read(SONG).cadindex(like=nothing) == nothing.cadindex(like=nothing) == []


def test_pieces_and_open_files_are_sources():
    first, second = (humcad.read(EXAMPLES / name).rhyme() for name in ("song.krn", "lied.krn"))
    joined = humcad.read([second, first])
    assert humcad.read(joined.text).names == second.names + first.names
    assert joined[numpy.int64(1)].text == first.text
    for mode, encoding in (("r", "utf-8"), ("rb", None)):
        with open(EXAMPLES / "song.krn", mode, encoding=encoding) as file:
            assert humcad.read(file).rhyme().text == first.text


def test_a_bad_tune_is_skipped_without_the_rest_of_its_book():
    with pytest.warns(UserWarning, match="no K: field"):
        assert len(humcad.read("X:1\nK:C\nCDE|\n\nX:2\nT:No key\n\nX:3\nK:G\nGAB|\n", errors="skip")) == 2


@pytest.mark.parametrize("keyword", ["treshold", "help", "table"])
def test_a_mistyped_keyword_is_a_type_error(keyword):
    with pytest.raises(TypeError, match=keyword):
        humcad.read(SONG).cadence(**{keyword: True})


@pytest.mark.parametrize("name", ["tune.abc", "new.PDF", "new.mid", "new.mscz", "tune.abc#2", "link.krn"])
def test_humdrum_is_never_written_under_another_formats_suffix(tmp_path, name):
    abc = "X:1\nK:C\nCDE|\n"
    (tmp_path / "tune.abc").write_text(abc)
    (tmp_path / "link.krn").symlink_to("tune.abc")
    with pytest.raises(humcad.UsageError, match="another format"):
        humcad.read(SONG).write(tmp_path / name, replace=True)
    assert (tmp_path / "tune.abc").read_text() == abc and len(list(tmp_path.iterdir())) == 2


def test_a_source_is_replaced_only_when_asked(tmp_path):
    first, second, link = (tmp_path / name for name in ("a.krn", "b.krn", "link"))
    for path in (first, second):
        shutil.copy(SONG, path)
    link.hardlink_to(first)
    songs = humcad.read(tmp_path).trigrams()
    with open(first) as file:
        opened = humcad.read(file)
    for pieces, path in [(songs[0], second), (humcad.read([*songs]), first), (songs, link), (opened, first)]:
        with pytest.raises(humcad.UsageError, match="replace=True"):
            pieces.write(path)
    assert first.read_text() == second.read_text() == SONG.read_text()
    songs[0].write(first, replace=True)
    assert first.read_text() == songs[0].text
    for _ in range(2):
        songs.write(tmp_path / "result.krn")


def test_a_skipped_line_is_one_warning_and_the_piece_is_analysed():
    with pytest.warns(humcad.HumcadWarning, match="<input>:2") as caught:
        pieces = humcad.read("!!!OTL: Stray\nsecond half\n" + humdrum("**kern *C: 4c 4d 4e")).trigrams()
    assert len(caught) == 1 and [row["trigram"] for row in pieces.records] == ["1 2 3"]


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.XML", b"<?xml"),
        ("a.mxl", b"PK"),
        ("a.mei", b"<?xml"),
        ("a.rntxt", b"Title"),
        ("a.tsv", b"piece\t"),
    ],
)
def test_write_follows_the_suffix(tmp_path, name, start):
    humcad.read("!!!OTL: A\n**kern\t**harm\n*C:\t*C:\n4c\tI\n*-\t*-\n").write(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize("room", [0, len(SONG.read_text()) + 200, 1 << 20])
def test_steps_give_the_same_however_many_scores_are_kept(room, monkeypatch):
    gc.collect()
    taken, thresholds = memory._kept_characters, gc.get_threshold()
    monkeypatch.setattr(memory, "MOST_KEPT_CHARACTERS", taken + room)
    rhymed = humcad.read(SONG, CHORALE).rhyme()
    done = rhymed.cadence(mark=True).trigrams()
    assert memory._kept_characters <= taken + room
    rhymes = run("rhyme", SONG, CHORALE).out
    assert done.text == run("trigrams", stdin=run("cadence", "--mark", stdin=rhymes).out).out
    assert as_table(rhymed.records) == table(run("rhyme", "--table", SONG, CHORALE).out)
    del rhymed, done
    gc.collect()
    assert memory._kept_characters == taken
    assert gc.get_threshold() == thresholds


def test_pieces_can_be_pickled_with_their_records():
    done = humcad.read(SONG).rhyme().cadence()
    copy = pickle.loads(pickle.dumps(done))
    assert (copy.text, copy.records) == (done.text, done.records)
    assert copy.trigrams().text == done.trigrams().text


def test_xml_as_a_string_is_read_whatever_encoding_it_declares(tmp_path):
    plain = humcad.read(SONG).fromkern()
    declared = '<?xml version="1.0" encoding="UTF-16"?>' + plain.partition("?>")[2]
    assert humcad.read(declared).text == humcad.read(plain).text
    (tmp_path / "song.xml").write_text(declared, "utf-16")
    marked = humcad.read(tmp_path / "song.xml").cadence().fromkern(onto=tmp_path / "song.xml")
    assert "utf-8" in marked.partition("?>")[0].lower()
