"""Growing the forest of van Kranenburg and Karsdorp (2014) with scikit-learn."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from humcad.analysis.phrases.cues import Column
from humcad.analysis.phrases.features import NAMES, features_of
from humcad.analysis.phrases.forest import CLASSES, Forest, feature_rows, vote
from humcad.analysis.phrases.sequences import Songs
from humcad.analysis.phrases.trigrams import read_items
from humcad.humdrum.errors import InputError
from humcad.models.arrays import Floats
from humcad.training.phrases.examples import PhraseExample

TREES = 50


class TrigramSet(NamedTuple):
    """All trigrams of some melodies: their features, whether each is cadential, and its melody."""

    rows: Floats
    labels: Column
    songs: Songs

    @property
    def label_trigrams(self) -> Column:
        before, after = (self.songs.shift(self.labels, by, 0) for by in (-1, 1))
        return 4 * before + 2 * self.labels + after


def read_trigrams(examples: Sequence[PhraseExample], by_pitch: bool = False) -> TrigramSet:
    """A pitch trigram is cadential when a phrase ends on any note of its last pitch."""
    rows, labels = [], []
    for melody, verses, ends, _ in examples:
        items, known = read_items(melody, by_pitch), set(ends)
        rows.append(feature_rows(features_of(melody, items, verses)))
        labels += [not known.isdisjoint(range(first, last + 1)) for first, last in items[2:]]
    if not labels:
        raise InputError("no melody is long enough for a trigram")
    return TrigramSet(np.concatenate(rows), np.array(labels, np.int64), Songs(np.array(list(map(len, rows)))))


def grow(examples: Sequence[PhraseExample], seed: int, leaves: int | None = None) -> Forest:
    """With `leaves`, no tree has more than so many."""
    trigrams = read_trigrams(examples)
    shares = np.array([example.share for example in examples])[trigrams.songs.song]
    classifier = _classifier(seed, leaves).fit(trigrams.rows, trigrams.label_trigrams, shares)
    trees = [estimator.tree_ for estimator in classifier.estimators_]
    sizes = np.array([tree.node_count for tree in trees])
    roots = sizes.cumsum() - sizes
    feature, threshold, left, right, value = (
        np.concatenate([getattr(tree, name) for tree in trees])
        for name in ("feature", "threshold", "children_left", "children_right", "value")
    )
    is_leaf = left < 0
    by_class = np.zeros((is_leaf.sum(), CLASSES), np.uint8)
    by_class[:, classifier.classes_] = np.rint(255 * value[is_leaf, 0])
    return Forest(
        roots,
        feature.clip(0).astype(np.uint8),
        threshold.astype(np.float32),
        np.where(is_leaf, -1, left + roots.repeat(sizes)).astype(np.int32),
        np.where(is_leaf, is_leaf.cumsum() - 1, right + roots.repeat(sizes)).astype(np.int32),
        by_class,
    )


def predict_fold(
    trigrams: TrigramSet, tested: Column, names: Sequence[str], single_labels: bool, seed: int
) -> Column:
    """The labels of the `tested` melodies' trigrams, by a forest grown on the named features of the rest."""
    rows = trigrams.rows[:, [NAMES.index(name) for name in names]]
    test = tested[trigrams.songs.song]
    if test.all():
        raise InputError("the melodies outside one fold are too short to learn from")
    targets = trigrams.labels if single_labels else trigrams.label_trigrams
    classifier = _classifier(seed).fit(rows[~test], targets[~test])
    if single_labels:
        return classifier.predict(rows[test]) > 0
    classes = np.zeros((test.sum(), CLASSES), np.float32)
    classes[:, classifier.classes_] = classifier.predict_proba(rows[test])
    return vote(classes, Songs(trigrams.songs.lengths[tested]))[0]


def _classifier(seed: int, leaves: int | None = None) -> Any:
    return RandomForestClassifier(TREES, max_leaf_nodes=leaves, random_state=seed, n_jobs=-1)
