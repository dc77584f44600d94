"""A stanza decided as a whole: which of its lines rhyme, given how well each pair of last words does.

A small network sees a pair's score among those of its neighbours, so that a weak rhyme counts where the
pattern asks for it (the second `b` of `a b a b`) and a chance likeness does not. The lines are then grouped
so as to agree best with all the pairs. Only lines within REACH are compared, which keeps long poems linear.
"""

import os
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from humcad.analysis.lyrics.language import DATA
from humcad.analysis.lyrics.near import Ending, log_odds
from humcad.models.storage import Arrays, load

MODEL = os.path.join(DATA, "stanza.npz")
TASK = "schemes"
REACH = 12
_ROUND = 3  # lines to either side of each line of a pair that the network sees
_PAD = REACH + 2 * _ROUND
_THRESHOLD = 0.45
_CHUNK = 4096

Floats = NDArray[np.float32]
Integers = NDArray[np.intp]
_STEPS = np.arange(-_ROUND, _ROUND + 1)


def pairs(count: int) -> list[tuple[int, int]]:
    return [(first, second) for second in range(count) for first in range(max(second - REACH, 0), second)]


def pair_scores(endings: Sequence[Ending], weights: dict[str, float]) -> list[float]:
    return [log_odds(endings[first], endings[second], weights) for first, second in pairs(len(endings))]


class PairFeatures:
    """The network's input for each pair. `band[line, offset]` holds a score for the line and one near it."""

    def __init__(self, endings: Sequence[Ending], lengths: Sequence[int], scores: Sequence[float]) -> None:
        self.count = len(endings)
        self.firsts, self.seconds = np.array(pairs(self.count)).T
        self.scores = np.array(scores, np.float32)
        rows, distances = self.firsts + _ROUND, self.seconds - self.firsts
        self.band = np.zeros((self.count + 2 * _ROUND, 2 * _PAD + 1), np.float32)
        self.band[rows, _PAD + distances] = self.band[rows + distances, _PAD - distances] = _soft(self.scores)
        ranked = np.sort(self.band, axis=1)
        near = self.band[:, _PAD - 2 : _PAD + 3].max(1)
        inside = np.zeros(len(self.band), np.float32)
        inside[_ROUND:-_ROUND] = 1
        back, ahead = self.band[:, :_PAD].max(1), self.band[:, _PAD:].max(1)
        self.lines = np.stack([inside, back, ahead, ranked[:, -2], near], 1)
        self.lengths = np.log(np.array(lengths, np.float32) + 1)
        words: dict[str, int] = {}
        self.words = np.array([words.setdefault(ending.spelling, len(words)) for ending in endings])
        self.rhymed = ranked[_ROUND:-_ROUND, -1].mean()
        self.usual = self.band[:, _PAD + 1 : _PAD + 5].sum(0) / self.count

    def features(self, part: slice = slice(None)) -> Floats:
        firsts, seconds, scores = self.firsts[part], self.seconds[part], self.scores[part]
        distances = seconds - firsts
        round_first, round_second = (lines[:, None] + _STEPS + _ROUND for lines in (firsts, seconds))
        offsets = distances[:, None, None] + _STEPS - _STEPS[:, None]
        patch = self.band[round_first[:, :, None], _PAD + offsets]
        # Rows aligned on the lines from the first one's reach back to its reach ahead.
        span = np.arange(-REACH, REACH + 1)
        of_first = self.band[firsts[:, None] + _ROUND, _PAD + span]
        of_second = self.band[seconds[:, None] + _ROUND, (_PAD + span - distances[:, None]).clip(0)]
        shared = np.minimum(of_first, of_second)
        between = (span > 0) & (span < distances[:, None])
        own = [
            scores.clip(-10, 10) / 5,
            self.words[firsts] == self.words[seconds],
            np.abs(self.lengths[firsts] - self.lengths[seconds]) * 3,
            shared.max(1),
            (shared * between).max(1),
            (of_first * between).max(1),
            (of_second * between).max(1),
            firsts % 2,
            (self.count - seconds) % 2,
        ]
        whole = np.array(
            [self.rhymed, *self.usual, min(self.count, 32) / 16, self.count % 2, self.count == 14]
        )
        blocks = [
            np.stack(own, 1),
            distances[:, None] == np.arange(1, REACH + 1),
            np.broadcast_to(whole, (len(scores), len(whole))),
            patch,
            self.band[round_first[:, 1:-1, None], _PAD + np.arange(1, 4)],
            self.band[round_second[:, 1:-1, None], _PAD - np.arange(1, 4)],
            self.lines[round_first],
            self.lines[round_second],
        ]
        return np.concatenate([block.reshape(len(scores), -1) for block in blocks], 1, dtype=np.float32)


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
        found += probabilities(context.features(slice(start, start + _CHUNK)), network).tolist()
    return dict(zip(pairs(context.count), found, strict=True))


@cache
def shipped_network() -> Arrays:
    return load(MODEL, TASK).arrays
