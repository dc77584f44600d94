"""How well humcad pronounces unseen Dutch words, beside the method of van Kranenburg and Karsdorp (2014).

No command learns a lexicon, so this topic calls the library.
"""

import shutil
from pathlib import Path

import numpy as np
from sklearn.metrics import mutual_info_score
from sklearn.neighbors import KNeighborsClassifier

from humcad.analysis.lyrics.language import DATA, LEXICON, RULES, TREES, Language
from humcad.analysis.lyrics.letters import REACH
from humcad.analysis.lyrics.sounds import STRESS, rhyme_part, syllables, unstressed
from humcad.training.lyrics.alignment import align
from humcad.training.lyrics.lexica import SEED, examples, read_entries
from humcad.training.lyrics.trees import Grown, save_lexicon

PAGE = "accuracy-rhyme.md"
UNSEEN = 1000


def windows(words):
    padded = (" " * REACH + word + " " * REACH for word in words)
    width = 2 * REACH + 1
    return np.array(
        [list(map(ord, text[n : n + width])) for text in padded for n in range(len(text) - width + 1)]
    )


def nearest_neighbour(aligned, words):
    """One neighbour with the same middle letter, by overlap weighted with each position's information."""
    known, asked = windows(word for word, _ in aligned), windows(words)
    labels = np.array([sound for _, sounds in aligned for sound in sounds])
    weights = [mutual_info_score(labels[:200_000], column[:200_000]) for column in known.T]
    answers = np.full(len(asked), "", labels.dtype)
    for letter in set(asked[:, REACH]) & set(known[:, REACH]):
        model = KNeighborsClassifier(1, algorithm="brute", metric="hamming", metric_params={"w": weights})
        own, wanted = known[:, REACH] == letter, asked[:, REACH] == letter
        answers[wanted] = model.fit(known[own], labels[own]).predict(asked[wanted])
    return ["".join(sounds) for sounds in np.split(answers, np.cumsum(list(map(len, words)))[:-1])]


def stresses(pronunciation):
    return [STRESS in syllable for syllable in syllables(pronunciation)]


def shares_right(truths, guesses):
    return {
        title: np.mean([view(a) == view(b) for a, b in zip(truths, guesses, strict=True)])
        for title, view in (("phonemes", unstressed), ("stress", stresses), ("rhyme", rhyme_part))
    }


def measure(corpora, work):
    pairs = [pair for pair in examples(read_entries("nl", corpora / "lexica")) if STRESS in pair[1]]
    words, truths = zip(*pairs[:UNSEEN], strict=True)
    aligned = align(pairs[UNSEEN:])
    grown = Grown(aligned, SEED)
    yield "humcad's decision trees", shares_right(truths, list(map(grown.trees().pronounce, words)))
    shutil.copy(Path(DATA, "nl", RULES), work)
    save_lexicon({word: [sounds] for word, sounds in pairs[UNSEEN:]}, work / LEXICON)
    grown.save(work / TREES)
    dutch = Language(str(work))
    yield "the trees behind", shares_right(truths, [dutch.readings(word)[0] for word in words])
    yield "nearest neighbour", shares_right(truths, nearest_neighbour(aligned, words))
