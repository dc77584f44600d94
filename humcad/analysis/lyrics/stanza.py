"""A stanza decided as a whole: which of its lines rhyme, given how well each pair of last words does.

A small network sees a pair's score among those of its neighbours, so that a weak rhyme counts where the
pattern asks for it (the second `b` of `a b a b`) and a chance likeness does not. The lines are then grouped
so as to agree best with all the pairs. Only lines within REACH are compared, which keeps long poems linear.
"""

import os
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from humcad.analysis.lyrics.language import DATA
from humcad.analysis.lyrics.near import Ending, log_odds
from humcad.models.arrays import Floats, Integers
from humcad.models.shipped import shipped_arrays
from humcad.models.storage import Arrays

MODEL = os.path.join(DATA, "stanza.npz")
TASK = "schemes"
REACH = 12
_ROUND = 3  # lines to either side of each line of a pair that the network sees
_PAD = REACH + 2 * _ROUND
_THRESHOLD = 0.45
_CHUNK = 4096
_USUAL_LINES = 32

_SPAN = np.arange(-REACH, REACH + 1)
_WIDTH = 2 * _PAD + 1
_STEPS = np.arange(-_ROUND, _ROUND + 1)


def pairs(count: int) -> list[tuple[int, int]]:
    return [(first, second) for second in range(count) for first in range(max(second - REACH, 0), second)]


def pair_scores(endings: Sequence[Ending], weights: dict[str, float]) -> list[float]:
    return [log_odds(endings[first], endings[second], weights) for first, second in pairs(len(endings))]


class _PairPlaces:
    """What depends only on the number of lines: for some of their pairs, the places to read in the band."""

    def __init__(self, count: int, start: int, stop: int | None) -> None:
        firsts, seconds = self.firsts, self.seconds = _pair_lines(count)[:, start:stop]
        distances = (seconds - firsts)[:, None]
        round_first, round_second = (lines[:, None] + _STEPS + _ROUND for lines in (firsts, seconds))
        self.lines = np.hstack([round_first, round_second])
        of_first, of_second = (lines[:, :, None] * _WIDTH + _PAD for lines in (round_first, round_second))
        patches = [
            of_first + distances[:, None] + _STEPS - _STEPS[:, None],
            of_first[:, 1:-1] + np.arange(1, 4),
            of_second[:, 1:-1] - np.arange(1, 4),
        ]
        self.patches = np.hstack([patch.reshape(len(firsts), -1) for patch in patches])
        # Rows aligned on the lines from the first one's reach back to its reach ahead.
        self.aligned = np.stack(
            [of_first[:, _ROUND] + _SPAN, of_second[:, _ROUND] + (_SPAN - distances).clip(-_PAD)]
        )
        self.between = (_SPAN > 0) & (distances > _SPAN)
        self.fixed = np.column_stack(
            [firsts % 2, (count - seconds) % 2, distances == np.arange(1, REACH + 1)]
        ).astype(np.float32)


_usual_places = lru_cache(_USUAL_LINES)(_PairPlaces)


@lru_cache(_USUAL_LINES)
def _pair_lines(count: int) -> Integers:
    return np.array(pairs(count)).T


