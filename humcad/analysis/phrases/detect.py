"""Where the phrases of a melody end. This is all that other code needs to know of the models."""

import os
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from humcad.analysis.phrases import network
from humcad.analysis.phrases.cues import Column
from humcad.analysis.phrases.readings import probabilities, read
from humcad.analysis.phrases.sequences import Songs
from humcad.analysis.phrases.sung import SungVerse, sung_verses
from humcad.models.shipped import shipped_arrays
from humcad.models.storage import Stored, damaged, load
from humcad.score.melody import Melody

if TYPE_CHECKING:
    from humcad.analysis.phrases.forest import Forest

Model: TypeAlias = "network.Network | Forest"

# With calibrated probabilities, F1 is highest at a threshold of half its own value. That is lowest
# for melodies without words. The networks of 0.1.0 and 0.2.0 keep theirs.
THRESHOLD, LSTM_THRESHOLD = 0.4, 0.45


class Phrases(NamedTuple):
    """The melody notes that end phrases, the probability of each, and the verses that were read."""

    ends: list[int]
    probabilities: list[float]
    verses: list[SungVerse]


def load_model(path: str) -> Model:
    return model_of(load(path, "phrases"), path)


def model_of(stored: Stored, path: str) -> Model:
    _, method, arrays = stored
    if method in (network.METHOD, network.FIRST_METHOD):
        return network.Network.from_arrays(path, method, arrays)
    from humcad.analysis.phrases import forest

    if method == forest.METHOD:
        return forest.Forest.from_arrays(path, arrays)
    raise damaged(path)


@cache
def shipped_model(method: str | None = None) -> Model:
    """For finding phrases. The network comes without the curvature, which is most of its file."""
    path = _shipped_path(method)
    if method is None:
        return network.Network.from_arrays(path, network.METHOD, shipped_arrays(path, network.ANSWERING))
    return load_model(path)


def chosen_model(path: str | None, method: str | None) -> Model:
    """The whole model in this file, else the shipped one of this method, else the default."""
    return load_model(path or _shipped_path(method))


def _shipped_path(method: str | None) -> str:
    return os.path.join(os.path.dirname(__file__), "data", f"{method or 'network'}.npz")


def phrase_ends(melody: Melody, language: str | None = None) -> list[int]:
    """The notes that end phrases, by the shipped model. For many melodies `find_phrases` is far quicker."""
    return find_phrases([melody], language=language)[0].ends


def find_phrases(
    melodies: Sequence[Melody],
    model: "Model | None" = None,
    language: str | None = None,
    threshold: float | None = None,
    count: int | None = None,
) -> list[Phrases]:
    """The final always ends a phrase. `count` asks for so many phrases, where there are notes enough."""
    sounding = [melody for melody in melodies if melody.line]
    if not sounding:
        return [Phrases([], [], []) for _ in melodies]
    verses = [sung_verses(melody, language) for melody in sounding]
    songs = Songs(np.array([len(melody.line) for melody in sounding]))
    ends, probability = judge(model or shipped_model(), sounding, verses, songs)
    if threshold is not None:
        ends = probability >= threshold
    found = []
    for melody, sung, start in zip(sounding, verses, songs.starts.tolist(), strict=True):
        length = len(melody.line)
        own = probability[start : start + length]
        notes = (
            _likeliest(own, count, closing_notes(melody))
            if count
            else ends[start : start + length].nonzero()[0]
        )
        found.append(Phrases(notes.tolist(), own[notes].tolist(), sung))
    results = iter(found)
    return [next(results) if melody.line else Phrases([], [], []) for melody in melodies]


def judge(
    model: Model, melodies: Sequence[Melody], verses: Sequence[Sequence[SungVerse]], songs: Songs
) -> tuple[Column, Column]:
    """For all notes, whether each ends a phrase, and the probability that it does."""
    if isinstance(model, network.Network):
        probability = probabilities(model, read(melodies, verses))
        ends = probability >= (LSTM_THRESHOLD if model.has_lstm else THRESHOLD)
    else:
        from humcad.analysis.phrases.forest import melody_rows, vote

        ends, probability = np.zeros(len(songs.note), bool), np.zeros(len(songs.note), np.float32)
        rows = np.concatenate(list(map(melody_rows, melodies, verses)))
        has_trigram = songs.note - songs.first >= 2
        trigrams = Songs((songs.lengths - 2).clip(0))
        ends[has_trigram], probability[has_trigram] = vote(model.classes(rows), trigrams)
    for melody, start in zip(melodies, songs.starts.tolist(), strict=True):
        final, last = closing_notes(melody)
        after = slice(start + last + 1, start + len(melody.line))
        ends[after] = probability[after] = 0
        for note in (start + final, start + last):
            ends[note] = probability[note] = 1
    return ends, probability


def closing_notes(melody: Melody) -> tuple[int, int]:
    """The final, and the last written note of a stanza. Any after that only lead into the next stanza."""
    if len(melody.score.performance) == 1:
        return len(melody.line) - 1, len(melody.line) - 1
    from humcad.score.sung_order import notes_in, stanza_passages  # which songs without repeats need not load

    lasts = [notes[-1] for passage in stanza_passages(melody)[0] if (notes := notes_in(melody, passage))]
    return lasts[-1], max(lasts)


def _likeliest(probability: Column, count: int, closing: tuple[int, int]) -> Column:
    """Neighbours are more often rivals for one phrase end than two ends, so the weaker counts for less."""
    padded = np.pad(probability, 1)
    rival = np.maximum(padded[:-2], padded[2:])
    merit = np.where(rival > probability, probability * (1 - rival), probability)
    merit[closing[1]] = 2
    merit[closing[0]] = 3
    return np.sort(np.argsort(-merit, kind="stable")[:count])
