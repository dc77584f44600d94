import io
import random

import mido
import pytest
from support import to_kern

from humcad.humdrum.errors import InputError
from humcad.humdrum.piece import Piece


def midi(*tracks, settings=(), channel=0):
    """A track is (start, length, pitch) notes in crotchets, and a setting is (time, type, values)."""
    file = mido.MidiFile(ticks_per_beat=480)
    timed = [[(time, mido.MetaMessage(kind, **values)) for time, kind, values in settings]]
    for notes in tracks:
        ends = [(start + length, 0, pitch) for start, length, pitch in notes]
        events = ends + [(start, 64, pitch) for start, _, pitch in notes]
        timed.append(
            [
                (at, mido.Message("note_on", note=pitch, velocity=force, channel=channel))
                for at, force, pitch in events
            ]
        )
    for events in timed:
        track, now = file.add_track(), 0
        for time, message in sorted(events, key=lambda event: event[0]):
            track.append(message.copy(time=round(time * 480) - now))
            now = round(time * 480)
    data = io.BytesIO()
    file.save(file=data)
    return data.getvalue()


def tune(*notes, held=0.95, start=0):
    """Notes (length, pitch) one after another; a pitch of None is a rest."""
    played = []
    for length, pitch in notes:
        played += [(start, length * held, pitch)] if pitch else []
        start += length
    return played


def spines(data, name="kern", kind="d"):
    piece = Piece(to_kern(data, "")[0].text)
    return [
        " ".join(token.replace(" ", "+") for _, token in piece.tokens(track, kind))
        for track in piece.tracks(name)
    ]


def meter(time, beats):
    return (time, "time_signature", {"numerator": beats, "denominator": 4})


RHYTHM = [(1.5, 60), (0.5, 62), *[(1 / 3, 64)] * 3, (0.75, 65), (0.25, 67), (1, None), (2, 67), (1, 60)]
WRITTEN = ["4.c 8d 12eL 12e 12eJ 8.fL 16gJ 4r 2g 4c"]


@pytest.mark.parametrize("held", [1, 0.95, 0.9])
def test_notated_rhythm_comes_back(held):
    assert spines(midi(tune(*RHYTHM, held=held))) == WRITTEN


def test_played_rhythm_comes_back():
    chance = random.Random(1)
    played = [
        (abs(start + chance.uniform(-0.03, 0.03)), length, pitch) for start, length, pitch in tune(*RHYTHM)
    ]
    assert spines(midi(played)) == WRITTEN


@pytest.mark.parametrize(
    ("pitches", "key", "written"),
    [
        ((62, 65, 69, 70, 69, 61, 62, 62), "*k[b-] *d:", "4d 4f 4a 4b- 4a 4c# 4d 4d"),
        ((64, 66, 68, 69, 71, 63, 64, 64), "*k[f#c#g#d#] *E:", "4e 4f# 4g# 4a 4b 4d# 4e 4e"),
        ((63, 65, 67, 68, 70, 62, 63, 63), "*k[b-e-a-] *E-:", "4e- 4f 4g 4a- 4b- 4d 4e- 4e-"),
    ],
)
def test_spelling_follows_the_notes_whatever_the_default_signature_says(pitches, key, written):
    data = midi(tune(*((1, pitch) for pitch in pitches)), settings=[(0, "key_signature", {"key": "C"})])
    assert spines(data) == [written]
    assert key in spines(data, kind="*")[0]


def test_a_signature_chooses_between_sharps_and_flats():
    notes = tune((1, 66), (1, 70), (1, 73), (1, 66))
    assert spines(midi(notes, settings=[(0, "key_signature", {"key": "Gb"})])) == ["4g- 4b- 4dd- 4g-"]


def test_upbeats_and_ties_over_the_barline():
    notes = [(1, 67), (2, 72), (2, 76), (2, 72)]
    late = midi(tune(*notes, start=2), settings=[meter(0, 3)])
    short = midi(tune(*notes), settings=[meter(0, 1), meter(1, 3)])
    for data in (late, short):
        assert spines(data) == ["4g 2cc [4ee 4ee] 2cc"]
        assert spines(data, kind="=") == ["=1 =2 =="]


def test_chords_voices_and_two_hands():
    notes = [(0, 4, 48), (0, 2, 76), (0, 2, 79), (2, 2, 77), (0, 4, 64)]
    assert spines(midi(notes)) == ["1C", "2ee+2gg 1e 2ff"]


def test_lyrics():
    words = [
        (time, "lyrics", {"text": text}) for time, text in enumerate(["lan", "tern ", "light ", "low\r"])
    ]
    assert spines(midi(tune(*[(1, 60)] * 4), settings=words), "text") == ["lan- -tern light low"]


def test_drums_have_no_pitch():
    data = midi(tune((2, 36), (2, 38)), channel=9)
    assert "*clefX" in spines(data, kind="*")[0]
    assert [token[:2] for token in spines(data)[0].split()] == ["2R", "2R"]


