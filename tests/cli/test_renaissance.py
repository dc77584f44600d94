import random
import re

import numpy as np
import pytest
from polyphony import halved, polyphony, score_of
from support import EXAMPLES, pipe, run, table, tokens, without_spines

from humcad.analysis.cadences.renaissance.find import clausulae_of, find_clausulae
from humcad.analysis.cadences.renaissance.trees import SHIPPED
from humcad.analysis.texture.find import find_textures
from humcad.score.score import Score

MOTET = (EXAMPLES / "motet.krn").read_text()
CANTIZANS, TENORIZANS = "2a 1dd 2cc# 0dd", "1f 1e 0d"


def found(text):
    score = Score.from_text(text)
    return [(score.position(each.tick)[0], each.type, each.tone) for each in find_clausulae(score)]


def last(*voices):
    cadence = find_clausulae(score_of(*voices))[-1]
    return cadence.type, cadence.tone, {name: role.part for name, role in cadence.roles.items()}


def test_the_table_has_kind_tone_and_parts():
    columns = ("bar", "cadence", "tone", "cantizans", "tenorizans", "bassizans")
    rows = table(pipe(MOTET, "cadence --table"))
    assert [tuple(row[column] for column in columns) for row in rows] == [
        ("5", "CV", "D", "Superius", "Tenor", ""),
        ("7", "PHR", "E", "Superius", "Tenor", "Bassus"),
        ("9", "AC", "D", "Superius", "Tenor", "Bassus"),
    ]
    assert all(0.3 <= float(row["probability"]) <= 1 for row in rows)


def test_the_spine_is_all_that_is_added():
    output = pipe(MOTET, "cadence --confidence")
    assert [token.split()[0] for token in tokens(output, "cadence")] == ["CV", "PHR", "AC"]
    assert without_spines(output, "cadence") == MOTET


@pytest.mark.parametrize(
    "voices, expected",
    [
        ((TENORIZANS, CANTIZANS), ("CV", "D", {"cantizans": 1, "tenorizans": 0})),
        (("2A 1d 2c# 0d", TENORIZANS), ("CV", "D", {"cantizans": 0, "tenorizans": 1})),
        (("1G 1F 0E", "2B 1e 2d 0e"), ("PHR", "E", {"cantizans": 1, "tenorizans": 0})),
        (("1D 1A 0D", TENORIZANS, CANTIZANS), ("AC", "D", {"cantizans": 2, "tenorizans": 1, "bassizans": 0})),
        (
            ("1D 1AA 0A", "1F 1E 0D", "2A 1d 2c# 0d"),
            ("AC", "D", {"cantizans": 2, "tenorizans": 1, "bassizans": 0}),
        ),
        (("1D 1G 0D", "1A 1B- 0A", "1d 1d 0d"), ("PC", "D", {"bassizans": 0})),
        (("1C 2.D 4E 2F 2G 1A", "1c 1d 1d 1c#", "1e 1f 1f 1e"), ("PC", "A", {"bassizans": 0})),
        (
            ("1BB- 1F 0BB-", "1d 1c 0B-", "2f 1b- 2a 0b-"),
            ("AC", "B-", {"cantizans": 2, "tenorizans": 1, "bassizans": 0}),
        ),
    ],
)
def test_the_formulas(voices, expected):
    assert last(*voices) == expected


def test_a_bass_that_steps_up_evades_the_cadence():
    score = score_of("1D 1A 0B- 0G 0D", "1f 1e 0d 0d 0d", "2a 1dd 2cc# 0dd 0b- 0a")
    assert (2, "EC", "D") in [(score.position(c.tick)[0], c.type, c.tone) for c in find_clausulae(score, 0)]


@pytest.mark.parametrize(
    "cantizans, landini",
    [("2a 1dd 4cc# 4b 0dd", True), ("2a 2.dd 4cc# 8cc# 8b 4cc# 0dd", False), (CANTIZANS, False)],
)
def test_an_ornamented_cantizans(cantizans, landini):
    (cadence,) = find_clausulae(score_of(TENORIZANS, cantizans))
    assert (cadence.type, cadence.cantizans.part, cadence.landini) == ("CV", 1, landini)
    assert len(cadence.cantizans.notes) == len(cantizans.split()) - 1


def test_note_values_and_leading_notes_change_nothing():
    assert found(halved(MOTET)) == found(MOTET.replace("cc#", "cc")) == found(MOTET)


def test_eight_voices():
    others = ("1DD 1AA 0DD", "0r 0A", "1A 1A 0A", "1d 1r 0r", "1a 1a 0f#", "0r 0r")
    assert last(*others, TENORIZANS, CANTIZANS) == (
        "AC",
        "D",
        {"cantizans": 7, "tenorizans": 6, "bassizans": 0},
    )


def test_mark_colours_the_voices_from_the_suspension_on():
    text = polyphony(TENORIZANS, "1a 1a 0a", CANTIZANS)
    marked = re.findall(r"(\S+)@", pipe(text, "cadence --style renaissance --mark"))
    assert sorted(marked) == ["0d", "0dd", "1dd", "1e", "2cc#"]


def test_a_corrected_spine_keeps_its_kinds_and_gains_tones():
    corrected = pipe(MOTET, "cadence").replace("\tCV", "\tEC").replace("\tPHR", "\t.")
    cadences = clausulae_of(Score.from_text(corrected))
    assert [(each.type, each.tone, each.cantizans.part) for each in cadences] == [
        ("EC", "D", 2),
        ("AC", "D", 2),
    ]


