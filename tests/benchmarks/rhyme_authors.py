"""Compare `rhyme` with the output of the paper's authors' own program.

usage: rhyme_authors.py SONGS [OPTION...]

SONGS holds authors-features.jsonl and dutch-sung/. The authors read an older encoding of the songs, so only
the words that both have on the same notes, spelt alike, and that their program transcribed, are compared.
 Their pairs are the words that they flag
as rhyming and that end alike in their own phonemes.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from difflib import SequenceMatcher
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from humcad.analysis.lyrics.words import read_words
from humcad.score.score import Score

RHYME = Path(__file__).parents[2] / "bin" / "rhyme"
FULL = "aeiouyAEIOUY2"  # the vowels but schwa, in SAMPA


class Judged(NamedTuple):
    text: str
    stresses: list[bool]
    rhyme: str | None


def authors_words(song):
    words, notes = [], []
    for note, syllable in enumerate(song["lyrics"]):
        notes += [note] * bool(syllable)
        if song["wordend"][note] and notes:
            text = "".join(filter(str.isalpha, "".join(song["lyrics"][n] for n in notes))).lower()
            sound = re.sub("['-]", "", "".join(song["phoneme"][n] for n in notes))
            ending = (re.search(f"[{FULL}][^{FULL}]*$", sound) or re.search("@[^@]*$|$", sound))[0]
            flagged = song["rhymescontentwords"][note]
            if sound:
                words.append(
                    Judged(text, [song["wordstress"][n] for n in notes], ending if flagged else None)
                )
            notes = []
    return words


def our_words(text):
    score = Score.from_text(text)
    stress, rhyme = (dict(score.piece.tokens(score.analysis(name))) for name in ("stress", "rhyme"))
    words = read_words(score.verses[0])
    stops = [word.lines[0] for word in words[1:]] + [len(score.piece.kinds)]
    return [
        Judged(
            "".join(filter(str.isalpha, word.text)),
            [stress.get(line) == "1" for line in word.lines],
            next((rhyme[line] for line in range(word.lines[-1], stop) if line in rhyme), None),
        )
        for word, stop in zip(words, stops, strict=True)
    ]


def pairs(words):
    return {(i, j) for (i, a), (j, b) in combinations(enumerate(words), 2) if a.rhyme and a.rhyme == b.rhyme}


def compared(folder, options):
    """For each song, the words in common: the authors' and ours."""
    songs = [json.loads(line) for line in (folder / "authors-features.jsonl").read_text().splitlines()]
    files = [folder / "dutch-sung" / f"{song['id']}.krn" for song in songs]
    command = [sys.executable, RHYME, "--lang", "nl", "--stress", *options, *files]
    output = subprocess.run(command, capture_output=True, check=True, text=True).stdout
    for song, text in zip(songs, re.split(r"(?m)^!!!!SEGMENT.*\n", output)[1:], strict=True):
        theirs, ours = authors_words(song), our_words(text)
        spellings = ([(word.text, len(word.stresses)) for word in words] for words in (theirs, ours))
        blocks = SequenceMatcher(None, *spellings, autojunk=False).get_matching_blocks()
        yield (
            [theirs[a + n] for a, _, size in blocks for n in range(size)],
            [ours[b + n] for _, b, size in blocks for n in range(size)],
        )


def main():
    count = Counter()
    for theirs, ours in compared(Path(sys.argv[1]), sys.argv[2:]):
        for a, b in zip(theirs, ours, strict=True):
            count.update(syllables=len(a.stresses), agreed=sum(map(bool.__eq__, a.stresses, b.stresses)))
            count.update(flags=bool(a.rhyme) + bool(b.rhyme), same_flags=bool(a.rhyme and b.rhyme))
        gold, found = pairs(theirs), pairs(ours)
        gold_two, found_two = (
            {(i, j) for i, j in each if ours[i].text != ours[j].text} for each in (gold, found)
        )
        count.update(two=len(gold_two) + len(found_two), same_two=len(gold_two & found_two))
        count.update(pairs=len(gold) + len(found), same_pairs=len(gold & found))
    print(f"stress: {count['agreed'] / count['syllables']:.3f} of {count['syllables']} syllables")
    print(f"rhyming pairs: F1 {2 * count['same_pairs'] / count['pairs']:.3f}")
    print(f"pairs of two different words: F1 {2 * count['same_two'] / count['two']:.3f}")
    print(f"rhyming words: F1 {2 * count['same_flags'] / count['flags']:.3f}")


if __name__ == "__main__":
    main()
