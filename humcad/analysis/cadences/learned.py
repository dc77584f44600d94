"""The default cadences of several voices: where the network finds a phrase end, and at fermatas."""

from collections.abc import Iterator, Sequence

import numpy as np

from humcad.analysis.cadences.cadences import Cadence
from humcad.analysis.cadences.features import describe
from humcad.analysis.cadences.lead_ins import with_lead_ins
from humcad.analysis.cadences.network import cadence_logits
from humcad.analysis.cadences.notes import closing_pitch
from humcad.analysis.cadences.pauses import LEAST_BEATS_APART, held_chords, phrase_pauses
from humcad.analysis.cadences.rules import types_at
from humcad.analysis.harmony.chords import Chord
from humcad.analysis.harmony.frames import Frames, read_frames
from humcad.analysis.harmony.plain_chords import block_frames
from humcad.models.arrays import Array, changes
from humcad.models.layers import softmax
from humcad.models.weights import FIRST_METHOD, Ensemble
from humcad.score.score import Score
from humcad.theory.cadences import TYPES, supported_root

THRESHOLD = 0.35
_BETWEEN_FERMATAS = 0.98
_LONGEST_ARRIVAL = 2
_FAINTEST = 0.02


def find_cadences(
    score: Score, chords: Sequence[Chord], model: Ensemble, threshold: float | None = None
) -> list[Cadence]:
    return cadences_in_frames(score, read_frames(score), chords, model, threshold) if score.noteheads else []


def cadences_in_frames(
    score: Score, frames: Frames, chords: Sequence[Chord], model: Ensemble, threshold: float | None = None
) -> list[Cadence]:
    if len(chords) < 2:
        return []
    heard = with_lead_ins(frames, chords, section_ends(score))
    features = describe(heard.frames, heard.chords, heard.sections)
    chances = cadence_chances(model, features, heard.frames.group)[heard.written]
    return _Arrivals(score, frames, chords).choose(chances, threshold, once=model.method != FIRST_METHOD)


def section_ends(score: Score) -> list[int]:
    return [bar.end for bar in score.bars if ":" in bar.closing or "||" in bar.closing]


def cadence_chances(model: Ensemble, features: Array, group: Array) -> Array:
    """[frame, type]"""
    logits = (cadence_logits(net, features, group)[:, 0] for net in model.members)
    chances: Array = np.mean([softmax(member)[:, 1:] for member in logits], axis=0)
    return chances


