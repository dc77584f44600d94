"""The phrase network's forward pass.

A scan reads the notes around each note, by convolutions, and rules out most notes as phrase ends. The rest,
the candidates, go through some stages. Each stage reads the candidates around each. Every candidate then
sends a short message to those that bear on it (two bars on, eight syllables back, the same figure, the same
rhyme). It mixes what it gets with what it read, with the style of the song, and with its distance from the
ends guessed so far. So a doubtful phrase end is settled by its parallels, and by the lengths of the phrases
that it would make.

The networks of 0.3.0 and before have no scan. In those of 0.1.0 and 0.2.0 a stage reads with an LSTM, and
knows neither style nor distances.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from humcad.analysis.phrases.cues import Column, NoteCues
from humcad.analysis.phrases.evidence import Generation, gather_evidence
from humcad.analysis.phrases.lyric_cues import LyricCues
from humcad.analysis.phrases.relations import NoteRelations
from humcad.analysis.phrases.sequences import Songs
from humcad.models.arrays import Floats
from humcad.models.embedding import Category, add_embedding

# The log-odds that a note needs after the scan to be a candidate: a chance of 1%.
LEAST_ODDS = -4.6

# By name, as in `network.shapes`. A matrix's last row is its bias, but for `sending`, which has none.
Weights: TypeAlias = "dict[str, Floats]"
# It is handed, by name, each value that backpropagation needs, and hands it back; an "input" with dropout.
Recorder: TypeAlias = Callable[[str, Any], Any]


class Inputs:
    """`word` is each note's entry in the vocabulary."""

    def __init__(
        self, notes: NoteCues, lyrics: LyricCues, songs: Songs, vocabulary: Column, generation: Generation
    ) -> None:
        self.songs = songs
        self.evidence = gather_evidence(notes, lyrics, songs, generation)
        self.word = np.zeros_like(songs.note)
        sung = lyrics.sung.nonzero()[0]
        for text in (lyrics.suffix[sung], lyrics.word[sung]):
            entry = vocabulary.searchsorted(text, "right") - 1
            known = vocabulary[entry] == text
            self.word[sung[known]] = entry[known]

    def candidates(self, odds: Floats) -> Column:
        likely = odds > LEAST_ODDS
        likely[self.songs.starts + self.songs.lengths - 1] = True
        return likely.nonzero()[0]


def gathered(values: Floats, sources: Column) -> Floats:
    """For each row of `sources`, those rows of `values` side by side. -1 gives zeros."""
    return np.concatenate([values, values[:1] * 0]).take(sources, axis=0).reshape(len(sources), -1)


def logits(
    weights: Weights, inputs: Inputs, kept: Recorder = lambda _, value: value, one_hot: "Floats | None" = None
) -> Floats:
    """Each note's log-odds. Training passes the categories as `one_hot`."""
    state = weights["words"].take(inputs.word, axis=0)
    if one_hot is None:
        add_embedding(state, inputs.evidence.categories.values(), weights["categories"])
    else:
        state += one_hot @ weights["categories"]
    if "scanning" not in weights:
        return _weigh(weights, state, NoteRelations(inputs.evidence, inputs.songs.note), kept)
    _convolve(weights["scanning"], state, inputs.songs, kept)
    odds: Floats = kept("scanned", state) @ weights["deciding"]
    chosen = inputs.candidates(odds)
    odds[chosen] = _weigh(weights, state.take(chosen, axis=0), NoteRelations(inputs.evidence, chosen), kept)
    return odds


def _weigh(weights: Weights, state: Floats, among: NoteRelations, kept: Recorder) -> Floats:
    """The stages, which give these notes' log-odds."""
    songs = kept("relations", among).songs
    for stage, (sending, mixing) in enumerate(zip(weights["sending"], weights["mixing"], strict=True)):
        if "reading" in weights:
            from humcad.models.lstm import bilstm

            read = bilstm(weights["reading"][stage], kept("input", state), among.packing, kept("steps", None))
        else:
            read = _convolve(weights["convolving"][stage], state, songs, kept)
        sent = kept("sent", np.tanh(read @ sending))
        means = among.means_of_others(sent.repeat(among.members.shape[1], axis=0)).reshape(len(sent), -1)
        joined = kept("joined", np.concatenate([read, gathered(sent, among.links), means], axis=1))
        if "pooling" in weights:
            mean = kept("mean", songs.mean_rows(read))
            style = kept("style", _rectified(_affine(mean, weights["pooling"][stage])))
            # A note's first message is its guess at the answer.
            mixed = _mix(mixing, joined, style, kept("spacing", among.spacing(sent[:, 0] > 0)), songs)
        else:
            mixed = _affine(joined, mixing)
        state += kept("mixed", _rectified(mixed))
    return kept("state", state) @ weights["deciding"]


def _convolve(layers: Floats, state: Floats, songs: Songs, kept: Recorder) -> Floats:
    """Each layer adds to `state`."""
    for layer, weights in enumerate(layers):
        found = _affine(kept("taps", gathered(kept("input", state), songs.taps(layer))), weights)
        state += kept("convolved", _rectified(found))
    return state


def _rectified(fresh: Floats) -> Floats:
    return fresh.clip(np.float32(0), np.float32(np.inf), out=fresh)  # vectorised, unlike `maximum`


def _affine(values: Floats, weights: Floats) -> Floats:
    found = values @ weights[:-1]
    found += weights[-1]
    return found


def _mix(mixing: Floats, joined: Floats, style: Floats, spacing: list[Category], songs: Songs) -> Floats:
    """`_affine` of all three side by side, without spelling out the last two for each note."""
    first, second = joined.shape[1], joined.shape[1] + style.shape[1]
    mixed = joined @ mixing[:first]
    mixed += (style @ mixing[first:second] + mixing[-1]).take(songs.song, axis=0)
    add_embedding(mixed, spacing, mixing[second:-1])
    return mixed


def sigmoid(odds: Column) -> Floats:
    return ((np.tanh(odds / 2) + 1) / 2).astype(np.float32)
