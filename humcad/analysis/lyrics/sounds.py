"""Pronunciations, as strings of IPA.

A phoneme is one letter with its length mark, nasal tilde or gliding second half: `t`, `aː`, `ɔ̃`, `ɛi̯`.
A stress mark stands right before its vowel, so that a pronunciation needs no syllable boundaries.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

STRESS = "ˈ"
SECONDARY = "ˌ"
MARKS = STRESS + SECONDARY
VOWELS = frozenset("aeiouyæøœɐɑɒɔəɚɛɜɝɪʊʌʏ")
SCHWAS = frozenset("əɐɚ")
# Compiled when they are first used, which in many runs is never.
_PHONEME = "[ˈˌ]?.[ː\u0303]*(?:.\u032f)?"
_CLUSTER = "[pbkɡfvxɣʃ]l|[pbtdkɡfvxɣθʃ][rʁɹj]|[tdkszʃ]ʋ|.[wɥ]|dʒ|tʃ"


def phonemes(pronunciation: str) -> list[str]:
    """
    >>> phonemes("vərblˈɛi̯də")
    ['v', 'ə', 'r', 'b', 'l', 'ˈɛi̯', 'd', 'ə']
    """
    return re.findall(_PHONEME, pronunciation)


def is_vowel(phoneme: str) -> bool:
    return phoneme[0] in VOWELS or phoneme[0] in MARKS


def unstressed(pronunciation: str) -> str:
    return pronunciation.replace(STRESS, "").replace(SECONDARY, "")


def rhyme_part(pronunciation: str) -> str:
    """Everything from the last vowel that is not a schwa, or from the last schwa where there is no other.

    >>> rhyme_part("kˈɪndərə"), rhyme_part("də")
    ('ɪndərə', 'ə')
    """
    plain = unstressed(pronunciation)
    schwa = 0
    place, following = len(plain), ""
    for sound in reversed(plain):
        place -= 1
        if sound in VOWELS and following != "\u032f":
            if sound not in SCHWAS:
                return plain[place:]
            schwa = schwa or place
        following = sound
    return plain[schwa:]


def with_one_stress(sounds: Sequence[str]) -> str:
    """The phonemes joined, with the first main stress kept, or one given to the likeliest vowel."""
    stressed = [n for n, sound in enumerate(sounds) if sound[0] == STRESS]
    if len(stressed) == 1:
        return "".join(sounds)
    stressed = (
        stressed
        or [n for n, sound in enumerate(sounds) if sound[0] == SECONDARY]
        or [n for n, sound in enumerate(sounds) if is_vowel(sound) and sound not in SCHWAS]
    )
    return "".join(
        STRESS + unstressed(sound) if n in stressed[:1] else sound.replace(STRESS, SECONDARY)
        for n, sound in enumerate(sounds)
    )


def syllables(pronunciation: str) -> list[str]:
    """
    >>> syllables("vərblˈɛi̯də")
    ['vər', 'blˈɛi̯', 'də']
    """
    sounds = phonemes(pronunciation)
    vowels = [n for n, sound in enumerate(sounds) if is_vowel(sound)]
    starts = [after - _onset_length(sounds[before + 1 : after]) for before, after in pairwise(vowels)]
    return ["".join(sounds[start:stop]) for start, stop in pairwise([0, *starts, len(sounds)])]


def _onset_length(consonants: list[str]) -> int:
    """How many of the consonants between two vowels open the second syllable."""
    if not consonants or consonants[-1] == "ŋ":
        return 0
    length = 2 if re.fullmatch(_CLUSTER, "".join(consonants[-2:])) else 1
    rest = consonants[:-length]
    return length + (len(rest) > 1 and rest[-1] in "sʃ" and consonants[-length] in "ptkx")
