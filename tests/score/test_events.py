import random
from fractions import Fraction

import pytest
from generated import score_with_paths
from support import humdrum

from humcad.humdrum.edit import Edit, Spine, write
from humcad.humdrum.errors import InputError
from humcad.score.score import Score


def events(text):
    """Each event as onset:duration:midi, in crotchets; a rest's pitch is 0."""
    score = Score.from_text(text)
    found = zip(score.events.onset, score.events.duration, score.events.midi, strict=True)
    return " ".join(
        f"{Fraction(a, score.resolution)}:{Fraction(b, score.resolution)}:{c}" for a, b, c in found
    )


@pytest.mark.parametrize(
    ("spine", "expected"),
    [
        ("0g 00.A 000d", "0:8:67 8:24:57 32:32:62"),
        ("[4d 8d_ 8d] 4..B-", "0:1:62 1:1/2:62 3/2:1/2:62 2:7/4:58"),
        ("8qe 4d f16q qg 4c", "0:0:64 0:1:62 1:0:65 1:0:67 1:1:60"),
        ("4c 16Qd 16Qe 4f", "0:1:60 1:0:62 1:0:64 1:1:65"),
        ("*tuplet 12cL 12ree 12dJ 3%2e", "0:1/3:60 1/3:1/3:0 2/3:1/3:62 1:8/3:64"),
        ("2c+e+gg# 4CC##", "0:2:60 0:2:64 0:2:80 2:1:38"),
        ("*k[f#] 4f 4fn", "0:1:65 1:1:65"),
        ("*>[A,A,B] *>A 2e =:|! *>B 2c", "0:2:64 2:2:60"),
        ("11c 13d", "0:4/11:60 4/11:4/13:62"),
    ],
)
def test_time_and_pitch(spine, expected):
    assert events(humdrum("**kern " + spine)) == expected


def test_a_spine_split_twice_and_joined_at_once():
    text = "**kern\n*^\n*\t*^\n2e\t4c\t2G\n.\t4B\t.\n*v\t*v\t*v\n4d\n*-\n"
    assert events(text) == "0:2:64 0:1:60 0:2:55 1:1:59 2:1:62"


def test_an_uneven_join_follows_the_left_voice_and_warns():
    text = "**kern\n*^\n2a\t4f\n*v\t*v\n4g\n*-\n"
    assert events(text) == "0:2:69 0:1:65 2:1:67"
    assert [warning.line for warning in Score.from_text(text).warnings] == [3]


def test_rhythms_that_disagree_name_their_line():
    with pytest.raises(InputError, match="rhythms disagree") as caught:
        Score.from_text(humdrum("**kern 2c 4d", "**kern 4e 4f"))
    assert caught.value.line == 2


def skipped_lines(text):
    return [warning.line for warning in Score.from_text(text).warnings if warning.skipped]


@pytest.mark.parametrize("token", ["8ggd", "8c####", "8" + "c" * 30, "8c8e"])
def test_a_bad_pitch_keeps_its_time(token):
    text = humdrum(f"**kern 4c {token} 4d")
    assert events(text) == "0:1:60 1:1/2:0 3/2:1:62"
    assert skipped_lines(text) == [2]
    assert Score.from_text(text).note_table.midi == [60, 62]


def test_a_bad_note_costs_no_other_of_its_chord():
    assert Score.from_text("**kern\n4c 4ef 4g\n*-\n").note_table.midi == [60, 67]


@pytest.mark.parametrize("token", ["1234567890g", "8%0g", "8" + "." * 9 + "g", "g", "*", "=", "!", "?"])
@pytest.mark.parametrize("place", range(5))
@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_token_without_a_usable_duration_takes_the_time_left_to_it(token, place, order):
    def text(token):
        tune = ["8g", "8g", "8g", "8g", "2g"]
        tune[place] = token or tune[place]
        spines = ["**kern 2C . . . 2D", "**kern " + " ".join(tune)]
        return humdrum("**kern 1r . . . .", *(spines[n] for n in order))

    clean, damaged = (Score.from_text(text(each)) for each in (None, token))
    if (token, place) == ("?", 4) or (token, place) == ("g", 4):
        assert damaged.times[:-1] == clean.times[:-1]  # no rhythm disagrees, so nothing marks a slip
        return
    assert (damaged.times, damaged.events.duration) == (clean.times, clean.events.duration)
    assert skipped_lines(text(token)) == [place + 1]


