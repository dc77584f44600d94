"""Build a language's `words.lexicon` and `letters.trees` from its public pronouncing dictionary."""

import argparse
import random
import re
from collections import Counter
from difflib import get_close_matches
from itertools import chain
from pathlib import Path

from humcad.analysis.lyrics.language import DATA, LEXICON, TREES
from humcad.analysis.lyrics.sounds import STRESS, is_vowel, phonemes, unstressed, with_one_stress
from humcad.training.lyrics.alignment import align
from humcad.training.lyrics.dutch import inflections
from humcad.training.lyrics.sources import READERS
from humcad.training.lyrics.trees import Grown, save_lexicon

SEED = 2014
MOST_EXAMPLES = 200_000
MOST_WORDS = 400_000  # the shortest are kept; the trees do well on long, regular inflections
_RAREST_PHONEME = 40
_WORD = re.compile(r"'?[^\W\d_]+(?:['-][^\W\d_]+)*'?")


def read_entries(code: str, folder: Path) -> dict[str, list[str]]:
    """Each word's pronunciations, without those that have stray foreign sounds."""
    pairs = [(word, sounds) for word, sounds in READERS[code](folder) if sounds and _WORD.fullmatch(word)]
    parts = [phonemes(unstressed(sounds)) for _, sounds in pairs]
    rare = {sound for sound, count in Counter(chain.from_iterable(parts)).items() if count < _RAREST_PHONEME}
    entries: dict[str, list[str]] = {}
    for (word, sounds), own in zip(pairs, parts, strict=True):
        known = entries.get(word, [])
        is_second_opinion = known and STRESS not in sounds and STRESS in known[0]
        if rare.isdisjoint(own) and sounds not in known and not is_second_opinion:
            entries[word] = [*known, sounds]
    return {word: entries[word] for word in sorted(entries, key=len)[:MOST_WORDS]}


def examples(entries: dict[str, list[str]], most: int = MOST_EXAMPLES) -> list[tuple[str, str]]:
    pairs = [(word, readings[0]) for word, readings in entries.items() if word.replace("'", "").isalpha()]
    random.Random(SEED).shuffle(pairs)
    return pairs[:most]


def add_missing_stress(entries: dict[str, list[str]]) -> None:
    """Words from a list that gives no stress take it from trees grown on the other words."""
    missing = {word for word, readings in entries.items() if STRESS not in readings[0]}
    if len(missing) < len(entries) / 100:
        return
    stressed = {word: readings for word, readings in entries.items() if word not in missing}
    trees = Grown(align(examples(stressed, 50_000)), SEED).trees()
    for word in missing:
        guessed = trees.pronounce(word)
        guess = [sound for sound in phonemes(guessed) if is_vowel(sound)]
        # Such a list also gives dialect readings, in no order.
        sounds = phonemes(get_close_matches(unstressed(guessed), entries[word], 1, 0)[0])
        for place, vowel in zip((n for n, x in enumerate(sounds) if is_vowel(x)), guess, strict=False):
            if STRESS in vowel and sounds[place] != "ə":
                sounds[place] = STRESS + sounds[place]
        entries[word] = [with_one_stress(sounds)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=READERS)
    parser.add_argument("folder", type=Path, help="holds the dictionary's files")
    options = parser.parse_args()
    entries = read_entries(options.language, options.folder)
    add_missing_stress(entries)
    if options.language == "nl":
        entries |= inflections(entries)
    target = Path(DATA, options.language)
    save_lexicon(entries, target / LEXICON)
    Grown(align(examples(entries)), SEED).save(target / TREES)


if __name__ == "__main__":
    main()
