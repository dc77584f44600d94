"""From cues to the network's input: categories for each note, and which notes of a song bear on which.

Every category is a ratio or an interval, so that neither the key nor the unit of notation matters. A note
stands for the gap after it: "start" is the onset of the next note, where a new phrase would begin.
"""

from typing import NamedTuple

import numpy as np

from humcad.analysis.phrases.cues import BARLINE, UNKNOWN_MODE, Column, NoteCues
from humcad.analysis.phrases.lyric_cues import SYLLABLE, LyricCues
from humcad.analysis.phrases.sequences import Groups, Songs, combine

_BAR = 5040  # places in a bar


class Evidence(NamedTuple):
    """
    categories  (values, how many there can be) pairs
    links       pairs of maps from each note to one other, each the inverse of its partner
    groups      notes that are alike in some way, and so tend to end phrases together or not at all
    """

    categories: list[tuple[Column, int]]
    links: list[Column]
    groups: list[Groups]

    def add(self, values: Column, low: int, high: int, known: Column | None = None) -> None:
        """A category from whole numbers, which are clipped, with one more value for where none is known."""
        category = np.minimum(np.maximum(values, low), high) - low
        if known is not None:
            category = (category + 1) * known
        self.categories.append((category, high - low + 1 + (known is not None)))

    def add_ratio(self, ratio: Column, steps: int, low: int, high: int, known: Column | None = None) -> None:
        """A category with `steps` values to each doubling."""
        self.add(np.rint(np.log2(np.maximum(ratio, 1e-9)) * steps), low, high, known)


def gather_evidence(notes: NoteCues, lyrics: LyricCues, songs: Songs) -> Evidence:
    evidence = Evidence([], [], [songs.groups(songs.song)])
    gap = songs.shift(notes.onset, 1, notes.end) - notes.onset
    usual = songs.median(gap)
    _rhythm(evidence, notes, songs, gap, usual)
    _pitch(evidence, notes, songs)
    _bars(evidence, notes, songs, gap, usual)
    _repeats(evidence, songs, notes.midi - notes.midi[songs.first])
    _repeats(evidence, songs, np.rint(gap / usual * 48).astype(np.int64))
    _repeats(evidence, songs, np.sign(songs.shift(notes.midi, 1, 0) - notes.midi), shortest=8)
    _lyrics(evidence, lyrics, songs)
    return evidence


def _rhythm(evidence: Evidence, notes: NoteCues, songs: Songs, gap: Column, usual: Column) -> None:
    rest = (notes.onset + gap - notes.end) / usual
    resting = rest > 1e-6
    evidence.add_ratio(gap / usual, 3, -6, 10)
    evidence.add_ratio(gap / songs.shift(gap, -1, gap), 2, -4, 6)
    evidence.add_ratio(gap / songs.shift(gap, 1, gap), 2, -4, 6)
    evidence.add_ratio(gap / np.maximum(notes.beat_length, 1e-9), 3, -7, 6, notes.beats > 0)
    evidence.add_ratio(rest, 1, -2, 3, resting)
    evidence.add_ratio(songs.mean(resting), 1, -7, -2)
    evidence.add(notes.barline, 0, 3)
    evidence.add(notes.slurred, 0, 1)
    evidence.add_ratio(songs.mean(notes.fermata), 1, -6, -3, notes.fermata)
    evidence.add_ratio(songs.mean(notes.fermata), 1, -7, -3)
    evidence.add_ratio(songs.note - songs.first + 1, 2, 0, 9)
    evidence.add_ratio(songs.last - songs.note + 1, 2, 0, 9)


def _pitch(evidence: Evidence, notes: NoteCues, songs: Songs) -> None:
    midi = notes.midi - notes.midi[songs.last]
    evidence.add(midi - songs.shift(midi, -1, midi), -8, 8)
    evidence.add(songs.shift(midi, 1, midi) - midi, -12, 12)
    evidence.add(midi % 12, 0, 11)
    evidence.add(np.rint((midi - songs.mean(midi)) / 2), -5, 5)
    evidence.add(notes.degree, -4, 6, notes.mode != UNKNOWN_MODE)
    evidence.add(notes.mode, 0, 2)


