"""The paper's classifier: a random forest that gives each trigram a trigram of labels (its section 6)."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from humcad.analysis.phrases.cues import Column
from humcad.analysis.phrases.features import NAMES, Table, Value, features_of
from humcad.analysis.phrases.sequences import Songs
from humcad.analysis.phrases.sung import SungVerse
from humcad.analysis.phrases.trigrams import read_items
from humcad.humdrum.errors import InputError
from humcad.models.arrays import Floats
from humcad.models.storage import Arrays, Stored, check_shapes, damaged
from humcad.score.melody import Melody

METHOD = "paper"
# A class has a bit for each of three trigrams: 4 the one before, 2 this one, 1 the next.
CLASSES = 8
_BITS = (np.arange(CLASSES)[:, None] >> np.array([2, 1, 0])) & 1
_ROWS_AT_ONCE = 4096


class Forest(NamedTuple):
    """The nodes of all trees. A row goes to `left` if its `feature` is at most `threshold`, else to `right`.

    At a leaf `left` is -1, and `right` is its row of `shares`: each class's share, in 255ths.
    """

    roots: Column
    feature: Column
    threshold: Column
    left: Column
    right: Column
    shares: Column

    def classes(self, rows: Floats) -> Floats:
        """Each row's probability of each class."""
        found = np.empty((len(rows), CLASSES), np.float32)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            some = rows[start : start + _ROWS_AT_ONCE]
            nodes = self.roots.repeat(len(some))
            moving = np.arange(len(nodes))
            while len(moving := moving[self.left[nodes[moving]] >= 0]):
                at = nodes[moving]
                goes_left = some[moving % len(some), self.feature[at]] <= self.threshold[at]
                nodes[moving] = np.where(goes_left, self.left[at], self.right[at])
            shares = self.shares[self.right[nodes]].reshape(len(self.roots), len(some), CLASSES)
            found[start : start + len(some)] = shares.mean(axis=0) / 255
        return found

    def stored(self) -> Stored:
        return Stored("phrases", METHOD, self._asdict())

    @classmethod
    def from_arrays(cls, path: str, arrays: Arrays) -> "Forest":
        trees, nodes, leaves = (arrays.get(name, np.empty(0)).size for name in ("roots", "left", "shares"))
        shapes = dict.fromkeys(cls._fields, (nodes,)) | {
            "roots": (trees,),
            "shares": (leaves // CLASSES, CLASSES),
        }
        check_shapes(path, arrays, shapes)
        forest = cls(*(arrays[name] for name in cls._fields))
        roots, feature, _, left, right, shares = forest
        # Children stand after their parents, so that every walk ends.
        node = np.arange(nodes)
        branch = (left > node) & (right > node) & (left < nodes) & (right < nodes)
        leaf = (left == -1) & (right >= 0) & (right < len(shares))
        whole = all(array.dtype.kind in "iu" for array in (roots, feature, left, right))
        known = ((feature >= 0) & (feature < len(NAMES))).all() and ((roots >= 0) & (roots < nodes)).all()
        if not (trees and whole and known and (branch | leaf).all()):
            raise damaged(path)
        return forest


def vote(classes: Floats, songs: Songs) -> tuple[Column, Floats]:
    """Whether most of a trigram's three labels say cadence, and the mean probability behind them."""

    def about_each(said: Column) -> Column:
        own = said[:, 1]
        return (songs.shift(said[:, 0], 1, own) + own + songs.shift(said[:, 2], -1, own)) / 3

    return about_each(_BITS[classes.argmax(axis=1)]) > 0.5, about_each(classes @ _BITS).clip(0, 1)


def feature_rows(table: Table) -> Floats:
    return np.array([list(map(_number, values)) for values in table.values()], np.float32).T


def melody_rows(melody: Melody, verses: Sequence[SungVerse]) -> Floats:
    """A row for each note trigram. The values of a `**cadfeat` spine for note trigrams go before our own."""
    rows = feature_rows(features_of(melody, read_items(melody), verses))
    track = melody.score.analysis("cadfeat", melody.part)
    tokens = [] if track is None else melody.score.piece.tokens(track)
    if [line for line, _ in tokens] == melody.line[2:]:
        for row, (line, token) in zip(rows, tokens, strict=True):
            try:
                for column, value in map(_read_feature, token.split()):
                    row[column] = value
            except ValueError:
                raise InputError("**cadfeat has a token that cadfeat would not write", line) from None
    return rows


@lru_cache(maxsize=4096)
def _read_feature(subtoken: str) -> tuple[int, float]:
    name, value = subtoken.split("=")
    return NAMES.index(name), _number(value)


@lru_cache(maxsize=4096)
def _number(value: Value) -> float:
    """Trees need only an order, so a meter is 100 times its numerator plus its denominator."""
    if value is None or value == "none":
        return -1
    if not isinstance(value, str):
        return value
    if meter := re.fullmatch(r"([0-9+]+)/([0-9]+)(?:%[0-9]+)?", value):
        return 100 * sum(map(int, meter[1].split("+"))) + int(meter[2])
    return float(value.rstrip("+-")) + (value.count("+") - value.count("-")) / 4
