"""Regular Dutch inflections, which songs are full of and the dictionaries mostly lack."""

import re
from collections.abc import Iterator, Mapping, Sequence

from humcad.analysis.lyrics.sounds import is_vowel, phonemes

LONGEST_BASE = 9
_DEVOICED = str.maketrans("bdvzɣ", "ptfsx")
_VOICED = {"b": "b", "d": "d", "g": "ɣ"}


def inflections(entries: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """Forms that are not listed. Nouns are not told from verbs, so some of them are not real words."""
    forms: dict[str, list[str]] = {}
    for word, (sounds, *_) in entries.items():
        if len(word) <= LONGEST_BASE and word.isalpha() and "ˈ" in sounds:
            is_infinitive = word.endswith("en") and sounds.endswith("ə") and len(word) > 4
            for form, said in (_of_verb if is_infinitive else _of_noun)(word, sounds):
                if form not in entries and (is_infinitive or form not in forms):
                    forms[form] = [said]
    return forms


def _of_verb(word: str, sounds: str) -> Iterator[tuple[str, str]]:
    yield word[:-1], sounds
    stem, said = word[:-2], sounds[:-1].removesuffix("j" if sounds.endswith(("̯jə", "ijə")) else "")
    vowels = [sound for sound in phonemes(said) if is_vowel(sound)]
    if not vowels:
        return
    if re.search(r"(?<![aeiou])[aeou][^aeiouwjx]$", stem) and vowels[-1].endswith(("ː", "y")):
        stem = stem[:-1] + stem[-2:]
    stem = re.sub(r"([^aeiou])\1$", r"\1", stem[:-1] + stem[-1].replace("v", "f").replace("z", "s"))
    hard = said[:-1] + said[-1].translate(_DEVOICED)
    with_t = hard.removesuffix("t") + "t"
    is_voiceless = said[-1] in "ptkfsxʃ"
    ending = "t" if is_voiceless else "d"
    past = (hard.removesuffix("t") if is_voiceless else said.removesuffix("d")) + ending + "ə"
    participle = stem.removesuffix(ending) + ending
    yield from ((stem, hard), (stem.removesuffix("t") + "t", with_t), (stem + ending + "e", past))
    if word.startswith(("be", "ge", "ver", "ont", "her", "er")) and "ˈ" not in vowels[0]:
        yield participle, with_t
    elif "ˈ" in vowels[0] and word[0] not in "aeiou" and len(word) < LONGEST_BASE:
        yield from (("ge" + participle, "xə" + with_t), ("ge" + word, "xə" + sounds))


def _of_noun(word: str, sounds: str) -> Iterator[tuple[str, str]]:
    if re.search("ə[lmnr]?$|i$", sounds) and re.search("e[lmnr]?$", word):
        yield word + "s", sounds + "s"
    elif (
        re.search("[bdfgklmnprst]$", word) and len(word) < LONGEST_BASE and not is_vowel(phonemes(sounds)[-1])
    ):
        stem, said = word, sounds
        if word[-1] in _VOICED and sounds[-1] in "ptx":
            said = sounds[:-1] + _VOICED[word[-1]]
        elif re.search("([aeiou][aeiouj]|[lr])[fs]$", word):
            voiced = "v" if word[-1] == "f" else "z"
            stem, said = word[:-1] + voiced, sounds[:-1] + voiced
        if re.search(r"(?<![aeiou])[aeiou].$", stem) and not re.search("(ə|ː).$|ij$", sounds):
            stem += stem[-1]
        else:
            stem = re.sub(r"([aeou])\1(.)$", r"\1\2", stem)
        yield from ((stem + "e", said + "ə"), (stem + "en", said + "ə"))
