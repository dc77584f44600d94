"""Fit the weights of homorhythm against counterpoint, and write them as a Python module.

Two logistic regressions, with the words and without, on windows of the spans that experts marked in the
madrigals. Every other Josquin piece adds its windows as counterpoint, with little weight: most are, and the
madrigals have few duos and few melismas.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from humcad.analysis.counterpoint.lines import pulse_of, read_lines
from humcad.analysis.texture.cues import Cues, Moment, read_moments
from humcad.analysis.texture.stretches import HOMOPHONIC, POLYPHONIC
from humcad.score.score import Score
from humcad.training.corpora import read_score, recipe_paths, write_weights
from humcad.training.texture.repertoires import files
from humcad.training.texture.spans import TextureSpan, marked_spans

_WINDOW = 8  # pulses
_LONGEST_ONSET = 2
_JOSQUIN_WEIGHT = {True: 0.3, False: 2.5}  # against either marked label's; with words and without
_STRENGTH = 400  # the whole weight of a label, against the regularisation


class CueWindow(NamedTuple):
    """The mean cues of some moments. The windows of a span share a weight of 1."""

    of_notes: Cues
    of_words: Cues
    label: str
    weight: float


def windows_of(score: Score, spans: Sequence[TextureSpan]) -> Iterator[CueWindow]:
    pulse = pulse_of(score)
    moments = list(read_moments(score, read_lines(score), pulse))
    lengths = np.minimum(
        np.diff([moment.tick for moment in moments], append=score.end) / pulse, _LONGEST_ONSET
    )
    for start, end, label in spans:
        inside = [n for n, moment in enumerate(moments) if start <= moment.tick < end and moment.voices > 1]
        count = max(round(lengths[inside].sum() / _WINDOW), 1)
        for some in np.array_split(inside, count) if inside else ():
            yield _window([moments[n] for n in some], lengths[some].tolist(), label, 1 / count)


def _window(moments: list[Moment], lengths: list[float], label: str, weight: float) -> CueWindow:
    def mean(rows: list[Cues]) -> Cues:
        return {name: float(np.average([row[name] for row in rows], weights=lengths)) for name in rows[0]}

    words = [moment.of_words for moment in moments]
    return CueWindow(
        mean([each.of_notes for each in moments]), mean(words) if all(words) else {}, label, weight
    )


def josquin_windows(corpora: Path) -> list[CueWindow]:
    scores = map(read_score, files(corpora, "Josquin", fitted=True))
    return [
        window for score in scores for window in windows_of(score, [TextureSpan(0, score.end, POLYPHONIC)])
    ]


def fit(marked: Sequence[CueWindow], josquin: Sequence[CueWindow], with_words: bool) -> Cues:
    chordal, other = ([w for w in marked if (w.label == HOMOPHONIC) == wanted] for wanted in (True, False))
    rows: list[Cues] = []
    labels, weights = [], []
    for group, share in ((chordal, 1.0), (other, 1.0), (josquin, _JOSQUIN_WEIGHT[with_words])):
        usable = [window for window in group if window.of_words or not with_words]
        whole = sum(window.weight for window in usable)
        rows += [window.of_notes | (window.of_words if with_words else {}) for window in usable]
        labels += [window.label == HOMOPHONIC for window in usable]
        weights += [_STRENGTH * share * window.weight / whole for window in usable]
    model = LogisticRegression(max_iter=1000).fit([list(row.values()) for row in rows], labels, weights)
    fitted = zip(["bias", *rows[0]], [*model.intercept_, *model.coef_[0]], strict=True)
    return {name: round(float(weight), 1) for name, weight in fitted}


def main(corpora: Path, module: Path) -> None:
    scores = map(read_score, sorted(corpora.glob("renaissance/madrigals/*.krn")))
    marked = [window for score in scores for window in windows_of(score, marked_spans(score))]
    josquin = josquin_windows(corpora)
    tables = {
        name: {f'"{cue}"': weight for cue, weight in fit(marked, josquin, with_words).items()}
        for name, with_words in (("WITH_WORDS", True), ("WITHOUT_WORDS", False))
    }
    purpose = "The log odds of homorhythm, against counterpoint, that each cue adds."
    write_weights(module, purpose, "texture.cue_recipe. See TERMS.md", tables)


if __name__ == "__main__":
    main(*recipe_paths(__doc__, "module"))
