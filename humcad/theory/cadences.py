"""The types of cadence, and the progressions that make them.

Both chords of a progression are numerals in one key. Roots are compared as they sound, on the circle of
fifths, so `V/V V` can be authentic.
"""

from humcad.theory.chords import (
    DIMINISHED,
    DOMINANT,
    FLAT_SIXTH,
    LEADING_NOTE,
    MAJOR,
    MINOR_SEVENTH,
    SUBDOMINANT,
    SUBMEDIANT,
    SUPERTONIC,
    TONIC,
)
from humcad.theory.numerals import Numeral

CADENCE_NAMES = {
    "PAC": "perfect authentic",
    "IAC": "imperfect authentic",
    "HC": "half",
    "DC": "deceptive",
    "PC": "plagal",
    "EC": "evaded",
    "AC": "authentic",
    "CV": "clausula vera",
    "PHR": "Phrygian",
}
TYPES = ("PAC", "IAC", "HC", "DC", "PC", "EC")  # of tonal music, in the order of the network's classes
RENAISSANCE_TYPES = ("AC", "CV", "PHR", "PC", "EC")
AUTHENTIC = ("PAC", "IAC")


def textbook_type(first: Numeral, final: Numeral) -> str | None:
    """The type of one of the textbook pairs, whatever the highest note.

    >>> textbook_type(Numeral(1), Numeral(0)), textbook_type(Numeral(1), Numeral(3, (-3, 1)))
    ('PAC', 'DC')
    """
    if final.seventh is not None or final.named:
        return None
    inverted = first.inversion or final.inversion
    if first.root == DOMINANT and first.triad == MAJOR:
        if final.root == TONIC and final.inversion < 2:
            return "IAC" if inverted else "PAC"
        return "DC" if final.root in (SUBMEDIANT, FLAT_SIXTH) else None
    if first.root == SUBDOMINANT and final.root == TONIC and not inverted:
        return "PC"
    on_dominant = final.root == DOMINANT and final.triad == MAJOR and not final.inversion
    return "HC" if on_dominant and first.root in (TONIC, SUPERTONIC, SUBDOMINANT) else None


def possible_types(first: Numeral, final: Numeral, root_on_top: bool) -> list[str]:
    """Every type that an analyst might give a phrase that ends so, the likeliest first."""
    above = (first.root - final.root) % 12
    degree = final.local_root
    consonant = final.quality in ("major", "minor")
    major_third = first.triad[0] > 0 and not first.named
    resolves = (above == DOMINANT and major_third) or (above == LEADING_NOTE and first.triad == DIMINISHED)
    types = ["HC"] if degree == DOMINANT and final.quality == "major" else []
    if consonant and resolves and final.inversion < 2 and final.seventh is None:
        plain = first.triad == MAJOR and first.seventh in (None, MINOR_SEVENTH)
        if plain and above == DOMINANT and not first.inversion and not final.inversion:
            types += AUTHENTIC if root_on_top else ["IAC"]
        else:
            types.append("IAC")
    is_dominant = major_third and (first.root % 12 == DOMINANT or first.target)
    if is_dominant and above != DOMINANT and (first.bass - final.bass) % 12:
        types.append("DC")
    if consonant and degree == TONIC and above in (SUBDOMINANT % 12, SUPERTONIC) and not final.inversion:
        types.append("PC")
    return types + ["EC"] * major_third


def is_phrygian(first: Numeral) -> bool:
    """Whether a half cadence from this chord is Phrygian: `ivb V`."""
    return first.bass == FLAT_SIXTH and first.degree == 4


def supported_root(numeral: Numeral) -> int:
    """The root, but for a six-four its bass, on whose chord it leans."""
    return numeral.bass if numeral.inversion == 2 and numeral.seventh is None else numeral.root
