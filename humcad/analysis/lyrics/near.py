"""Near rhyme: how well two words rhyme, as log odds learned from poems.

The features compare the sounds from the last stress on, the last syllables alone, and the spellings, which
keep rhymes that speech has lost (`love`, `prove`). Those that name no phoneme or letter have weights shared
by all languages; a language with annotated poems adds its own.
"""

import os
import re
from functools import cache, lru_cache
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from humcad.analysis.lyrics.language import CACHED_WORDS, DATA, WEIGHTS, language
from humcad.analysis.lyrics.phonetics import consonant_likeness, vowel_likeness
from humcad.analysis.lyrics.sounds import MARKS, SCHWAS, STRESS, is_vowel, phonemes, unstressed

OWN = "+"  # begins the features that mean something within one language only
_MOST_READINGS = 3
_BIT = "01"  # several times quicker than formatting a truth value as a number
_SPELT_RHYME = re.compile(r"([aeiouyà-æè-ïò-öù-ü]+)([^aeiouyà-æè-ïò-öù-ü]*(?:e[sdnrlt]?|e[nrl][tdsn]|est)?)$")


class Tail(NamedTuple):
    """The end of one pronunciation.

    shape   `1` ends on a main stress, `2` on a secondary one; after the stress `f` has one syllable, `d` more
    vowel   the last stressed vowel, and `rest` what follows it
    last    the last vowel, with the `onset` before it and the `coda` after it
    """

    shape: str
    vowel: str
    rest: tuple[str, ...]
    onset: str
    last: str
    coda: tuple[str, ...]


class Ending(NamedTuple):
    """A line's last word: its spelling made regular, and its rhyme's vowel letters and the rest."""

    spelling: str
    vowel: str
    rest: str
    tails: tuple[Tail, ...]
    is_known: bool


@lru_cache(CACHED_WORDS)
def ending(code: str, text: str, before: str = "") -> Ending:
    """A function word may also lean on the word `before` it, as in `know it`, `poet`."""
    tongue = language(code)
    readings = tongue.readings(text)[:_MOST_READINGS]
    if before and sum(map(is_vowel, phonemes(readings[-1]))) <= 1:
        readings = [*readings, tongue.readings(before)[0] + unstressed(readings[-1])]
    tails = dict.fromkeys(_tail(tongue.rewrite("same sounds", reading)) for reading in readings)
    spelling = tongue.rewrite("rhyme spelling", tongue.rewrite("letters", text[-20:]))
    rhyme = _SPELT_RHYME.search(spelling)
    vowel, rest = rhyme.groups() if rhyme else ("", spelling)
    return Ending(spelling, vowel, rest, tuple(tails), tongue.knows(text))


def _tail(reading: str) -> Tail:
    marked = phonemes(reading)
    sounds = tuple(map(unstressed, marked))
    vowels = [n for n, sound in enumerate(marked) if is_vowel(sound)]
    if not vowels:
        return Tail("1", "ə", sounds, "", "ə", sounds)
    last = vowels[-1]
    full = [n for n in vowels if sounds[n] not in SCHWAS] or vowels
    stress = ([n for n in vowels if marked[n][0] in MARKS] or full)[-1]
    after = len(vowels) - 1 - vowels.index(stress)
    shape = "fd"[after > 1] if after else "12"[marked[stress][0] != STRESS]
    onset = sounds[last - 1] if last else ""
    return Tail(shape, sounds[stress], sounds[stress + 1 :], onset, sounds[last], sounds[last + 1 :])


def features(first: Ending, second: Ending) -> list[str]:
    """The same in either order."""
    one, other = first.tails[0], second.tails[0]
    if len(first.tails) + len(second.tails) > 2:
        one, other = max(((a, b) for a in first.tails for b in second.tails), key=_closeness)
    shape = _pair(one.shape, other.shape)
    kind = shape.replace("2", "1")
    last, (coda, coda_change) = vowel_likeness(one.last, other.last), consonant_likeness(one.coda, other.coda)
    if kind in ("f f", "d d", "d f"):
        vowel, (rest, change) = (
            vowel_likeness(one.vowel, other.vowel),
            consonant_likeness(one.rest, other.rest),
        )
        vowels = _pair(one.vowel, other.vowel)
    else:
        vowel, rest, change, vowels = last, coda, coda_change, _pair(one.last, other.last)
    letters = sum(takewhile(bool, map(eq, first.spelling[:-6:-1], second.spelling[:-6:-1])))
    spelt = f"{_BIT[first.vowel == second.vowel]}{_BIT[first.rest == second.rest]}"
    agree = f"{_BIT[vowel == 'same']}{_BIT[rest == 'same']}"
    weak = f"{_BIT[one.last in SCHWAS]}{_BIT[other.last in SCHWAS]}".replace("10", "01")
    are_open = _BIT[not one.coda and not other.coda]
    found = [
        f"vowel {vowel}",
        f"rest {rest}",
        f"both {vowel} {rest}",
        f"shape {shape} {agree}",
        f"last {kind} {weak} {_BIT[last == 'same']}{_BIT[coda == 'same']}",
        f"last vowel {kind} {last} {_BIT[coda == 'same']}",
        f"spelt {spelt} {agree}",
        f"known {_BIT[first.is_known and second.is_known]} {spelt} {agree}",
        f"letters {letters} {agree}",
        f"letters {letters} {kind}",
        f"onset {_BIT[one.onset == other.onset]} {are_open} {_BIT[last == coda == 'same']}",
        f"{OWN}final {_pair(first.spelling[-1:], second.spelling[-1:])}",
    ]
    if first.spelling == second.spelling:
        found.append("same word")
    if rest != "far":
        found.append(f"{OWN}vowels {vowels} {_BIT[rest == 'same']}")
        found.append(f"{OWN}change {change} {_BIT[vowel == 'same']}")
    if rest != "far" or first.rest == second.rest or vowel == "same":
        found.append(f"{OWN}vowel letters {_pair(first.vowel, second.vowel)}")
        found.append(f"{OWN}rest letters {_pair(first.rest, second.rest)}")
        found.append(f"{OWN}spelt {_pair(first.vowel + first.rest, second.vowel + second.rest)}")
        found.append(
            f"{OWN}last {_pair(one.last + ''.join(one.coda), other.last + ''.join(other.coda))} {kind}"
        )
    return found


def _closeness(pair: tuple[Tail, Tail]) -> int:
    one, other = pair
    stressed = (one.vowel == other.vowel) + 2 * (one.rest == other.rest)
    return stressed + (one.last == other.last) + 2 * (one.coda == other.coda)


def _pair(one: str, other: str) -> str:
    return f"{one} {other}" if one < other else f"{other} {one}"


def log_odds(first: Ending, second: Ending, weights: dict[str, float]) -> float:
    return sum(filter(None, map(weights.get, features(first, second))))


@cache
def weights_of(code: str) -> dict[str, float]:
    """The language's own weights, else those that all languages share."""
    folder = code if language(code).has_weights else ""
    with open(os.path.join(DATA, folder, WEIGHTS), encoding="utf-8") as file:
        return {feature: float(weight) for weight, feature in (line[:-1].split("\t") for line in file)}
