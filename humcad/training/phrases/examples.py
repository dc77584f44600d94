"""Melodies whose phrase ends are known."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from humcad.analysis.phrases.cues import Column
from humcad.analysis.phrases.detect import closing_notes
from humcad.analysis.phrases.sung import SungVerse, sung_verses
from humcad.analysis.phrases.verse_lines import spine_ends
from humcad.score.melody import Melody, ends_before_plines, marked_phrase_ends

LABELS: dict[str, Callable[[Melody], list[int]]] = {
    "marks": marked_phrase_ends,
    "plines": ends_before_plines,
    "spine": spine_ends,
    "fermatas": lambda melody: [note for note, fermata in enumerate(melody.fermata) if fermata],
}


class PhraseExample(NamedTuple):
    """`share` is how often an epoch of training shows the melody."""

    melody: Melody
    verses: list[SungVerse]
    ends: list[int]
    share: float


def label_kind(melody: Melody) -> str | None:
    """The first kind of label that the melody has."""
    return next((kind for kind, ends in LABELS.items() if ends(melody)), None)


def labelled_ends(melody: Melody, labels: str) -> list[int]:
    """Empty without such labels. The notes that close a song always end phrases."""
    ends = LABELS[labels](melody)
    if not ends:
        return []
    final, last = closing_notes(melody)
    return sorted({*(end for end in ends if end < last), final, last})


def read_example(melody: Melody, labels: str, language: str | None, share: float = 1) -> PhraseExample | None:
    ends = labelled_ends(melody, labels)
    return PhraseExample(melody, sung_verses(melody, language), ends, share) if ends else None


def labels_of(examples: Sequence[PhraseExample]) -> Column:
    """For all notes, whether each ends a phrase."""
    return np.concatenate([np.isin(np.arange(len(each.melody.line)), each.ends) for each in examples])


def with_lyrics(example: PhraseExample, lyrics: str) -> PhraseExample:
    """Without fermatas, and with lyrics as `written`, `bare` (no capitals or punctuation) or `none`."""
    verses = example.verses if lyrics != "none" else []
    if lyrics == "bare":
        verses = list(map(copy, verses))
        for verse in verses:
            verse.words = [word._replace(written=word.text) for word in verse.words]
    melody = example.melody._replace(fermata=[False] * len(example.melody.line))
    return example._replace(melody=melody, verses=verses)
