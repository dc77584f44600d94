"""Songs and played tunes, whose phrases are longer.

A network that must tell the two apart by their notes takes the regular songs of printed books for dances.
So it is told which is which, and then hears a melody of doubtful kind as somewhat nearer to a song.
"""

import numpy as np

from humcad.analysis.phrases.cues import PLAYED, SONGLIKE, SUNG, UNKNOWN_KIND, Column
from humcad.analysis.phrases.evidence import kinds_of
from humcad.analysis.phrases.lyric_cues import LyricCues
from humcad.analysis.phrases.network import Network
from humcad.analysis.phrases.readings import Readings
from humcad.analysis.phrases.sequences import Songs
from humcad.training.phrases.batches import TrainingSet

MOST_SONGLIKE_DANCES = 0.3  # of the melodies without words; with more, they are songs that lack them
AS_A_SONG = 0.8  # more costs played tunes accuracy, and gains songs none


def melody_kinds(readings: Readings) -> Column:
    firsts = readings.is_first_verse
    songs, in_first_verse = Songs(readings.lengths[firsts]), firsts.repeat(readings.lengths)
    lyrics = LyricCues._make(cue[in_first_verse] for cue in readings.lyrics)
    return kinds_of(readings.notes, lyrics, songs)[songs.starts]


def as_dances(songs: TrainingSet, kinds: Column) -> TrainingSet | None:
    """With the melodies that are not sung known to be played, if they look like dances."""
    if (kinds == SONGLIKE).sum() >= MOST_SONGLIKE_DANCES * (kinds != SUNG).sum() or SUNG not in kinds:
        return None
    readings = songs.readings
    is_played = (kinds != SUNG).repeat(readings.lengths[readings.is_first_verse])
    notes = readings.notes._replace(voice=np.where(is_played, PLAYED, readings.notes.voice))
    return songs._replace(readings=readings._replace(notes=notes))


def doubt_songlike(network: Network) -> None:
    """In place, for a network that has seen only songs as SONGLIKE. The kind is the last category."""
    kinds = network.weights["categories"][-1 - SONGLIKE :]
    kinds[SONGLIKE] = AS_A_SONG * kinds[SONGLIKE] + (1 - AS_A_SONG) * kinds[UNKNOWN_KIND]
