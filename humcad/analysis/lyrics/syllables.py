"""The phonemes and stress of each sung syllable."""

from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from humcad.analysis.lyrics.language import CACHED_WORDS, language
from humcad.analysis.lyrics.letters import VOWEL_LETTERS
from humcad.analysis.lyrics.sounds import STRESS, is_vowel, phonemes, syllables, unstressed, with_one_stress
from humcad.analysis.lyrics.words import Word

_VOWEL_OF_GLIDE = {"j": "i", "w": "u", "ɥ": "y"}


class Sung(NamedTuple):
    """IPA without stress marks, and whether the word's main stress falls here."""

    phonemes: str
    stressed: bool


def pronounce(word: Word, code: str) -> tuple[Sung, ...]:
    """One entry for each of the word's syllables."""
    return _pronounce(word.text, word.syllables, code)


def transcription(word: Word, code: str) -> str:
    """The word as it is sung, in the usual notation: `ˈblu.jə`."""
    return ".".join(STRESS * sung.stressed + sung.phonemes for sung in pronounce(word, code) if sung.phonemes)


def sung_by_line(words: list[Word], code: str) -> dict[int, Sung]:
    """What is sung on each line. Words that share a note are parted by a space."""
    found: dict[int, Sung] = {}
    for word in words:
        for line, sung in zip(word.lines, pronounce(word, code), strict=True):
            if line in found:
                before = found[line]
                sung = Sung(f"{before.phonemes} {sung.phonemes}".strip(), before.stressed or sung.stressed)
            found[line] = sung
    return found


@lru_cache(CACHED_WORDS)
def _pronounce(text: str, written: tuple[str, ...], code: str) -> tuple[Sung, ...]:
    tongue = language(code)
    readings = (
        with_one_stress(phonemes(tongue.rewrite("main stress", own))) if own.count(STRESS) > 1 else own
        for own in tongue.readings(text)
    )
    options = [syllables(unstressed(own) if text in tongue.weak_words else own) for own in readings]
    spoken = next((option for option in options if len(option) == len(written)), options[0])
    if len(spoken) != len(written):
        spoken = _fit(phonemes("".join(spoken)), written, code)
    return tuple(Sung(unstressed(part), STRESS in part) for part in spoken)


def _fit(sounds: list[str], written: tuple[str, ...], code: str) -> list[str]:
    """Share a word's sounds among more or fewer notes than speech gives it syllables."""
    if len(written) == 1:
        return ["".join(sounds)]
    voiced = [not VOWEL_LETTERS.isdisjoint(part) for part in written]
    spoken = _stretch(
        sounds, [part for part, has_vowel in zip(written, voiced, strict=True) if has_vowel], code
    )
    parts = iter(spoken)
    return (
        [next(parts, "") if has_vowel else "" for has_vowel in voiced]
        if any(voiced)
        else [
            "".join(sounds),
            *[""] * (len(written) - 1),
        ]
    )


def _stretch(sounds: list[str], written: list[str], code: str) -> list[str]:
    def missing() -> int:
        return len(written) - sum(map(is_vowel, sounds))

    # Singers sound a mute e, at the end first, and then make a vowel of a glide: `li-on`.
    if missing() > 0 and written[-1].rstrip("'").endswith(("e", "es", "ent")) and sounds[-1:] != ["ə"]:
        sounds = [*sounds, "ə"]
    for place in range(1, len(sounds) - 1):
        if missing() > 0 and sounds[place] in _VOWEL_OF_GLIDE and not is_vowel(sounds[place - 1]):
            sounds[place] = _VOWEL_OF_GLIDE[sounds[place]]
    spoken = syllables("".join(sounds))
    if len(spoken) < len(written):
        return _one_by_one(spoken, written, code)
    while len(spoken) > max(len(written), 1):
        place = _likeliest_merger(spoken, written)
        spoken[place : place + 2] = [spoken[place] + spoken[place + 1]]
    return spoken


def _one_by_one(spoken: list[str], written: list[str], code: str) -> list[str]:
    """Syllables that speech swallows, as in `sou-ve-nir`, are sounded from their own letters."""
    parts: list[str] = []
    spare = len(written) - len(spoken)
    rest = iter(spoken)
    for number, part in enumerate(written):
        if spare and number and VOWEL_LETTERS.intersection(part) == {"e"} and number + 1 < len(written):
            spare -= 1
            own = phonemes(language(code).readings(part)[0])
            onset = "".join(takewhile(lambda sound: not is_vowel(sound), own))
            parts[-1] = parts[-1].removesuffix(onset)
            parts.append(onset + "ə")
        else:
            parts.append(next(rest, ""))
    return parts


def _likeliest_merger(spoken: list[str], written: list[str]) -> int:
    """The first note with two vowel letters apart, else with two side by side, else the last."""
    shapes = ["".join("v" if letter in VOWEL_LETTERS else " " for letter in part) for part in written]
    places = [n for n, shape in enumerate(shapes) if len(shape.split()) > 1]
    places += [n for n, shape in enumerate(shapes) if "vv" in shape]
    return min(places[0] if places else len(spoken), len(spoken) - 2)
