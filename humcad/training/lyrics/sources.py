"""The public pronouncing dictionaries, read into humcad's IPA. Each reader gives (word, pronunciation)."""

import csv
import gzip
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from humcad.analysis.lyrics.sounds import SECONDARY, STRESS, VOWELS, is_vowel, phonemes, with_one_stress

Entries = Iterator[tuple[str, str]]

_VOWEL = f"[{''.join(sorted(VOWELS))}]"
_ARPABET = (
    "AA ɑ AE æ AH ʌ AO ɔ AW aʊ̯ AY aɪ̯ EH ɛ ER ɝ EY eɪ̯ IH ɪ IY i OW oʊ̯ OY ɔɪ̯ UH ʊ UW u B b CH tʃ D d DH ð F f "
    "G ɡ HH h JH dʒ K k L l M m N n NG ŋ P p R ɹ S s SH ʃ T t TH θ V v W w Y j Z z ZH ʒ"
)
_LEXIQUE = "E ɛ O ɔ ° ə 2 ø 9 œ 5 ɛ̃ 1 œ̃ @ ɑ̃ § ɔ̃ 8 ɥ R ʁ S ʃ Z ʒ N ɲ G ŋ g ɡ"


def dutch(folder: Path) -> Entries:
    """Sung Dutch drops the n of a final -en, and the two lists differ on it, so it goes everywhere."""
    same = _rewriter(
        r"[./]>", "'>ˈ", "ʉ>ʏ", "ɦ>h", "ʤ>dʒ", "ɒ>ɔ", "w>ʋ", "([iuy])ː>\\1", "([aeoø])(?!ː)>\\1ː",
        "(ɛi|œy)(?!̯)>\\1̯", "[ɑɔʌ]u̯?ʋ?>ɑu̯", "(?<=[ːu])i̯>j", "(?<=[ːiy])u̯>ʋ", "(?<=..)ən$>ə",
    )  # fmt: skip
    listed = [line.split("\t") for line in _lines(folder / "ipa-dict-nl.txt")]
    unstressed = [line.split("\t") for line in _lines(folder / "wikipron-nl.tsv")]
    # Names come last, so that the common word is the first reading.
    for word, sounds in sorted(listed + unstressed, key=lambda entry: not entry[0].islower()):
        if not word.isupper():
            yield word.lower(), _stress_on_vowels(same(sounds.split(",")[0].replace(" ", "")))


def german(folder: Path) -> Entries:
    same = _rewriter(
        "[ʔ͡‿. ]>", "(.)[̩̍]>ə\\1", "ɐ̯>ʁ", "[rʀ]>ʁ", "χ>x", "g>ɡ", "[iɪ]̯(?<![aɔ]..)>j", "ɔʏ̯>ɔɪ̯",
        "(?<![aɔ])[uʊo]̯>v", "əʁ(?![ˈˌ]?" + _VOWEL + ")>ɐ",
    )  # fmt: skip
    with gzip.open(folder / "pronunciations.txt.gz", "rt", encoding="utf-8") as lines:
        for line in lines:
            word, readings = line.rstrip("\n").split("\t")
            if word.isalpha() and not word.isupper():
                for reading in readings.split("|")[:2]:
                    sounds = _stress_on_vowels(same(reading))
                    yield word.lower(), sounds if STRESS in sounds else with_one_stress(phonemes(sounds))


def english(folder: Path) -> Entries:
    ipa = _pairs(_ARPABET) | {"AH0": "ə", "ER0": "ɚ"}
    marks = {"1": STRESS, "2": SECONDARY}
    for line in _lines(folder / "cmudict.dict"):
        word, *codes = line.partition("#")[0].split()
        sounds = (ipa.get(code) or marks.get(code[-1], "") + ipa[code.rstrip("012")] for code in codes)
        yield word.partition("(")[0], "".join(sounds)


def french(folder: Path) -> Entries:
    """The stress is on the last full vowel. The most frequent reading comes first."""
    ipa = str.maketrans(_pairs(_LEXIQUE))
    rows = list(csv.reader(_lines(folder / "Lexique383.txt"), delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
    for word, codes, *_ in sorted(rows, key=lambda row: -float(row[9].replace(",", "."))):
        sounds = phonemes(codes.translate(ipa))
        for place in [n for n, sound in enumerate(sounds) if is_vowel(sound) and sound != "ə"][-1:]:
            sounds[place] = STRESS + sounds[place]
        yield word, "".join(sounds)


READERS: dict[str, Callable[[Path], Entries]] = {"nl": dutch, "de": german, "en": english, "fr": french}


def _lines(path: Path) -> list[str]:
    import ftfy

    return ftfy.guess_bytes(path.read_bytes())[0].splitlines()


def _pairs(text: str) -> dict[str, str]:
    return dict(zip(text.split()[::2], text.split()[1::2], strict=True))


def _rewriter(*rules: str) -> Callable[[str], str]:
    """Applies rules written as `pattern>replacement`, in order."""
    compiled = [(re.compile(rule.rpartition(">")[0]), rule.rpartition(">")[2]) for rule in rules]

    def rewrite(text: str) -> str:
        for pattern, replacement in compiled:
            text = pattern.sub(replacement, text)
        return text

    return rewrite


_stress_on_vowels = _rewriter(f"([ˈˌ])([^ˈˌ{_VOWEL[1:]}+)>\\2\\1", f"[ˈˌ](?!{_VOWEL})>")