def test_a_stray_token_in_place_of_a_null_takes_no_time():
    text = humdrum("**kern 4c 4d 4e", "**kern 2g * 4a")
    assert events(text) == "0:1:60 0:2:67 1:1:62 2:1:64 2:1:69"
    assert skipped_lines(text) == [2]


def test_a_stray_token_in_a_barline_is_skipped():
    text = humdrum("**kern 4c =2 4d", "**kern 4e 2 4f")
    assert events(text) == "0:1:60 0:1:64 1:1:62 1:1:65"
    assert skipped_lines(text) == [2]


def test_a_stray_line_is_among_the_warnings():
    assert skipped_lines("!!!OTL: Song\nof the sea\n**kern\n4c\n4de\n*-\n") == [1, 4]


def test_durations_past_the_limit_are_refused():
    with pytest.raises(InputError, match="parts to a crotchet"):
        Score.from_text(humdrum("**kern 9973c 9967c 9949c 9941c"))


@pytest.mark.parametrize("seed", range(60))
def test_generated_scores_keep_every_note(seed):
    text, notes = score_with_paths(seed)
    score = Score.from_text(text)
    onset, duration, midi, ticks = (
        score.events.onset,
        score.events.duration,
        score.events.midi,
        score.resolution,
    )
    assert (
        sorted((Fraction(onset[n], ticks), Fraction(duration[n], ticks), midi[n]) for n in score.noteheads)
        == notes
    )


@pytest.mark.parametrize(
    "edit, is_shared",
    [
        (Edit([Spine("x", {2: "a"})]), True),
        (Edit([Spine("x", {2: "a"}, after=1), Spine("y", {3: "b"})]), True),
        (Edit([Spine("x", {2: "a"}, after=0)]), False),
        (Edit([Spine("x", {})], {(2, 0): "4e"}), False),
        (Edit([Spine("x", {}, records={2: "*C:"})]), False),
        (Edit([Spine("text", {2: "da"}, replaces=1)]), False),
    ],
)
def test_an_edited_score_shares_only_music_that_stands_as_it_did(edit, is_shared):
    first = Score.from_text("**kern\t**text\n*M2/4\t*\n4c\tla\n4d\t.\n=\t=\n*-\t*-\n")
    assert first.bars and first.note_table and first.verses
    text = write(first.piece, edit)
    second, fresh = first.edited(edit, text), Score.from_text(text)
    assert (second.events is first.events) == is_shared
    for fact in "events", "bars", "note_table", "verses":
        assert getattr(second, fact) == getattr(fresh, fact)


@pytest.mark.parametrize("seed", range(40))
def test_a_piece_that_is_handed_on_is_the_one_that_its_text_holds(seed):
    first = Score.from_text(score_with_paths(seed)[0].replace("\n", " \t\r\n" if seed % 2 else "\n"))
    edit = Edit([Spine(name, dict.fromkeys(first.piece.lines_of("d")[::3], name)) for name in "xy"])
    text = write(first.piece, edit)
    handed, fresh = first.edited(edit, text).piece, Score.from_text(text).piece
    for fact in "text", "lines", "ends", "kinds", "names", "order", "blocks", "rows":
        assert getattr(handed, fact) == getattr(fresh, fact)
    assert all(handed.tables(kind) == fresh.tables(kind) for kind in "d*=!")


@pytest.mark.parametrize("seed", range(40))
def test_a_tune_is_read_by_its_column_as_it_is_beside_an_empty_staff(seed):
    chance = random.Random(seed)
    choices = "4c 8.dd#L [2e 2e] 12G 8qa 4r 3%2B- g = =2:|! ! *M3/4".split()
    tokens = ["**kern", *chance.choices(choices, k=chance.randint(1, 30)), "4c", "*-"]
    alone = Score.from_text("".join(f"{token}\n" for token in tokens))
    beside = Score.from_text("".join(f"{token}\t{token if token[0] in '*=!' else '.'}\n" for token in tokens))
    assert list(map(list, alone.events)) == list(map(list, beside.events))
    assert (alone.times, alone.end, alone.is_single_line) == (beside.times, beside.end, beside.is_single_line)


def test_a_piece_without_kern_has_no_tracks_of_a_part():
    assert Score.from_text("**text\nla\n*-\n").tracks_of(0) == []