class PairFeatures:
    """The network's input for each pair. `band[line, offset]` holds a score for the line and one near it."""

    def __init__(self, endings: Sequence[Ending], lengths: Sequence[int], scores: Sequence[float]) -> None:
        self.count = len(endings)
        self.firsts, self.seconds = _pair_lines(self.count)
        self.scores = np.array(scores, np.float32)
        rows, distances = self.firsts + _ROUND, self.seconds - self.firsts
        self.band = np.zeros((self.count + 2 * _ROUND, _WIDTH), np.float32)
        self.band[rows, _PAD + distances] = self.band[rows + distances, _PAD - distances] = _soft(self.scores)
        ranked = np.sort(self.band, axis=1)
        near = self.band[:, _PAD - 2 : _PAD + 3].max(1)
        inside = np.zeros(len(self.band), np.float32)
        inside[_ROUND:-_ROUND] = 1
        back, ahead = self.band[:, :_PAD].max(1), self.band[:, _PAD:].max(1)
        self.lines = np.array([inside, back, ahead, ranked[:, -2], near]).T
        self.lengths = np.log(np.array(lengths, np.float32) + 1)
        words: dict[str, int] = {}
        self.words = np.array([words.setdefault(ending.spelling, len(words)) for ending in endings])
        rhymed = ranked[_ROUND:-_ROUND, -1].sum() / self.count
        usual = self.band[:, _PAD + 1 : _PAD + 5].sum(0) / self.count
        self.whole = np.array([[rhymed, *usual, min(self.count, 32) / 16, self.count % 2, self.count == 14]])

    def features(self, start: int = 0, stop: int | None = None) -> Floats:
        places = (_usual_places if self.count <= _USUAL_LINES else _PairPlaces)(self.count, start, stop)
        firsts, seconds = places.firsts, places.seconds
        of_first, of_second = self.band.take(places.aligned)
        shared = np.minimum(of_first, of_second)
        own = [
            self.scores[start:stop].clip(-10, 10) / 5,
            self.words[firsts] == self.words[seconds],
            np.abs(self.lengths[firsts] - self.lengths[seconds]) * 3,
            shared.max(1),
            *(np.array([shared, of_first, of_second]) * places.between).max(2),
        ]
        blocks = [
            np.array(own).T,
            places.fixed,
            self.whole.repeat(len(firsts), axis=0),
            self.band.take(places.patches),
            self.lines.take(places.lines, axis=0).reshape(len(firsts), -1),
        ]
        return np.concatenate(blocks, 1, dtype=np.float32)


def _soft(scores: Floats) -> Floats:
    """From 0 to 1, more gently than a probability, so that a doubtful rhyme still differs from none."""
    return (1 / (1 + np.exp(-(scores + 1) / 2))).astype(np.float32)


def probabilities(features: Floats, network: Arrays) -> Floats:
    hidden = np.maximum(features @ network["weights0"] + network["bias0"], 0)
    hidden = np.maximum(hidden @ network["weights1"] + network["bias1"], 0)
    odds = (hidden @ network["weights2"] + network["bias2"])[:, 0]
    return (1 / (1 + np.exp(-odds.clip(-30, 30)))).astype(np.float32)


def group(count: int, chances: dict[tuple[int, int], float]) -> list[int]:
    """Each line's group, named by one of its lines. The surest pairs join first, if their groups agree."""
    leader = list(range(count))
    members = [[line] for line in range(count)]
    for (first, second), chance in sorted(chances.items(), key=lambda entry: -entry[1]):
        if chance < _THRESHOLD:
            break
        small, large = sorted((leader[first], leader[second]), key=lambda line: len(members[line]))
        if small == large:
            continue
        across = [
            chances[min(line, other), max(line, other)]
            for line in members[small][-REACH:]
            for other in range(max(line - REACH, 0), min(line + REACH + 1, count))
            if leader[other] == large
        ]
        if not across or sum(across) >= _THRESHOLD * len(across):
            for line in members[small]:
                leader[line] = large
            members[large] += members[small]
    return leader


def chances_of(context: PairFeatures, network: Arrays) -> dict[tuple[int, int], float]:
    """The probability that each pair of lines within reach has one rhyme."""
    found: list[float] = []
    for start in range(0, len(context.scores), _CHUNK):
        found += probabilities(context.features(start, start + _CHUNK), network).tolist()
    return dict(zip(pairs(context.count), found, strict=True))


@cache
def shipped_network() -> Arrays:
    return shipped_arrays(MODEL, (f"{kind}{layer}" for kind in ("weights", "bias") for layer in range(3)))
