"""Tune families and alignments, through cadindex, cadeval and Python."""

import random

import pytest
from support import humdrum, run, table
from tunes import random_notes, varied

import humcad

FIRST = "4c 4d 4e 4g 4a 4g 4e 2d"
SECOND = "4e 4f 4g 4cc 4b 4a 4b 2g"
THIRD = "4a 4f 4g 4e 4f 4d 4B 2G"
LAST = "4c 4e 4a 4g 4f 4e 4d 2c"
REFRAIN = "8cc 8cc 8cc 8g 8g 8g 8ee 8ee 8ee 8dd 8dd 2cc"
LINES = [FIRST, SECOND, THIRD, LAST]


def spine(lines, meter="4/4", key="C"):
    return f"**kern *{key}: *M{meter} " + " ".join(f"{{{line}}}" for line in lines)


def in_lines(notes):
    return [" ".join(notes[start : start + 8]) for start in range(0, len(notes), 8)]


def lilting(line):
    pitches = [note.lstrip("248") for note in line.split()]
    return " ".join(value + pitch for value, pitch in zip("8 4 8 4 8 4 8 4".split(), pitches, strict=True))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A tune and its variants (v), a second family (w), and strangers (x)."""
    rng = random.Random(1)
    changed = [FIRST, SECOND.replace("4f", "4e"), THIRD, LAST]
    other = random_notes(rng, 40)
    chords = [
        " ".join(note[0] + pitch for line in changed for note in line.split()) for pitch in ("CC", "E", "G")
    ]
    songs = {
        "v-plain": humdrum(spine(LINES)),
        "v-meter": humdrum(spine(map(lilting, LINES), "6/8")),
        "v-repeat": humdrum(spine([FIRST, SECOND, *LINES])),
        "v-refrain": humdrum(spine([*LINES, REFRAIN, REFRAIN.replace("8ee", "8e")])),
        "v-setting": humdrum(*(f"**kern *C: *M4/4 {voice}" for voice in chords), spine(changed)),
        **{f"w{n}": humdrum(spine(in_lines(varied(rng, other, 3)))) for n in range(3)},
        **{f"x{n}": humdrum(spine(in_lines(random_notes(rng, 40)))) for n in range(6)},
        "x-silent": humdrum("**kern 4r"),
    }
    path = tmp_path_factory.mktemp("songs")
    for name, text in songs.items():
        (path / f"{name}.krn").write_text(text)
    return path


def names(folder, start=""):
    return sorted(path.name for path in folder.glob(start + "*.krn"))


def rows(folder, *arguments, command="cadindex", **options):
    done = run(command, *arguments, cwd=folder, **options)
    assert done.status == 0, done.err
    return table(done.out)


def by_piece(found, column):
    return {row["piece"].removesuffix(".krn"): row[column] for row in found}


@pytest.fixture(scope="module")
def families(folder):
    return rows(folder, "--families", *names(folder))


def test_variants_in_another_meter_with_a_repeat_a_refrain_or_four_parts_are_one_family(families):
    assert [row["piece"][0] + row["family"] for row in families[:8]] == ["v1"] * 5 + ["w2"] * 3
    assert [row["members"] for row in families] == ["5"] * 5 + ["3"] * 3 + ["1"] * 7
    assert len({row["family"] for row in families}) == 9


def test_the_table_is_the_catalogue_with_the_typical_member_first(folder, families):
    cards = {row["piece"]: row for row in rows(folder, *names(folder))}
    assert all(list(row.items())[:-6] == list(cards[row["piece"]].items()) for row in families)
    assert (
        {row["typical"] for row in families[:5]} == {families[0]["piece"]} < {"v-plain.krn", "v-repeat.krn"}
    )
    assert all(0.5 < float(row["firmness"]) <= 1 for row in families)


def test_the_order_of_the_files_does_not_matter(folder, families):
    assert rows(folder, "--families", *names(folder)[::-1]) == families


def test_the_tightest_families_are_copies_and_the_loosest_take_all(folder):
    tight = by_piece(rows(folder, "--families", "--tightness", 1, *names(folder)), "members")
    assert [name for name, members in tight.items() if members != "1"] == ["v-plain", "v-repeat"]
    assert rows(folder, "--families", "--tightness", 0, *names(folder))[0]["members"] == "14"


@pytest.mark.parametrize("name", ["v-meter", "v-repeat", "v-refrain", "v-setting"])
def test_a_variant_is_nearest_to_its_tune(folder, name):
    (row,) = rows(folder, "--like", f"{name}.krn", "--top", 1, "v-plain.krn", *names(folder, "[wx]"))
    assert row["piece"] == "v-plain.krn" and (row["likeness"] == "1") == (name == "v-repeat")


def test_known_families_are_kept_and_others_are_proposed(folder, tmp_path):
    known = tmp_path / "known.csv"
    known.write_text("id,group\nv-plain,Ferry\nx0,Ferry\nx1,new 1\nv-meter,\nw0,Mill\nw1,Brook\n")
    found = rows(folder, "--families", "--known", known, *names(folder))
    family, basis = by_piece(found, "family"), by_piece(found, "basis")
    assert [family[name] for name in ("x0", "w0", "w1", "v-meter")] == ["Ferry", "Mill", "Brook", "Ferry"]
    assert [basis[name] for name in ("x0", "v-meter", "w2", "x2")] == ["known", "proposed", "proposed", "new"]
    assert list(family.values()).count("new 1") == 1
    firmness = by_piece(found, "firmness")
    assert float(firmness["x0"]) < 0.2 < 0.8 < float(firmness["v-plain"])
    assert by_piece(found, "rival")["w0"] in ("Brook", family["w2"])


def test_its_own_table_serves_as_known_families(folder, families, tmp_path):
    (tmp_path / "own.tsv").write_text(run("cadindex", "--families", *names(folder), cwd=folder).out)
    again = rows(folder, "--families", "--known", tmp_path / "own.tsv", *names(folder))
    assert by_piece(again, "family") == by_piece(families, "family")


def test_the_same_words_do_not_join_other_tunes(tmp_path):
    rng = random.Random(2)
    words = "**text * * " + " ".join("the lamp is lit the boat is gone".split() * 5)
    for n in range(3):
        (tmp_path / f"{n}.krn").write_text(humdrum(spine(in_lines(random_notes(rng, 40))), words))
    assert [row["members"] for row in rows(tmp_path, "--families", *names(tmp_path))] == ["1"] * 3


@pytest.mark.parametrize("pieces", [[], ["4r"], ["4c"], ["4c", "4r", "4r"], ["4c 4d", "4e 4c 4G"]])
def test_tiny_collections(pieces, tmp_path):
    found = rows(tmp_path, "--families", stdin="".join(humdrum(f"**kern {notes}") for notes in pieces))
    assert [row["members"] for row in found] == ["1"] * len(pieces)


def test_a_song_is_left_out_of_its_own_ranking_and_its_copy_is_not(folder, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.krn").write_text((folder / "v-plain.krn").read_text())
    for like, other in (("./a.krn", "b.krn"), (tmp_path / "b.krn", "a.krn")):
        found = rows(tmp_path, "--like", like, "--others", "a.krn", "b.krn", folder / "x0.krn")
        assert (found[0]["piece"], found[0]["rank"], len(found)) == (other, "1", 2)


def test_an_alignment_pairs_notes_across_keys_and_names_what_differs(tmp_path):
    moved = ["4d 4e 4f# 4a 4b 4a 4f# 2e", "4f# 4f# 4a 8dd 8ee 4cc# 4b 4cc# 2a", "4b 4g 4a 4f# 4g 4e 4c# 2A"]
    (tmp_path / "a.krn").write_text(humdrum(spine(LINES)))
    (tmp_path / "b.krn").write_text(humdrum(spine(moved, key="D")))
    found = rows(tmp_path, "--align", "a.krn", "b.krn")
    assert "".join(row["relation"][0] for row in found) == "ssssssss" + "scssassss" + "ssssssss" + "m" * 8
    assert [found[9][name] for name in ("line", "pitch", "transposed", "like_pitch")] == [
        "2",
        "F#4",
        "E4",
        "F4",
    ]


@pytest.mark.parametrize("first", ["v-plain.krn", "v-refrain.krn", "w0.krn"])
def test_an_alignment_has_each_note_of_both_tunes_once_and_in_order(folder, first):
    others = names(folder, "[vw]") + ["x0.krn"]
    found = rows(folder, "--align", first, *others)
    sizes = dict.fromkeys(others, 0)
    for line in rows(folder, "--lines", *others):
        sizes[line["piece"]] += int(line["notes"])
    for name in others:
        for column, song in (("note", name), ("like_note", first)):
            notes = [int(row[column]) for row in found if row["piece"] == name and row[column]]
            assert notes == list(range(1, sizes[song] + 1))


def test_a_ranking_can_be_aligned(folder):
    found = rows(folder, "--like", "v-meter.krn", "--others", "--top", 1, "--align", *names(folder, "[vw]"))
    assert len({row["piece"] for row in found} - {"v-meter.krn"}) == 1
    assert sum(row["relation"] == "same" for row in found) >= 31


@pytest.mark.parametrize("files", [["v-plain.krn"], ["v-plain.krn", "x-silent.krn"]])
def test_an_alignment_needs_two_tunes(folder, files):
    done = run("cadindex", "--align", *files, cwd=folder)
    assert done.status == 1 and "two songs" in done.err and "internal" not in done.err


@pytest.mark.parametrize(
    "arguments",
    [
        "--tightness 0.5",
        "--others",
        "--families --tightness 2",
        "--families --align",
        "--families --field family",
    ],
)
def test_wrong_usage(arguments):
    assert run("cadindex", *arguments.split()).status == 2


def test_cadeval_scores_a_table_or_sorts_the_songs_itself(folder, tmp_path):
    known = tmp_path / "known.tsv"
    known.write_text("id\tgroup\nw0\ta\nw1\ta\nw2\tb\nx0\tb\n")
    options = "--task", "families", "--groups", known
    grouping = run("cadindex", "--families", *names(folder), cwd=folder).out
    expected = {
        "songs": "4",
        "families": "2",
        "found": "2",
        "precision": "0.6667",
        "recall": "0.75",
        "f1": "0.7059",
    }
    assert rows(folder, *options, command="cadeval", stdin=grouping) == [expected]
    assert rows(folder, *options, *names(folder), command="cadeval") == [expected]
    assert rows(folder, *options, known, command="cadeval")[0]["f1"] == "1"


def test_python_gives_the_same(folder, families, monkeypatch):
    monkeypatch.chdir(folder)
    found = humcad.read(names(folder)).cadindex(families=True)
    assert [(row["piece"], row["family"]) for row in found] == [
        (row["piece"], row["family"]) for row in families
    ]
    pair = humcad.read(["v-plain.krn", "v-meter.krn"])
    assert [row["relation"] for row in pair.cadindex(align=True)] == ["same"] * 32
    assert [row["piece"] for row in pair.cadindex(pair, others=True)] == ["v-meter.krn", "v-plain.krn"]
