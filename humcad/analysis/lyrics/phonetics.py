"""How alike two vowels or two runs of consonants are, in a few words that hold for any language."""

from functools import lru_cache

from humcad.analysis.lyrics.sounds import is_vowel

# Height from close (0) to open (3), backness from front (0) to back (2), and rounding.
_VOWELS = {
    **{"i": (0, 0, 0), "ɪ": (0.5, 0, 0), "e": (1, 0, 0), "ɛ": (1.7, 0, 0), "æ": (2.5, 0.3, 0)},
    **{"y": (0, 0, 1), "ʏ": (0.5, 0, 1), "ø": (1, 0, 1), "œ": (1.7, 0, 1)},
    **{"u": (0, 2, 1), "ʊ": (0.5, 2, 1), "o": (1, 2, 1), "ɔ": (1.7, 2, 1), "ɒ": (2.7, 2, 1)},
    **{"a": (3, 1, 0), "ɑ": (3, 1.6, 0), "ʌ": (1.8, 1.6, 0), "ɐ": (2, 1, 0)},
    **dict.fromkeys("əɚɜɝ", (1.5, 1, 0)),
}
_VOICELESS = str.maketrans("bdɡvzʒðɣ", "ptkfsʃθx")
_MANNERS = {"stop": "pbtdkɡ", "fricative": "fvszʃʒθðxɣçh", "nasal": "mnŋɲ", "liquid": "lrʁɹ", "glide": "jwʋɥ"}
_MANNER = {sound: manner for manner, sounds in _MANNERS.items() for sound in sounds}
_GLIDING = "\u032f"
_NASAL = "\u0303"


@lru_cache(1 << 12)
def vowel_likeness(one: str, other: str) -> str:
    """
    >>> [vowel_likeness(*pair) for pair in [("aː", "a"), ("iː", "yː"), ("aɪ̯", "ɔɪ̯"), ("i", "u")]]
    ['length', 'rounding', 'glide', 'far']
    """
    if one == other:
        return "same"
    if (_NASAL in one) != (_NASAL in other):
        return "far"
    if _GLIDING in one and _GLIDING in other:
        return "glide" if _distance(one[-2], other[-2]) < 1 else "far"
    if _GLIDING in one or _GLIDING in other:
        double, single = (one, other) if _GLIDING in one else (other, one)
        return "half" if min(_distance(double[0], single[0]), _distance(double[-2], single[0])) < 1 else "far"
    if one[0] == other[0]:
        return "length"
    distance = _distance(one[0], other[0])
    return "rounding" if not distance else "near" if distance < 1 else "mid" if distance < 1.8 else "far"


def _distance(one: str, other: str) -> float:
    first, second = _VOWELS[one], _VOWELS[other]
    return abs(first[0] - second[0]) + abs(first[1] - second[1])


@lru_cache(1 << 16)
def consonant_likeness(one: tuple[str, ...], other: tuple[str, ...]) -> tuple[str, str]:
    """The kind of difference, and the sounds that differ. Vowels of weak syllables may be among them.

    >>> consonant_likeness(("d", "ə"), ("t", "ə")), consonant_likeness(("t", "ə", "n"), ("t", "ə"))
    (('voicing', 'd/t'), ('final nasal', '/n'))
    """
    if one == other:
        return "same", ""
    has_start = has_end = False
    while one and other and one[0] == other[0]:
        one, other, has_start = one[1:], other[1:], True
    while one and other and one[-1] == other[-1]:
        one, other, has_end = one[:-1], other[:-1], True
    short, long = sorted(("".join(one), "".join(other)), key=lambda sounds: (len(sounds), sounds))
    change = f"{short}/{long}"
    if short.translate(_VOICELESS) == long.translate(_VOICELESS):
        return "voicing", change
    if len(one) + len(other) == 1:
        place = "inner" if has_end else "final" if has_start else "only"
        return f"{place} {_MANNER.get(long[0], 'vowel')}", change
    if len(one) == len(other) == 1:
        if is_vowel(short) and is_vowel(long):
            return "weak vowel", change
        manner = _MANNER.get(short[0])
        kind = f"other {manner}" if manner == _MANNER.get(long[0]) else "other manner"
        return kind + " in part" * (has_start or has_end), change
    return ("two" if len(one) + len(other) <= 3 and (has_start or has_end) else "far"), change


def skeleton(sounds: tuple[str, ...]) -> str:
    """The consonants without voicing, the kind of nasal, or a final n after a weak vowel.

    >>> skeleton(("d", "ə", "n")), skeleton(("t", "ə")), skeleton(("m",))
    ('t.', 't.', 'n')
    """
    shape = "".join(
        "." if is_vowel(sound) else "n" if sound in _MANNERS["nasal"] else sound for sound in sounds
    )
    return shape.translate(_VOICELESS).replace(".n", ".")
