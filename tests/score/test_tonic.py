import pytest
from support import humdrum

from humcad.score.score import Score

PLAGAL = "4g =1 4cc 4g 4g 4e =2 4g 4a 2g =3 4g 4a 4b 4dd =4 2.cc"
ON_THE_THIRD = "4d =1 4g 4g 4b 4g =2 4a 4f# 2d =3 4g 4b 4dd 4cc =4 4b 4a 4g 4f# =5 4g 4dd 4cc 4a =6 2.b"
DORIAN = "=1 2d 4a 4a =2 4b 4cc 2dd =3 4cc 4b 4a 4g =4 4a 4b 2a =5 4f 4g 4a 4f =6 4e 4c 2d =7 4f 4e 2d"
MINOR = "4e =1 4a 4b 4cc 4a =2 4b 4g# 2e =3 4f 4e 4dd 4cc =4 4b 4g# 2a"
WITHOUT_ITS_TONIC = "=1 4dd 4dd 4ee 4ee =2 2dd 2b =3 4dd 4dd 8ee 8ee 4ee =4 2dd 2b =5 4dd 4ee 4dd 4cc =6 1b"
SHARP_SIDE = "4c# =1 4f# 4a# 4cc# 4a# =2 4b 4g# 2e# =3 4f# 4d# 4c# 4e# =4 2.f#"


@pytest.mark.parametrize(
    ("signature", "notes", "key"),
    [
        ("*k[]", PLAGAL, "C:"),
        ("*", PLAGAL, "C:"),
        ("*k[f#]", ON_THE_THIRD, "G:"),
        ("*k[]", DORIAN, "d:dor"),
        ("*k[]", MINOR, "a:"),
        ("*", SHARP_SIDE, "F#:"),
        ("*k[]", SHARP_SIDE, "F#:"),
        ("*k[f#]", WITHOUT_ITS_TONIC, "G:"),
        ("*k[b-]", "1r", "F:"),
        ("*", "1e-", "E-:"),
        ("*", "4c", "C:"),
    ],
    ids=lambda value: value[:8],
)
def test_the_home_key_of_a_tune_that_names_none(signature, notes, key):
    assert Score.from_text(humdrum(f"**kern {signature} *M4/4 {notes}")).home_key.name == key


def test_a_key_record_overrules_the_notes():
    assert Score.from_text(humdrum(f"**kern *G:mix *M4/4 {PLAGAL}")).home_key.name == "G:mix"


@pytest.mark.parametrize("first, last, home", [("F:", "C:", "C:"), ("C:", "F:", "C:"), ("F:", "a:", "F:")])
def test_an_analysis_overrules_the_notes_unless_it_has_their_key(first, last, home):
    notes = "".join(f"{note}\t.\n" for note in "4c 4e 4g 4cc 4b 4g 4f 4d".split())
    text = f"**kern\t**harm\n*M4/4\t*{first}\n{notes}*\t*{last}\n1c\tI\n*-\t*-\n"
    assert Score.from_text(text).home_key.name == home


def test_an_analysis_that_passes_through_the_key_of_the_notes_leaves_it():
    notes = "*M4/4 4c 4e * 4g 4cc * 4b 4g 4f 4d 1c"
    assert (
        Score.from_text(humdrum(f"**kern {notes}", "**harm *F: . . *C: . . *F: . . . . V")).home_key.name
        == "C:"
    )


def test_an_analysis_overrules_no_church_mode():
    spine = " ".join(token if token[0] == "=" else "." for token in DORIAN.split())
    score = Score.from_text(humdrum(f"**kern *k[] *M4/4 {DORIAN}", f"**harm * *a: {spine}"))
    assert score.home_key.name == "d:dor"


@pytest.mark.parametrize("fifths", [-3, 2])
def test_a_tune_has_its_tonic_at_any_pitch(fifths):
    scale = {-3: "e- f g a- b- cc dd ee-", 2: "d e f# g a b cc# dd"}[fifths].split()
    for degrees, final in ("1 3 5 8 7 5 4 2 1", 0), ("6 8 7 6 3 6 7 8 7 6", 3):
        notes = " ".join(f"4{scale[int(degree) - 1]}" for degree in degrees.split())
        assert Score.from_text(humdrum(f"**kern *M4/4 {notes}")).home_key.tonic == fifths + final


def test_the_only_third_that_sounds_gives_the_mode():
    tune = "=1 2a 4ee 4ee =2 4dd 4cc# 2a =3 4a 4cc# 4b 4g =4 1a " * 2
    key = Score.from_text(humdrum(f"**kern *k[] *M4/4 {tune}")).home_key
    assert (key.name[0], key.is_minor) == ("A", False)
