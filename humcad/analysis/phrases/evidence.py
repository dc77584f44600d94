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
_PROFILE = """gap gap_against_next gap_in_beats rest_after interval_after pitch_class_above_final height meter
onset_beat onset_within_beat song_bars notes_per_bar ambitus share_of_semitones share_of_unisons""".split()
PROFILE_SIZE = 163


class Evidence(NamedTuple):
    """
    categories  by name, the values and how many there can be, in the order of the stored weights
    links       pairs of maps from each note to one other, each the inverse of its partner
    groups      notes that are alike in some way, and so tend to end phrases together or not at all
    """

    categories: dict[str, tuple[Column, int]]
    links: list[Column]
    groups: list[Groups]

    def add(self, name: str, values: Column, low: int, high: int, known: Column | None = None) -> None:
        """A category from whole numbers, which are clipped, with one more value for where none is known."""
        # Bounds of the values' own type spare numpy a slow check of their range.
        kind = values.dtype.type if values.dtype != bool else np.int8
        category = values.clip(kind(low), kind(high)).astype(np.int8)
        category -= low - (known is not None)
        if known is not None:
            category *= known
        self.categories[name] = category, high - low + 1 + (known is not None)

    def profiles(self, songs: Songs) -> Column:
        """Each song's style: the roots of its shares of some categories of rhythm and pitch, and a 1."""
        count = len(songs.lengths)
        shares = [
            np.bincount(songs.song * size + values.astype(np.intp), minlength=count * size).reshape(
                count, size
            )
            for values, size in map(self.categories.__getitem__, _PROFILE)
        ]
        return np.sqrt(np.column_stack([*shares, songs.lengths]) / songs.lengths[:, None])

    def add_ratio(
        self, name: str, ratio: Column, steps: int, low: int, high: int, known: Column | None = None
    ) -> None:
        """A category with `steps` values to each doubling."""
        self.add(name, np.rint(np.log2(np.maximum(ratio, 1e-9)) * steps), low, high, known)


def gather_evidence(notes: NoteCues, lyrics: LyricCues, songs: Songs) -> Evidence:
    evidence = Evidence({}, [], [songs.groups(songs.song)])
    gap = songs.shift(notes.onset, 1, notes.end) - notes.onset
    usual = songs.median(gap)
    _rhythm(evidence, notes, songs, gap, usual)
    _pitch(evidence, notes, songs)
    _bars(evidence, notes, songs, gap, usual)
    _repeats(evidence, songs, "pitch", notes.midi - notes.midi[songs.first])
    _repeats(evidence, songs, "rhythm", np.rint(gap / usual * 48).astype(np.int64))
    _repeats(evidence, songs, "contour", np.sign(songs.shift(notes.midi, 1, 0) - notes.midi), shortest=8)
    _lyrics(evidence, lyrics, songs)
    _style(evidence, notes, songs)
    return evidence


