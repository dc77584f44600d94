"""How well humcad pronounces words that it never saw, beside the paper's nearest-neighbour classifier.

usage: rhyme_letters.py LANGUAGE FOLDER

FOLDER holds the language's pronouncing dictionary. Only words listed with their stress are used.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.metrics import mutual_info_score
from sklearn.neighbors import KNeighborsClassifier

from humcad.analysis.lyrics.language import DATA, LEXICON, RULES, TREES, Language
from humcad.analysis.lyrics.letters import REACH
from humcad.analysis.lyrics.sounds import STRESS, rhyme_part, syllables, unstressed
from humcad.training.lyrics.alignment import align
from humcad.training.lyrics.lexica import SEED, examples, read_entries
from humcad.training.lyrics.trees import Grown, save_lexicon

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


def report(name, truths, guesses):
    shares = [
        f"{title} {np.mean([view(a) == view(b) for a, b in zip(truths, guesses, strict=True)]):.3f}"
        for title, view in (("phonemes", unstressed), ("stress", stresses), ("rhyme", rhyme_part))
    ]
    print(f"{name}: whole words right in", ", ".join(shares))


def main():
    pairs = [pair for pair in examples(read_entries(sys.argv[1], Path(sys.argv[2]))) if STRESS in pair[1]]
    words, truths = zip(*pairs[:UNSEEN], strict=True)
    aligned = align(pairs[UNSEEN:])
    grown = Grown(aligned, SEED)
    report("trees alone", truths, list(map(grown.trees().pronounce, words)))
    with TemporaryDirectory() as folder:
        shutil.copy(Path(DATA, sys.argv[1], RULES), folder)
        save_lexicon({word: [sounds] for word, sounds in pairs[UNSEEN:]}, Path(folder, LEXICON))
        grown.save(Path(folder, TREES))
        tongue = Language(folder)
        report("rules, listed parts and trees", truths, [tongue.readings(word)[0] for word in words])
    report("nearest neighbour", truths, nearest_neighbour(aligned, words))


if __name__ == "__main__":
    main()
