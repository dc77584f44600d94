"""Taking cues away, so that one model learns to do without any of them."""

from typing import NamedTuple

import numpy as np

from humcad.analysis.phrases.cues import BARLINE, SUNG, Column, NoteCues
from humcad.analysis.phrases.evidence import kinds_of
from humcad.analysis.phrases.lyric_cues import LyricCues
from humcad.analysis.phrases.sequences import Songs

WITHOUT_LYRICS = 0.75
# Nine in ten played tunes have repeat signs, and one in ten songs, so their lack is the best sign of a song.
WITHOUT_REPEATS, TUNES_WITHOUT_REPEATS = 0.35, 0.03


class CueMasks(NamedTuple):
    """For each cue, the notes at which to mask it."""

    lyrics: Column
    capitals: Column
    punctuation: Column
    vocabulary: Column
    language: Column
    rhyme: Column
    fermatas: Column
    slurs: Column
    ornaments: Column
    voice: Column
    repeats: Column
    barlines: Column
    meter: Column
    key: Column
    rests: Column


def random_masks(
    songs: Songs, labels: Column, random: np.random.Generator, exposed: Column, has_words: Column
) -> CueMasks:
    """Only the notes that are `exposed` may lose cues, but any their fermatas, which may be the labels."""

    def some(share: "Column | float", among: "Column | bool" = exposed) -> Column:
        return (random.random(len(songs.lengths)) < share)[songs.song] & among

    bare, foreign, unbarred = some(0.4), some(0.06), some(0.015)
    # Where a user has corrected **rhyme, only the rhymes that end lines are left.
    corrected = some(0.08) & (labels < 0.5)
    return CueMasks(
        lyrics=some(WITHOUT_LYRICS),
        capitals=bare | some(0.1),
        punctuation=bare | some(0.06),
        vocabulary=foreign | some(0.15) | (random.random(len(labels)) < 0.2) & exposed,
        language=foreign,
        rhyme=foreign | corrected,
        fermatas=some(0.75, True),
        slurs=some(0.5),
        voice=some(0.75),
        ornaments=some(0.3),
        repeats=unbarred | some(np.where(has_words, WITHOUT_REPEATS, TUNES_WITHOUT_REPEATS)),
        barlines=unbarred,
        meter=unbarred | some(0.04),
        key=some(0.25),
        rests=some(0.1),
    )


def mask_cues(
    notes: NoteCues, lyrics: LyricCues, songs: Songs, masks: CueMasks
) -> tuple[NoteCues, LyricCues]:
    def without(cue: Column, flag: Column) -> Column:
        return cue * np.logical_not(flag)

    kinds = kinds_of(notes, lyrics, songs)
    notes = notes._replace(
        end=np.where(masks.rests, songs.shift(notes.onset, 1, notes.end), notes.end),
        mode=without(notes.mode, masks.key),
        beats=without(notes.beats, masks.meter),
        compound=without(notes.compound, masks.meter),
        barline=without(
            np.where(masks.repeats, notes.barline.clip(0, BARLINE), notes.barline), masks.barlines
        ),
        fermata=without(notes.fermata, masks.fermatas),
        slurred=without(notes.slurred, masks.slurs),
        # A song that loses its words may still be known for a song.
        voice=np.where(kinds == SUNG, without(kinds, masks.voice), notes.voice),
        ornament=without(notes.ornament, masks.ornaments),
    )
    lyrics = lyrics._replace(
        function_word=without(lyrics.function_word, masks.language),
        suffix=without(lyrics.suffix, masks.vocabulary),
        capital=without(lyrics.capital, masks.capitals),
        punctuation=without(lyrics.punctuation, masks.punctuation),
        rhyme=without(lyrics.rhyme, masks.rhyme),
    )
    return notes, LyricCues(*(without(cue, masks.lyrics) for cue in lyrics))