class _Arrivals:
    """The frames of a piece as places where a cadence may arrive. Cadences are kept by their frames."""

    def __init__(self, score: Score, frames: Frames, chords: Sequence[Chord]) -> None:
        self.score, self.frames, self.chords = score, frames, chords
        self.index = frames.chord_indices(chords)
        self.blocks = block_frames(frames)
        self._melodies: dict[int, int | None] = {}
        self.earliest, self.latest = (
            np.searchsorted(frames.beats, frames.beats + side * LEAST_BEATS_APART) for side in (-1, 1)
        )

    def choose(self, chances: Array, threshold: float | None, once: bool) -> list[Cadence]:
        """With `once`, a final chord that is held or repeated gets one label."""
        pauses = phrase_pauses(self.score, self.frames, self.index)
        by_fermatas = len(pauses) > 1
        if threshold is None:
            threshold = _BETWEEN_FERMATAS if by_fermatas else THRESHOLD
        found = dict(self._peaks(chances.copy(), threshold))
        if by_fermatas or not found:
            pauses.append(len(self.index) - 1)
        for pause in [] if by_fermatas else held_chords(self.frames, self.blocks):
            if pause not in found:
                pauses.append(pause)
                # After a held dominant the tonic opens the next phrase.
                if self._types(pause)[:1] == ["HC"]:
                    found.pop(pause + 1, None)
        for pause in sorted(set(pauses)):
            types = self._types(pause)
            if types and types[0] != "EC":
                frame = self._arrival(pause)
                for other in range(self.earliest[frame], self.latest[pause]):
                    found.pop(other, None)
                # Where `V/V V` is perfect in form, analysts nearly always hear a close in the dominant.
                found[frame] = self._cadence(frame, "PAC" if "PAC" in types else types[0], 1.0)
        cadences = [found[frame] for frame in sorted(found)]
        return self._without_repetitions(cadences) if once else cadences

    def _peaks(self, chances: Array, threshold: float) -> Iterator[tuple[int, Cadence]]:
        """The likeliest frame of a neighbourhood takes all its probability, and a type that fits."""
        total = chances.sum(1)
        for frame in np.argsort(-total, kind="stable")[: int((total > _FAINTEST).sum())].tolist():
            near = slice(self.earliest[frame], self.latest[frame])
            shares = dict(zip(TYPES, chances[near].sum(0).tolist(), strict=True))
            probability = round(min(sum(shares.values()), 1), 2)
            if probability >= threshold and chances[frame].any() and (types := self._types(frame)):
                chances[near] = 0
                if "PAC" in types_at(self.chords, int(self.index[frame]), True):
                    # Between the two authentic types, the melody decides.
                    shares["PAC"] = shares["IAC"] = max(shares["PAC"], shares["IAC"])
                yield frame, self._cadence(frame, max(types, key=shares.__getitem__), probability)

    def _melody(self, frame: int) -> int | None:
        if frame not in self._melodies:
            final = self.chords[self.index[frame]]
            self._melodies[frame] = closing_pitch(self.score, int(self.frames.tick[frame]), final)
        return self._melodies[frame]

    def _types(self, frame: int) -> list[str]:
        final = int(self.index[frame])
        return types_at(self.chords, final, (self._melody(frame),) == self.chords[final].tones[:1])

    def _arrival(self, pause: int) -> int:
        """Where the chord under a fermata began, unless that was long before or the melody has moved.

        An accompaniment may go on for as long as the melody's note is held.
        """
        first = int(np.searchsorted(self.index, self.index[pause]))
        frames, notes = self.frames, self.frames.notes
        near = frames.beats[pause] - frames.beats[first] <= _LONGEST_ARRIVAL
        is_top = (notes.onset == frames.tick[first]) & (notes.midi == frames.outer[first, 1])
        is_held = (notes.release[is_top] > frames.tick[pause]).any()
        return first if (near or is_held) and self._melody(first) == self._melody(pause) else pause

    def _cadence(self, frame: int, kind: str, probability: float) -> Cadence:
        tick, line = int(self.frames.tick[frame]), int(self.frames.line[frame])
        cadence = Cadence(tick, line, kind, probability, melody=self._melody(frame))
        return cadence.on_chords(self.chords, int(self.index[frame]))

    def _without_repetitions(self, cadences: list[Cadence]) -> list[Cadence]:
        """Of those in one run of a root, or on one root within a bar, the first of the likeliest type.

        A six-four counts as its bass. A second ending repeats nothing of the first.
        """
        roots = [
            chord.numeral and (chord.key.tonic + supported_root(chord.numeral)) % 12 for chord in self.chords
        ]
        runs = np.cumsum(changes(np.array(roots, object)))
        run_at = dict(zip((chord.start for chord in self.chords), runs.tolist(), strict=True))

        def repeats(earlier: Cadence, later: Cadence) -> bool:
            meter = self.score.bar_at(earlier.tick).meter
            echo = meter and later.tick - earlier.tick < meter.length and later.tone == earlier.tone
            if any(earlier.tick < skip.end <= later.tick for skip in self.score.skips):
                return False
            return bool(echo) or run_at[earlier.chords[-1].start] == run_at[later.chords[-1].start]

        groups: list[list[Cadence]] = []
        for cadence in cadences:
            if not groups or not repeats(groups[-1][0], cadence):
                groups.append([])
            groups[-1].append(cadence)
        kept = []
        for alike in groups:
            likeliest = max(alike, key=lambda cadence: cadence.probability or 0)
            first = next(cadence for cadence in alike if cadence.type == likeliest.type)
            kept.append(first._replace(probability=likeliest.probability))
        return kept