def _style(evidence: Evidence, notes: NoteCues, songs: Songs) -> None:
    """What tells a song from a fiddle tune, and one tradition from another: each has its length of phrase."""
    highest, lowest = (extreme.reduceat(notes.midi, songs.starts) for extreme in (np.maximum, np.minimum))
    evidence.add("ambitus", ((highest - lowest) // 2)[songs.song], 3, 11)
    interval = np.abs(songs.shift(notes.midi, 1, notes.midi) - notes.midi)
    for name, flags in ("unisons", interval == 0), ("semitones", interval == 1), ("leaps", interval > 4):
        evidence.add(f"share_of_{name}", songs.mean(flags) * 16, 0, 5)


def _rhythm(evidence: Evidence, notes: NoteCues, songs: Songs, gap: Column, usual: Column) -> None:
    rest = (notes.onset + gap - notes.end) / usual
    resting = rest > 1e-6
    evidence.add_ratio("gap", gap / usual, 3, -6, 10)
    evidence.add_ratio("gap_against_previous", gap / songs.shift(gap, -1, gap), 2, -4, 6)
    evidence.add_ratio("gap_against_next", gap / songs.shift(gap, 1, gap), 2, -4, 6)
    evidence.add_ratio("gap_in_beats", gap / np.maximum(notes.beat_length, 1e-9), 3, -7, 6, notes.beats > 0)
    evidence.add_ratio("rest_after", rest, 1, -2, 3, resting)
    evidence.add_ratio("share_of_rests", songs.mean(resting), 1, -7, -2)
    evidence.add("barline_after", notes.barline, 0, 3)
    evidence.add("slurred", notes.slurred, 0, 1)
    evidence.add_ratio("fermata_rarity", songs.mean(notes.fermata), 1, -6, -3, notes.fermata)
    evidence.add_ratio("share_of_fermatas", songs.mean(notes.fermata), 1, -7, -3)
    evidence.add_ratio("notes_from_start", songs.note - songs.first + 1, 2, 0, 9)
    evidence.add_ratio("notes_to_end", songs.last - songs.note + 1, 2, 0, 9)


def _pitch(evidence: Evidence, notes: NoteCues, songs: Songs) -> None:
    midi = notes.midi - notes.midi[songs.last]
    evidence.add("interval_before", midi - songs.shift(midi, -1, midi), -8, 8)
    evidence.add("interval_after", songs.shift(midi, 1, midi) - midi, -12, 12)
    evidence.add("pitch_class_above_final", midi % 12, 0, 11)
    evidence.add("height", np.rint((midi - songs.mean(midi)) / 2), -5, 5)
    evidence.add("scale_degree", notes.degree, -4, 6, notes.mode != UNKNOWN_MODE)
    evidence.add("mode", notes.mode, 0, 2)


def _bars(evidence: Evidence, notes: NoteCues, songs: Songs, gap: Column, usual: Column) -> None:
    """Phrases tend to last whole bars, and so to start where the song or its section starts."""
    metered = notes.beats > 0
    bars = np.where(
        songs.total(metered) > 0, notes.bars, (notes.onset - notes.onset[songs.first]) / usual / 4
    )
    onset = np.rint((bars - np.floor(bars[songs.first])) * _BAR).astype(np.int64)
    start = songs.shift(onset, 1, onset + 1)
    evidence.add("meter", np.minimum(notes.beats, 6) + 7 * notes.compound, 0, 11)
    for when, place in ("onset", onset), ("start", start):
        beat, within = np.divmod(place % _BAR * notes.beats, _BAR)
        evidence.add(f"{when}_beat", beat, 0, 4, metered)
        evidence.add(f"{when}_within_beat", within * 6 // _BAR + (within > 0), 0, 6, metered)

    section = songs.latest(songs.shift(notes.barline, -1, 0) > BARLINE)
    spans = {
        "from_opening": start - onset[songs.first],
        "from_section": start - onset[section],
        "to_end": onset[songs.last] - onset,
    }
    for span, distance in spans.items():
        whole, part = np.divmod(distance + _BAR // 2, _BAR)
        evidence.add(f"bars_{span}", whole % 8, 0, 7)
        evidence.add(
            f"part_of_bar_{span}", np.sign(part - _BAR // 2) + np.rint((part / _BAR - 0.5) * 6), -4, 4
        )
    length = (onset[songs.last] - onset[songs.first]) // _BAR + 1
    evidence.add("song_bars_modulo_four", length % 4, 0, 3)
    evidence.add_ratio("song_bars", length, 2, 4, 11)
    evidence.add_ratio("notes_per_bar", songs.lengths[songs.song] / length, 3, 2, 10)

    evidence.links.extend(songs.links(start, [count * _BAR for count in (1, 2, 3, 4, 8)]))
    evidence.links.extend(songs.links(onset, [2 * _BAR, 4 * _BAR]))
    evidence.groups.extend(songs.groups(start % (count * _BAR)) for count in (1, 2, 4))


def _repeats(evidence: Evidence, songs: Songs, kind: str, values: Column, shortest: int = 4) -> None:
    """Phrases tend to start and end where a repeated figure does, above all the song's first and last."""
    grams = {1: values}
    for size in (1, 2, 4):
        grams[2 * size] = combine(grams[size], songs.shift(grams[size], size, songs.unique))
    opening = closing = np.zeros_like(values)
    for size, gram in grams.items():
        behind = songs.shift(gram, 1 - size, songs.unique) if size > 1 else gram
        opening = opening + (songs.shift(gram, 1, -1) == gram[songs.first])
        closing = closing + (behind == behind[songs.last])
    evidence.add(f"{kind}_opening_follows", opening, 0, 4)
    evidence.add(f"{kind}_closing_precedes", closing, 0, 4)

    gram = grams[shortest]
    ahead, behind = songs.shift(gram, 1, songs.unique), songs.shift(gram, 1 - shortest, songs.unique)
    around = songs.groups(combine(songs.shift(gram, 1 - shortest // 2, songs.unique), values))
    evidence.add(f"{kind}_recurrences_around", around.size_of_note, 1, 3)
    evidence.groups.append(around)
    if shortest == 4:
        for side_name, side, across in (
            ("ahead", ahead, values),
            ("behind", behind, songs.shift(values, 1, -1)),
        ):
            alike, longer = songs.groups(side), songs.groups(combine(side, across))
            evidence.add(f"{kind}_recurrences_{side_name}", alike.size_of_note, 1, 3)
            evidence.add(f"{kind}_repeats_broken_{side_name}", alike.size_of_note - longer.size_of_note, 0, 2)
            evidence.groups.append(alike)


def _lyrics(evidence: Evidence, lyrics: LyricCues, songs: Songs) -> None:
    """Lines tend to have equal numbers of syllables, and to end in a rhyme or a repeated word."""
    sung = lyrics.sung > 0
    evidence.add("sung", lyrics.sung, 0, 2)
    evidence.add(
        "word_end_and_next_syllable",
        lyrics.ends_word + 2 * (songs.shift(lyrics.sung, 1, SYLLABLE) == SYLLABLE),
        0,
        3,
        sung,
    )
    evidence.add("function_word", lyrics.function_word, 0, 2)
    evidence.add("punctuation", lyrics.punctuation, 0, 3)
    evidence.add("capital_follows", songs.shift(lyrics.capital, 1, 0), 0, 1)
    evidence.add_ratio("share_of_punctuation", songs.mean(lyrics.punctuation > 0), 1, -7, -2)
    evidence.add_ratio("share_of_capitals", songs.mean(lyrics.capital), 1, -7, -2)
    evidence.add_ratio("share_of_rhymes", songs.mean(lyrics.rhyme > 0), 2, -10, -4)

    for cue_name, cue in ("rhyme", lyrics.rhyme), ("ending", lyrics.ending):
        alike = songs.groups(cue, among=cue > 0)
        evidence.add(f"{cue_name}_partners", alike.size_of_note, 1, 4, cue > 0)
        evidence.groups.append(alike)
    word = np.where(sung, lyrics.word, songs.unique)
    following = songs.shift(word, 1, 0)
    for name, words in ("word", word), ("word_pair", combine(word, following)), ("next_word", following):
        evidence.add(f"{name}_recurrences", songs.groups(words, among=lyrics.ends_word).size_of_note, 1, 3)

    # Without lyrics, every note counts as a syllable.
    syllables = songs.running_count((lyrics.sung == SYLLABLE) | (songs.total(sung) == 0))
    total = syllables[songs.last]
    evidence.add("syllables_from_start", syllables, 3, 17)
    evidence.add("syllables_to_end", total - syllables, 3, 17)
    halves, quarters = (syllables * parts % total.clip(1) == 0 for parts in (2, 4))
    evidence.add("half_or_quarter_of_syllables", halves.astype(int) + quarters, 0, 2)
    evidence.links.extend(songs.links(syllables, [6, 7, 8, total // 2 + (total < 2)]))
