"""The classes that the harmony network chooses from, and the numerals they stand for.

A key is a tonic on the circle of fifths and a mode. A chord is a root on that circle, counted from the
tonic, and a form: a quality in an inversion. A target is no key, or a key counted from the tonic.
"""

from functools import lru_cache

from humcad.theory.chords import (
    AUGMENTED,
    DIMINISHED,
    DIMINISHED_SEVENTH,
    MAJOR,
    MAJOR_SEVENTH,
    MINOR,
    MINOR_SEVENTH,
)
from humcad.theory.numerals import Numeral

QUALITIES = (
    *(Numeral(0, triad) for triad in (MAJOR, MINOR, DIMINISHED, AUGMENTED)),
    *(Numeral(0, triad, MINOR_SEVENTH) for triad in (MAJOR, MINOR, DIMINISHED, AUGMENTED)),
    Numeral(0, MAJOR, MAJOR_SEVENTH),
    Numeral(0, DIMINISHED, DIMINISHED_SEVENTH),
    *(Numeral(0, named=name) for name in ("Lt", "Fr", "Gn")),
)
FORMS = tuple(
    quality._replace(inversion=inversion)
    for quality in QUALITIES
    for inversion in range(1 if quality.named else len(quality.tones))
)
QUALITY_OF_FORM = tuple(QUALITIES.index(form._replace(inversion=0)) for form in FORMS)
KEYS = 24
CHORDS = 12 * len(FORMS)
STEMS = 2 * 12 * len(QUALITIES)
TARGETS = 1 + KEYS
UNKNOWN = -1

_FORM_NUMBERS = {form: number for number, form in enumerate(FORMS)}


def key_class(tonic: int, minor: bool) -> int:
    return tonic % 12 * 2 + minor


@lru_cache(maxsize=4096)
def chord_class(numeral: Numeral | None) -> int:
    if not numeral:
        return UNKNOWN
    form = _FORM_NUMBERS.get(numeral._replace(root=0, target=None, added=()))
    return UNKNOWN if form is None else numeral.root % 12 * len(FORMS) + form


def target_class(numeral: Numeral | None) -> int:
    target = numeral.target if numeral else None
    return 1 + key_class(target.tonic, target.is_minor) if target else 0
