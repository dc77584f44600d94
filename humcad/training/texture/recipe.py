"""Fit the weights of texture's default method, and write them as a Python module.

A logistic regression on windows of four beats. The labels are weak: each repertoire's prevailing texture,
and that of invented textbook passages. A second fit leaves out the windows that the first found to be of
another texture, such as the chordal passages of a motet.
"""

import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from humcad.analysis.phrases.cues import Column
from humcad.analysis.texture import traits
from humcad.analysis.texture.motion import read_frames
from humcad.score.score import Score
from humcad.training.corpora import read_score, recipe_paths, write_weights
from humcad.training.texture.invented import KINDS, kern
from humcad.training.texture.repertoires import REPERTOIRES, files

CLASSES = ("melody-with-accompaniment", "homophonic", "contrapuntal")
NAMES = [name for name in vars(traits) if name.isupper() and name[0] != "_" and name != "TIED_FROM"]
BITS = np.array([getattr(traits, name) for name in NAMES])


def windows(score: Score) -> list[Column]:
    beats = []
    for frame in read_frames(score):
        sets, lengths = map(np.array, zip(*frame.onsets, strict=True))
        if not all(sets & traits.SINGLE):
            beats.append(lengths @ (sets[:, None] & BITS > 0) / lengths.sum())
    return [np.mean(beats[n : n + 4], axis=0) for n in range(0, len(beats) - 3, 4)]


def sources(corpora: Path) -> Iterator[tuple[list[Column], str, float]]:
    """Groups of windows, each with its label and its share of that label's weight."""
    for name, (_, _, label) in REPERTOIRES.items():
        if label:
            share = 1 / sum(other == label for _, _, other in REPERTOIRES.values())
            yield (
                [row for path in files(corpora, name, True) for row in windows(read_score(path))],
                label,
                share,
            )
    rng = random.Random(1)
    for label in CLASSES:
        for kind in KINDS[label]:
            texts = [kern([kind(rng, beats, 8)], beats) for beats in (3, 4) * 30]
            yield (
                [row for text in texts for row in windows(Score.from_text(text))],
                label,
                0.7 / len(KINDS[label]),
            )


def main(corpora: Path, module: Path) -> None:
    groups = list(sources(corpora))
    rows = np.vstack([group for group, _, _ in groups])
    labels = np.concatenate([[CLASSES.index(label)] * len(group) for group, label, _ in groups])
    weights = np.concatenate([[2000 * share / len(group)] * len(group) for group, _, share in groups])
    model = LogisticRegression(C=0.1, max_iter=500).fit(rows, labels, weights)
    plausible = model.predict_proba(rows)[np.arange(len(rows)), labels] > 0.1
    model.fit(rows, labels, weights * plausible)
    table = np.column_stack([model.intercept_, model.coef_])
    pairs = [f"({chords:.1f}, {voices:.1f})" for chords, voices in (table[1:] - table[0]).T]
    write_weights(
        module,
        "The log odds of chords and of counterpoint, against accompaniment, that each trait adds.",
        "texture.recipe. See TERMS.md",
        {
            "BIAS": pairs[0],
            "WEIGHTS": {f"traits.{name}": pair for name, pair in zip(NAMES, pairs[1:], strict=True)},
        },
        "from humcad.analysis.texture import traits",
    )


if __name__ == "__main__":
    main(*recipe_paths(__doc__, "module"))
