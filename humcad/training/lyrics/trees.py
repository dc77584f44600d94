"""Growing the letter trees, and writing them and the lexicon in the forms that the analysis reads."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.pipeline import FeatureUnion
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

from humcad.analysis.lyrics.letters import EQUALS, LEAF, NO_HISTORY, REACH, VOWEL_LETTERS, LetterTrees, Window
from humcad.analysis.lyrics.lexicon import BLOCK
from humcad.analysis.lyrics.sounds import is_vowel, unstressed

# Like letters stand together, so that one threshold parts a natural class from the rest.
_CONSONANT_ORDER = "'-hjwrlnmbdgvzsßçxfpckqt"
_RAREST = 5

Aligned = Sequence[tuple[str, list[str]]]


class Grown:
    def __init__(self, aligned: Aligned, seed: int) -> None:
        letters = Counter(chain.from_iterable(word for word, _ in aligned))
        labels = Counter(chain.from_iterable(sounds for _, sounds in aligned))
        rare = {each for counts in (letters, labels) for each, count in counts.items() if count < _RAREST}
        aligned = [(word, sounds) for word, sounds in aligned if rare.isdisjoint((*word, *sounds))]
        used = set(chain.from_iterable(word for word, _ in aligned))
        alphabet = "".join(sorted(used, key=lambda x: (x in VOWEL_LETTERS, _CONSONANT_ORDER.find(x), x)))
        names = ["", *sorted(labels.keys() - rare - {""}, key=lambda x: (is_vowel(x), unstressed(x), x))]
        features, targets = _examples(aligned, Window(alphabet, names))
        nodes: list[int] = []
        roots = []
        for code in range(1, len(alphabet) + 1):
            own = features[:, REACH] == code
            roots.append(len(nodes))
            nodes += _grow(features[own], targets[own], seed)
        self.header = [alphabet, "\t".join(names), " ".join(map(str, roots))]
        self.data = np.array(nodes, "<u4").tobytes()

    def trees(self) -> LetterTrees:
        return LetterTrees(self.data, self.header)

    def save(self, path: Path) -> None:
        header = "\n".join(self.header).encode()
        path.write_bytes(header + b" " * (-(len(header) + 1) % 4) + b"\n" + self.data)


def _examples(aligned: Aligned, window: Window) -> tuple[Any, Any]:
    numbers = {label: number for number, label in enumerate(window.labels)}
    features: list[int] = []
    targets = []
    for word, sounds in aligned:
        history = NO_HISTORY
        for letters, sound in zip(reversed(window.letters(word)), reversed(sounds), strict=True):
            features += letters
            features += history
            targets.append(numbers[sound])
            history = window.after(history, targets[-1])
    return np.array(features, np.int16).reshape(len(targets), -1), np.array(targets)


def _grow(features: Any, targets: Any, seed: int) -> list[int]:
    """One letter's nodes. A question asks whether a feature is at most some value, or equals it."""
    encoder = OneHotEncoder(dtype=np.float32)
    columns = FeatureUnion([("values", "passthrough"), ("equalities", encoder)]).fit_transform(features)
    equalities = [(n, int(value)) for n, values in enumerate(encoder.categories_) for value in values]
    classifier = DecisionTreeClassifier(criterion="entropy", random_state=seed).fit(columns, targets)
    tree = classifier.tree_
    labels = classifier.classes_[tree.value[:, 0].argmax(1)].tolist()
    left, right, feature, threshold = (
        array.tolist() for array in (tree.children_left, tree.children_right, tree.feature, tree.threshold)
    )

    def nodes(at: int) -> list[int]:
        if left[at] < 0:
            return [labels[at] << 6 | LEAF]
        low, high = nodes(left[at]), nodes(right[at])
        if low == high:
            return low
        if feature[at] < features.shape[1]:
            return [(len(low) + 1) << 16 | int(threshold[at]) << 6 | feature[at], *low, *high]
        asked, value = equalities[feature[at] - features.shape[1]]
        return [(len(high) + 1) << 16 | value << 6 | EQUALS | asked, *high, *low]

    return nodes(0)


def save_lexicon(entries: Mapping[str, Sequence[str]], path: Path) -> None:
    body = bytearray()
    first_words: list[bytes] = []
    for word in sorted(entries, key=str.encode):
        if len(body) >= BLOCK * len(first_words):
            first_words.append(word.encode())
        body += f"\n{word}\t{' '.join(entries[word])}".encode()
    path.write_bytes(b"\t".join(first_words) + body + b"\n")