def _bars(evidence: Evidence, notes: NoteCues, songs: Songs, gap: Column, usual: Column) -> None:
    """Phrases tend to last whole bars, and so to start where the song or its section starts."""
    metered = notes.beats > 0
    bars = np.where(
        songs.total(metered) > 0, notes.bars, (notes.onset - notes.onset[songs.first]) / usual / 4
    )
    onset = np.rint((bars - np.floor(bars[songs.first])) * _BAR).astype(np.int64)
    start = songs.shift(onset, 1, onset + 1)
    evidence.add(np.minimum(notes.beats, 6) + 7 * notes.compound, 0, 11)
    for place in (onset, start):
        beat, within = np.divmod(place % _BAR * notes.beats, _BAR)
        evidence.add(beat, 0, 4, metered)
        evidence.add(within * 6 // _BAR + (within > 0), 0, 6, metered)

    section = songs.latest(songs.shift(notes.barline, -1, 0) > BARLINE)
    for span in (start - onset[songs.first], start - onset[section], onset[songs.last] - onset):
        whole, part = np.divmod(span + _BAR // 2, _BAR)
        evidence.add(whole % 8, 0, 7)
        evidence.add(np.sign(part - _BAR // 2) + np.rint((part / _BAR - 0.5) * 6), -4, 4)
    length = (onset[songs.last] - onset[songs.first]) // _BAR + 1
    evidence.add(length % 4, 0, 3)
    evidence.add_ratio(length, 2, 4, 11)
    evidence.add_ratio(songs.lengths[songs.song] / length, 3, 2, 10)

    evidence.links.extend(songs.links(start, [count * _BAR for count in (1, 2, 3, 4, 8)]))
    evidence.links.extend(songs.links(onset, [2 * _BAR, 4 * _BAR]))
    evidence.groups.extend(songs.groups(start % (count * _BAR)) for count in (1, 2, 4))


def _repeats(evidence: Evidence, songs: Songs, values: Column, shortest: int = 4) -> None:
    """Phrases tend to start and end where a repeated figure does, above all the song's first and last."""
    grams = {1: values}
    for size in (1, 2, 4):
        grams[2 * size] = combine(grams[size], songs.shift(grams[size], size, songs.unique))
    opening = closing = np.zeros_like(values)
    for size, gram in grams.items():
        behind = songs.shift(gram, 1 - size, songs.unique) if size > 1 else gram
        opening = opening + (songs.shift(gram, 1, -1) == gram[songs.first])
        closing = closing + (behind == behind[songs.last])
    evidence.add(opening, 0, 4)
    evidence.add(closing, 0, 4)

    gram = grams[shortest]
    ahead, behind = songs.shift(gram, 1, songs.unique), songs.shift(gram, 1 - shortest, songs.unique)
    around = songs.groups(combine(songs.shift(gram, 1 - shortest // 2, songs.unique), values))
    evidence.add(around.size_of_note, 1, 3)
    evidence.groups.append(around)
    if shortest == 4:
        for side, across in ((ahead, values), (behind, songs.shift(values, 1, -1))):
            alike, longer = songs.groups(side), songs.groups(combine(side, across))
            evidence.add(alike.size_of_note, 1, 3)
            evidence.add(alike.size_of_note - longer.size_of_note, 0, 2)
            evidence.groups.append(alike)


def _lyrics(evidence: Evidence, lyrics: LyricCues, songs: Songs) -> None:
    """Lines tend to have equal numbers of syllables, and to end in a rhyme or a repeated word."""
    sung = lyrics.sung > 0
    evidence.add(lyrics.sung, 0, 2)
    evidence.add(lyrics.ends_word + 2 * (songs.shift(lyrics.sung, 1, SYLLABLE) == SYLLABLE), 0, 3, sung)
    evidence.add(lyrics.function_word, 0, 2)
    evidence.add(lyrics.punctuation, 0, 3)
    evidence.add(songs.shift(lyrics.capital, 1, 0), 0, 1)
    evidence.add_ratio(songs.mean(lyrics.punctuation > 0), 1, -7, -2)
    evidence.add_ratio(songs.mean(lyrics.capital), 1, -7, -2)
    evidence.add_ratio(songs.mean(lyrics.rhyme > 0), 2, -10, -4)

    for cue in (lyrics.rhyme, lyrics.ending):
        alike = songs.groups(np.where(cue > 0, cue, songs.unique))
        evidence.add(alike.size_of_note, 1, 4, cue > 0)
        evidence.groups.append(alike)
    word = np.where(sung, lyrics.word, songs.unique)
    for words in (word, combine(word, songs.shift(word, 1, 0)), songs.shift(word, 1, 0)):
        evidence.add(songs.groups(np.where(lyrics.ends_word, words, songs.unique)).size_of_note, 1, 3)

    # Without lyrics, every note counts as a syllable.
    syllables = songs.running_count((lyrics.sung == SYLLABLE) | (songs.total(sung) == 0))
    total = syllables[songs.last]
    evidence.add(syllables, 3, 17)
    evidence.add(total - syllables, 3, 17)
    evidence.add(sum((syllables * parts % total.clip(1) == 0) for parts in (2, 4)), 0, 2)  # type: ignore[arg-type]
    evidence.links.extend(songs.links(syllables, [6, 7, 8, total // 2 + (total < 2)]))
