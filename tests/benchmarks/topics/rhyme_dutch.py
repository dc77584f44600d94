"""`rhyme` against the output of van Kranenburg's own program.

That read an older encoding of the songs, so only the words that both have on the same notes, spelt alike, and
that it transcribed, are compared. Its pairs are the words that it flags and that end alike in its phonemes.
"""

import json
import re
from difflib import SequenceMatcher
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from commands import command, pooled_f1, segments

from humcad.analysis.lyrics.words import read_words
from humcad.score.score import Score

PAGE = "accuracy-rhyme.md"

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


def compared(folder):
    """For each song, the words in common: the authors' and ours."""
    songs = [json.loads(line) for line in (folder / "authors-features.jsonl").read_text().splitlines()]
    files = [folder / "dutch-sung" / f"{song['id']}.krn" for song in songs]
    output = command("rhyme", "--lang", "nl", "--stress", *files)
    for song, text in zip(songs, segments(output).values(), strict=True):
        theirs, ours = authors_words(song), our_words(text)
        spellings = ([(word.text, len(word.stresses)) for word in words] for words in (theirs, ours))
        blocks = SequenceMatcher(None, *spellings, autojunk=False).get_matching_blocks()
        yield (
            [theirs[a + n] for a, _, size in blocks for n in range(size)],
            [ours[b + n] for _, b, size in blocks for n in range(size)],
        )


def rhyming(words):
    return {number for number, word in enumerate(words) if word.rhyme}


def measure(corpora, work):
    songs = list(compared(corpora / "songs"))
    words = [pair for song in songs for pair in zip(*song, strict=True)]
    stresses = [x == y for a, b in words for x, y in zip(a.stresses, b.stresses, strict=True)]
    yield "stress", {"agreement": fmean(stresses)}
    for row, items in (("words marked", rhyming), ("pairs of", pairs)):
        yield row, {"agreement": pooled_f1((items(ours), items(theirs)) for theirs, ours in songs)}