def test_any_notes_are_all_kept():
    chance = random.Random(2)
    for _ in range(10):
        notes = [(chance.uniform(0, 12), chance.uniform(0.01, 3), pitch) for pitch in range(40, 80)]
        heads = " ".join(spines(midi(notes))).replace("+", " ").split()
        assert sum(not set(head) & set("r_]") for head in heads) == len(notes)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (midi(tune((1, 60)))[:-5], "cut short"),
        (midi([(200_000, 1, 60)]), "lasts more than"),
        (b"MThd" + bytes(10), "MIDI"),
    ],
)
def test_bad_input_names_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        to_kern(data, "")


def raw(*tracks, between=b""):
    """Tracks in hexadecimal, at 96 (0x60) ticks a crotchet."""
    chunks = (b"MTrk" + (len(track) // 2).to_bytes(4) + bytes.fromhex(track) for track in tracks)
    return b"MThd" + bytes.fromhex(f"00000006 0001 {len(tracks):04x} 0060") + between + between.join(chunks)


def test_unknown_chunks_and_events_are_skipped_with_their_time():
    track = "009043406043 00" + "60ff0902 4142" + "60f0027ef7" + "009045406045 00"
    assert spines(raw(track.replace(" ", ""), between=b"XFKM\0\0\0\2ab")) == ["4g 2r 4a"]


@pytest.mark.parametrize("controller", ["78", "7b"])
def test_a_controller_can_end_the_notes(controller):
    assert spines(raw(f"009043408220b0{controller}00009045406045 00".replace(" ", ""))) == ["2.g 4a"]


@pytest.mark.parametrize("overlap", [0.05, 0.15, 0.25, 0.4])
def test_legato_is_one_voice(overlap):
    *notes, last = tune((1, 62), (0.5, 64), (0.5, 66), (1, 67), (1, 69), (4, 62), held=1)
    data = midi([*((start, length + overlap, pitch) for start, length, pitch in notes), last])
    assert spines(data) == ["4d 8eL 8f#J 4g 4a 1d"]


@pytest.mark.parametrize(
    ("kind", "tags", "words"),
    [
        ("text", ["@KMIDI KARAOKE FILE", "@TQuay", "@TAnon"], ["\\lan", "tern", " light", "/low"]),
        ("lyrics", ["{@LATIN}", "{#TITLE=Quay}", "{#}"], ["lan", "tern ", "light\\n", "low\\r"]),
    ],
)
def test_karaoke_words_and_tags(kind, tags, words):
    timed = [(0, text) for text in tags] + [(max(time - 0.2, 0), text) for time, text in enumerate(words)]
    data = midi(
        [(0, 4, 48)], tune(*[(1, 72)] * 4), settings=[(at, kind, {"text": text}) for at, text in timed]
    )
    assert to_kern(data, "")[0].text.startswith("!!!OTL: Quay\n**kern\t**text\t**kern\n")
    assert spines(data, "text") == ["lan- -tern light low"]


@pytest.mark.parametrize("held", [0.6, 0.8, 5 / 6, 0.9])
def test_a_steady_share_of_each_value_is_the_whole_value(held):
    notes = tune((1, 60), (1, 62), (2, 64), (1, 65), (1, None), (2, 62), (4, 60), held=held)
    assert spines(midi(notes)) == ["4c 4d 2e 4f 4r 2d 1c"]


def test_a_fixed_gap_does_not_lengthen_long_notes():
    notes = [(start, 0.95, 60) for start in range(4)] + [(4, 3.95, 62), (8, 3.95, 64)]
    assert spines(midi(notes)) == ["4c 4c 4c 4c 1d 1e"]


def test_rests_after_every_note_stay():
    notes = tune(*[(0.75, 60), (0.25, None)] * 7, (1, 60), held=1)
    assert spines(midi(notes)) == ["8.c 16r " * 7 + "4c"]


def sung(*verses):
    timed = [(time, "lyrics", {"text": text}) for verse in verses for time, text in enumerate(verse) if text]
    return midi(tune(*[(1, 60)] * len(verses[0])), settings=timed)


@pytest.mark.parametrize(
    "words",
    [
        ["lan", "", "-tern", "light", "", "low"],
        ["lan", "-", "tern", "light_", "_", "low"],
        ["lan -", "", "tern ", "light ", "*", "low "],
        ["lan", "_", "tern ", "light ", "~", "low "],
    ],
)
def test_hyphens_and_extenders_as_people_type_them(words):
    assert spines(sung(words), "text") == ["lan- -tern light low"]


def test_several_syllables_at_each_note_are_verses():
    data = sung(["lan", "tern ", "light ", "low "], ["the ", "can", "dle ", "out "])
    assert spines(data, "text") == ["lan- -tern light low", "the can- -dle out"]


def test_each_track_of_words_is_a_verse_of_the_part_that_it_fits():
    file = mido.MidiFile(file=io.BytesIO(midi(tune(*[(1, 72)] * 4), [(0, 4, 48)])))
    for verse in ("one two three four", "five six sev'n eight"):
        words = enumerate(verse.split())
        file.add_track().extend(
            mido.MetaMessage("lyrics", text=text, time=480 * bool(n)) for n, text in words
        )
    data = io.BytesIO()
    file.save(file=data)
    assert "**kern\t**kern\t**text\t**text\n" in to_kern(data.getvalue(), "")[0].text
    assert spines(data.getvalue(), "text") == ["one two three four", "five six sev'n eight"]
