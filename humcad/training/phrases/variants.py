"""Variants of melodies, such as singers and transcribers make, whose phrase ends are still known."""

from typing import NamedTuple

import numpy as np

from humcad.analysis.phrases.cues import BARLINE, Column, NoteCues
from humcad.analysis.phrases.lyric_cues import LyricCues
from humcad.analysis.phrases.readings import WINDOW
from humcad.analysis.phrases.sequences import Songs, combine

# The shares of the melodies that are changed in each way, and of their notes.
RESTRUNG, ORNAMENTED, RETUNED, REBARRED = 0.4, 0.5, 0.5, 0.1
MOST_NOTES = 0.25


class Labelled(NamedTuple):
    notes: NoteCues
    lyrics: LyricCues
    songs: Songs
    labels: Column

    def picked(self, chosen: Column) -> "Labelled":
        """With only these notes, which may come twice. Every song keeps some, and keeps its place."""
        return Labelled(
            NoteCues(*(cue[chosen] for cue in self.notes)),
            LyricCues(*(cue[chosen] for cue in self.lyrics)),
            Songs(np.bincount(self.songs.song[chosen])),
            self.labels[chosen],
        )

    def with_notes(self, **cues: Column) -> "Labelled":
        return self._replace(notes=self.notes._replace(**cues))

    def spans(self) -> tuple[Column, Column]:
        """From each note to the next, in crotchets and in bars."""
        notes, songs = self.notes, self.songs
        return (
            songs.shift(notes.onset, 1, notes.end) - notes.onset,
            songs.shift(notes.bars, 1, notes.bars) - notes.bars,
        )


def varied(melodies: Labelled, exposed: Column, random: np.random.Generator) -> Labelled:
    """Only the melodies that are `exposed` may change."""
    for change, share in (
        (_restrung, RESTRUNG),
        (_ornamented, ORNAMENTED),
        (_retuned, RETUNED),
        (_rebarred, REBARRED),
    ):
        melodies = change(melodies, exposed & (random.random(len(exposed)) < share), random)
    return melodies


def _restrung(melodies: Labelled, chosen: Column, random: np.random.Generator) -> Labelled:
    """A run of phrases that lasts whole bars is left out, or comes twice."""
    notes, _, songs, labels = melodies
    opens = songs.shift(labels, -1, 1) > 0.5
    place = np.rint(notes.bars * 96) % 96 * (notes.beats > 0)
    pieces = np.split(songs.note, songs.starts[1:])
    for song in chosen.nonzero()[0]:
        own = pieces[song]
        starts = opens[own].nonzero()[0]
        alike = starts[place[own[starts]] == place[own[random.choice(starts)]]]
        if len(starts) > 2 and len(alike) > 1:
            a, b = np.sort(random.permutation(alike)[:2])
            if random.random() < 0.5 and len(own) + b - a <= WINDOW:
                pieces[song] = np.append(own[:b], own[a:])
            elif 2 * (b - a) <= len(own):
                pieces[song] = np.append(own[:a], own[b:])
    order = np.concatenate(pieces)
    new = melodies.picked(order)

    def run_on(times: Column, spans: Column) -> Column:
        before = spans[order].cumsum() - spans[order]
        return before + (times - before)[new.songs.first]

    gap, bar_gap = melodies.spans()
    onset = run_on(new.notes.onset, gap)
    return new.with_notes(
        onset=onset, end=new.notes.end - new.notes.onset + onset, bars=run_on(new.notes.bars, bar_gap)
    )


def _draws(melodies: Labelled, chosen: Column, random: np.random.Generator) -> Column:
    """For each note, a number that is below 1 if it is to change. A figure mostly changes alike."""
    notes, _, songs, _ = melodies
    figure = combine(
        combine(notes.midi, songs.shift(notes.midi, 1, 0)), np.rint(notes.bars * 96).astype(int) % 96
    )
    alike = random.random(len(figure))[songs.groups(figure).of_note]
    draws = np.where(random.random(len(figure)) < 0.1, random.random(len(figure)), alike)
    return np.where(
        chosen[songs.song], draws / random.uniform(0.01, MOST_NOTES, len(chosen))[songs.song], np.inf
    )


def _ornamented(melodies: Labelled, chosen: Column, random: np.random.Generator) -> Labelled:
    """In melodies without words, some notes give their time to the one before, and some are struck twice."""
    notes, lyrics, songs, labels = melodies
    draws = _draws(melodies, chosen & (songs.total(lyrics.sung)[songs.starts] == 0), random)
    gap, bar_gap = melodies.spans()
    inner = (labels < 0.5) & (songs.shift(labels, -1, 1) < 0.5) & (songs.note < songs.last)
    dropped = (
        (draws < 0.5) & inner & (songs.shift(notes.barline, -1, 1) == 0) & (gap <= songs.shift(gap, -1, 0))
    )
    long = (gap >= songs.median(gap)) & (notes.end - notes.onset > gap - 1e-6) & (songs.note < songs.last)
    split = (draws >= 0.5) & (draws < 1) & long & (labels < 0.5)
    order = songs.note.repeat(1 - dropped + split)
    new = melodies.picked(order)
    second = new.songs.shift(order, -1, -1) == order
    # A dotted note divides two to one.
    share = second * np.where(np.rint(gap * 16) % 3 == 0, 2 / 3, 1 / 2)[order]
    onset = new.notes.onset + share * gap[order]
    first = new.songs.shift(second, 1, False)
    through = np.maximum(new.songs.shift(order, 1, order + 1) - 1, order)
    return new._replace(labels=new.labels * ~first).with_notes(
        onset=onset,
        end=np.where(first, new.songs.shift(onset, 1, 0), notes.end[through]),
        bars=new.notes.bars + share * bar_gap[order],
        barline=notes.barline[through] * ~first,
        fermata=new.notes.fermata & ~first,
    )


def _retuned(melodies: Labelled, chosen: Column, random: np.random.Generator) -> Labelled:
    """Some notes take the pitch of one nearby."""
    notes, _, songs, _ = melodies
    draws = _draws(melodies, chosen, random)
    away = np.array([-3, -2, -1, 1, 2, 3, 0])[(draws.clip(0, 1) * 6).astype(int)] * (songs.note < songs.last)
    source = (songs.note + away).clip(songs.first, songs.last)
    return melodies.with_notes(midi=notes.midi[source], degree=notes.degree[source])


def _rebarred(melodies: Labelled, chosen: Column, random: np.random.Generator) -> Labelled:
    """2/4 becomes 4/4 and 3/8 becomes 6/8, or the other way round."""
    notes, _, songs, _ = melodies
    meter = notes.beats + 10 * notes.compound
    meter = meter * (chosen[songs.song] & (songs.total(meter != meter[songs.first]) == 0))
    cases = [meter == 2, meter == 4, meter == 3, meter == 12]
    scale = np.select(cases, [0.5, 2, 0.5, 2], 1)
    bars = (notes.bars + random.integers(2, size=len(chosen))[songs.song] * (scale != 1)) * scale
    crosses = np.floor(songs.shift(bars, 1, bars) + 1e-6) > np.floor(bars + 1e-6)
    return melodies.with_notes(
        bars=bars,
        beats=np.select(cases, [4, 2, 2, 3], notes.beats),
        compound=notes.compound ^ (cases[2] | cases[3]),
        beat_length=notes.beat_length * np.select(cases[2:], [3, 1 / 3], 1),
        barline=np.where((scale == 1) | (notes.barline > BARLINE), notes.barline, crosses),
    )