def test_a_threshold_keeps_only_the_probable():
    assert tokens(pipe(MOTET, "cadence --threshold 1"), "cadence") == []


@pytest.mark.parametrize("seed", range(40))
def test_any_voices_give_ordered_cadences_whose_roles_are_different_parts(seed):
    rng = random.Random(seed)
    bars = ["0{}", "1{} 1{}", "2{} 1{} 2{}", "2.{} 4{} 4{} 4{} 2{}", "2{} 2{} 2{} 2{}"]
    count = rng.randint(1, 8)
    voices = [
        " ".join(rng.choice(bars).format(*rng.choices("rABcdefg", k=5)) for _ in range(count))
        for _ in range(rng.randint(1, 8))
    ]
    score = score_of(*voices, heading="!!!ODT: 1500\n")
    for threshold in (None, 0):
        cadences = find_clausulae(score, threshold)
        assert [each.tick for each in cadences] == sorted({each.tick for each in cadences})
        assert all(len({role.part for role in c.roles.values()}) == len(c.roles) > 0 for c in cadences)
    assert not score.noteheads or find_textures(score)[-1].end == score.end


@pytest.fixture(scope="module")
def motets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("motets")
    for number in range(12):
        (folder / f"m{number}.krn").write_text(MOTET)
    return folder


def lines_table(folder, *rows):
    text = "".join(f"M{number};{row}\r\n" for number in range(12) for row in rows)
    (folder / "lines.csv").write_text("Piece;last_bar;cadence;tone;cantizans\r\n" + text)
    return ("--task", "renaissance", "--lines", folder / "lines.csv", *sorted(folder.glob("*.krn")))


def test_cadeval_pairs_by_tone_and_place(motets):
    arguments = lines_table(motets, "2;;;", "5;Authentic;G;", "7;Phrygian;E;Tenor", "9;Authentic;D;Superius")
    rows = {row["cadence"]: row for row in table(run("cadeval", *arguments).out)}
    assert [rows["any"][name] for name in ("labelled", "found", "f1", "cantizans")] == [
        "36",
        "36",
        "0.6667",
        "0.5",
    ]
    assert (rows["Authentic"]["recall"], rows["Phrygian"]["kind"]) == ("0.5", "1")


def test_a_model_learns_an_analysts_choice_from_spines(tmp_path):
    labelled = pipe(MOTET, "cadence").replace("\tPHR", "\t.")
    model = tmp_path / "own.npz"
    assert run("cadtrain", "--task", "renaissance", "-o", model, stdin=labelled * 12).status == 0
    assert tokens(pipe(MOTET, f"cadence --model {model}"), "cadence") == ["CV", "AC"]


@pytest.mark.parametrize(
    "row, cause",
    [("9;Authentic;;", "needs a tone"), ("nine;Plagal;D;", "bar number"), ("9;Plagal;F#;", "fewer than 10")],
)
def test_labels_that_cannot_be_used_are_refused(motets, row, cause):
    done = run("cadtrain", "-o", motets / "none.npz", *lines_table(motets, row))
    assert done.status == 1 and cause in done.err and not (motets / "none.npz").exists()


def test_a_damaged_model_is_refused(tmp_path):
    arrays = dict(np.load(SHIPPED))
    arrays["notes.feature"] += 1000
    np.savez(tmp_path / "bad.npz", **arrays)
    done = run("cadence", "--model", tmp_path / "bad.npz", stdin=MOTET)
    assert done.status and "damaged" in done.err


def sing(notes, syllables):
    words = iter(syllables.split())
    return " ".join(note if "r" in note else f"{note}={next(words)}" for note in notes.split())


def textures(*voices):
    score = score_of(*voices, names=("Bassus", "Tenor", "Superius"))
    return [(score.position(each.start)[0], each.label) for each in find_textures(score)]


def test_a_short_passage_of_syllables_together_is_homophonic():
    before, after = "Ky- ri- e e- lei- son", "Glo- ri- a in ex- cel- sis De- o"
    chords = "A- ve Ma- ri- a"
    assert textures(
        sing(
            "1r 1D 2F 2G 2A 2G 1F 1r 2F 2F 2G 2G 0C 1r 1r 2r 2C 2E 2F 2G 1A 2F 2.G 4F 1E",
            f"{before} {chords} {after}",
        ),
        sing(
            "1d 2f 2g 2a 2g 1f 0r 2c 2c 2d 2d 0e 2r 2c 2e 2f 2g 1a 2f 2.g 4f 1e 0r",
            f"{before} {chords} {after}",
        ),
        sing(
            "2r 1a 2b 2cc 2dd 2cc 2a 0r 2a 2a 2b 2b 0cc 1r 2r 2g 2b 2cc 1dd 2ee 1cc 2dd 2cc 2b 1r",
            f"{before} {chords} {after}",
        ),
    ) == [(1, "polyphonic"), (4, "homophonic"), (6, "polyphonic")]


def test_voices_in_one_rhythm_with_their_own_syllables_are_no_chords():
    notes = ("2D 2F 2G 2E " * 3, "2A 2A 2B 2c " * 3, "2f 2f 2g 2g " * 3)
    words = "Can- ta- te Do- mi- no can- ti- cum no- vum om- nis ter- ra".split()
    assert textures(*(sing(voice, " ".join(words)) for voice in notes)) == [(1, "homophonic")]
    staggered = (sing(voice, " ".join(words[n:])) for n, voice in enumerate(notes))
    assert textures(*staggered) == [(1, "polyphonic")]
