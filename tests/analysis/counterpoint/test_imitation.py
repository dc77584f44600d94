from polyphony import score_of

from humcad.analysis.counterpoint.imitation import find_entries

SUBJECT = "1d 2f 2g 2a 2g 1f"
FREE = "2e 2d 2B 2c 1A 1d"


def entries(*voices):
    score = score_of(*voices)
    return [
        (e.leader, e.follower, e.steps, e.semitones, e.lag / score.resolution, len(e.follower_notes))
        for e in find_entries(score)
    ]


def test_an_answer_has_its_voices_interval_and_lag():
    assert entries(f"{SUBJECT} 0d", "0r 1a 2cc 2dd 2ee 2dd 1cc") == [(0, 1, 4, 7, 8, 6)]


def test_an_answer_below():
    assert entries("0r 1D 2F 2G 2A 2G 1F", f"{SUBJECT} 0d") == [(1, 0, -7, -12, 8, 6)]


def test_each_entry_answers_the_latest_voice():
    voices = ("0r 0r 1D 2F 2G 2A 2G 1F", f"{SUBJECT} {FREE}", "0r 1a 2cc 2dd 2ee 2dd 1cc 0a")
    assert [entry[:2] for entry in entries(*voices)] == [(1, 2), (2, 0)]


def test_a_tonal_answer_has_the_interval_of_most_of_its_notes():
    assert entries("1d 2a 2g 2f 2e 1d 0B", "0r 1a 2dd 2cc 2b- 2a 1g") == [(0, 1, 3, 5, 8, 6)]


def test_the_first_note_may_be_shorter():
    assert entries(f"{SUBJECT} 0d", "0r 2r 2a 2cc 2dd 2ee 2dd 1cc") == [(0, 1, 4, 7, 10, 6)]


def test_a_canon_is_one_entry_though_it_has_rests():
    tune = "1d 2f 2g 1a 2r 2g 2f 2e 2d 2c"
    assert entries(f"{tune} 0r", f"0r {tune}") == [(0, 1, 0, 0, 8, 9)]


def test_parallel_voices_repeated_notes_and_other_rhythms_imitate_nothing():
    assert entries(SUBJECT, "1f 2a 2b 2cc 2b 1a") == []
    assert entries("2d 2d 2d 2d 2d 2d 1d 0d", "0r 2a 2a 2a 2a 2a 2a 1a") == []
    assert entries(f"{SUBJECT} 0d", "0r 2a 1cc 2dd 1ee 2dd 2cc") == []
