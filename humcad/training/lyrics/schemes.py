"""Learn the weights of near rhyme and the stanza network from annotated poems."""

import argparse
import random
import warnings
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from humcad.analysis.lyrics import stanza
from humcad.analysis.lyrics.language import DATA, WEIGHTS
from humcad.analysis.lyrics.near import OWN, features
from humcad.analysis.lyrics.schemes import LineEndings, describe
from humcad.analysis.lyrics.words import read_words
from humcad.models.storage import Arrays, Stored, save
from humcad.score.verses import Verse
from humcad.training.lyrics.poems import Stanza, read_stanzas

SEED = 2014
FOLDS = 3
SHARED = ""
_NEAREST = 4  # further apart, lines that sound alike are often not marked as rhyming
_RAREST = 3
_SLIGHTEST = 0.02
_EASY, _EASY_KEPT = -6.0, 0.1
_UNLIKE, _ALIKE = -4.0, 1.5
_SPOILT = 0.3

Weights = dict[str, dict[str, float]]


class StanzaExample(NamedTuple):
    """`features` and `rhymes` have an entry for each pair of lines within reach."""

    stanza: Stanza
    lines: LineEndings
    features: list[list[str]]
    rhymes: list[bool]


def example(poem: Stanza) -> StanzaExample:
    verses = (Verse(0, 0, list(range(len(line.split()))), line.split(), None, []) for line in poem.lines)
    lines = describe([[word.text for word in read_words(verse)] for verse in verses], poem.language)
    pairs = stanza.pairs(len(poem.lines))
    found = [features(lines.endings[first], lines.endings[second]) for first, second in pairs]
    return StanzaExample(
        poem, lines, found, [poem.scheme[first] == poem.scheme[second] for first, second in pairs]
    )


def spoilt(poems: Sequence[Stanza]) -> list[Stanza]:
    """Stanzas with lines swapped for others by the same poet, since songs rhyme less tidily than poems."""
    chance = random.Random(SEED)
    lines_of: dict[str, list[str]] = {}
    for poem in poems:
        lines_of.setdefault(poem.poet, []).extend(poem.lines)
    made = []
    for poem in poems:
        if chance.random() < _SPOILT:
            share = chance.choice((0.2, 0.4, 1))
            swaps = {
                n: chance.choice(lines_of[poem.poet])
                for n in range(len(poem.lines))
                if chance.random() < share
            }
            lines = [swaps.get(n, line) for n, line in enumerate(poem.lines)]
            scheme = [str(n) if n in swaps else letter for n, letter in enumerate(poem.scheme)]
            made.append(poem._replace(lines=lines, scheme=scheme))
    return made


def fit_weights(examples: Sequence[StanzaExample]) -> Weights:
    """One regression for all languages: a general feature has a shared weight and one for each language."""
    counts = Counter(
        (each.stanza.language, tuple(found), rhymes)
        for each in examples
        for (first, second), found, rhymes in zip(
            stanza.pairs(len(each.stanza.lines)), each.features, each.rhymes, strict=True
        )
        if second - first <= _NEAREST
    )
    seen = Counter((code, name) for code, found, _ in counts for name in found)
    rows = (
        {f"{code}\t{name}": 1 for name in found if seen[code, name] >= _RAREST}
        | {f"{SHARED}\t{name}": 1 for name in found if name[0] != OWN}
        for code, found, _ in counts
    )
    vectorizer = DictVectorizer()
    model = LogisticRegression(C=0.5, fit_intercept=False, solver="liblinear", tol=1e-3, random_state=SEED)
    matrix = vectorizer.fit_transform(rows)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    model.fit(matrix, [rhymes for *_, rhymes in counts], np.sqrt(list(counts.values())))
    weights: Weights = {}
    for column, weight in zip(vectorizer.feature_names_, model.coef_[0].tolist(), strict=True):
        code, name = column.split("\t")
        weights.setdefault(code, {})[name] = weight
    for code in weights.keys() - {SHARED}:
        for name, weight in weights[SHARED].items():
            weights[code][name] = weights[code].get(name, 0) + weight
    return {
        code: {name: round(weight, 2) for name, weight in own.items() if abs(weight) >= _SLIGHTEST}
        for code, own in weights.items()
    }


def folds_of(examples: Sequence[StanzaExample]) -> list[int]:
    poets = sorted({(each.stanza.language, each.stanza.poet) for each in examples})
    return [poets.index((each.stanza.language, each.stanza.poet)) % FOLDS for each in examples]


def unseen_contexts(real: list[StanzaExample], made: list[StanzaExample]) -> list[stanza.PairFeatures]:
    """Each stanza scored with weights learned from other poets, as a user's stanzas will be."""
    examples = real + made
    folds = folds_of(examples)
    fitted = [
        fit_weights([each for each, own in zip(real, folds, strict=False) if own != fold])
        for fold in range(FOLDS)
    ]
    contexts = []
    for each, fold in zip(examples, folds, strict=True):
        weights = fitted[fold][each.stanza.language]
        scores = [sum(filter(None, map(weights.get, found))) for found in each.features]
        contexts.append(stanza.PairFeatures(*each.lines, scores))
    return contexts


def fit_network(examples: Sequence[StanzaExample], contexts: Sequence[stanza.PairFeatures]) -> Arrays:
    rhymes = np.array(list(chain.from_iterable(each.rhymes for each in examples)))
    scores = np.concatenate([context.scores for context in contexts])
    distances = np.concatenate([context.seconds - context.firsts for context in contexts])
    counts = np.concatenate([np.full(len(context.scores), context.count) for context in contexts])
    # The corpora often give a whole poem one pattern, against what some of its lines do. Those labels are put
    # right where the sounds leave no doubt, and left out where it is a matter of convention.
    is_unmarked = (scores > _ALIKE) & ~rhymes
    rhymes = rhymes & (scores > _UNLIKE) | is_unmarked & ((distances <= 2) | (counts <= 8))
    is_moot = is_unmarked & ~rhymes & (distances <= 4) & (counts <= 14)
    # Most pairs are plainly no rhyme, and a sample of those stands for them all.
    is_easy = (scores < _EASY) & ~rhymes
    kept = ~is_moot & (~is_easy | (np.random.default_rng(SEED).random(len(scores)) < _EASY_KEPT))
    parts = np.split(kept, np.cumsum([len(context.scores) for context in contexts])[:-1])
    inputs = np.concatenate([context.features()[part] for context, part in zip(contexts, parts, strict=True)])
    model = MLPClassifier((64, 32), alpha=0.01, batch_size=256, max_iter=15, random_state=SEED)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(inputs, rhymes[kept], np.where(is_easy[kept], 1 / _EASY_KEPT, 1))
    layers = {"weights": model.coefs_, "bias": model.intercepts_}
    return {f"{name}{n}": array.astype(np.float32) for name in layers for n, array in enumerate(layers[name])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("poems", type=Path, help="holds chicago/ and haider-german/")
    poems = read_stanzas(parser.parse_args().poems, held_out=False)
    real, made = list(map(example, poems)), list(map(example, spoilt(poems)))
    for code, weights in fit_weights(real).items():
        text = "".join(f"{weight}\t{name}\n" for name, weight in sorted(weights.items()))
        Path(DATA, code, WEIGHTS).write_text(text, encoding="utf-8")
    save(stanza.MODEL, Stored(stanza.TASK, "network", fit_network(real + made, unseen_contexts(real, made))))


if __name__ == "__main__":
    main()
