"""From cues to the network's input: categories for each note, and which notes of a song bear on which.

Every category is a ratio or an interval, so that neither the key nor the unit of notation matters. A note
stands for the gap after it: "start" is the onset of the next note, where a new phrase would begin.
"""

from typing import NamedTuple

import numpy as np

from humcad.analysis.phrases.cues import (
    BARLINE,
    PLAYED,
    REPEAT_BARLINE,
    SONGLIKE,
    SUNG,
    UNKNOWN_KIND,
    UNKNOWN_MODE,
    Column,
    NoteCues,
)
from humcad.analysis.phrases.lyric_cues import SYLLABLE, LyricCues
from humcad.analysis.phrases.sequences import Groups, Songs, combine
from humcad.models.embedding import Category

BAR = 5040  # places in a bar
_PROFILE = """gap gap_against_next gap_in_beats rest_after interval_after pitch_class_above_final height meter
onset_beat onset_within_beat song_bars notes_per_bar ambitus share_of_semitones share_of_unisons
barline_after""".split()


class Generation(NamedTuple):
    """The evidence that the networks of some releases read: all but the `unread`.

    The numbers say how many values the categories have in all, how many messages a note gets, and the size
    of a profile.
    """

    unread: frozenset[str]
    category_values: int
    relations: int
    profile: int


_NEWER = frozenset("sections ornaments voice".split())
_NOT_IN_0_3_0 = frozenset(
    """song start3 start8 onset2 onset4 syllables6 syllables_half cycle1 pitch_around rhythm_around
    rhythm_behind rhythm_repeats_broken_ahead contour ending word_recurrences next_word_recurrences""".split()
)
FOR_LSTM = Generation(_NEWER | {"barlines_in_profile"}, 473, 35, 163)  # 0.1.0 and 0.2.0
UNSIFTED = Generation(_NEWER | _NOT_IN_0_3_0, 439, 16, 167)  # 0.3.0
SIFTED = Generation(frozenset(), 520, 35, 167)


class Evidence:
    """All by name, in the order of the stored weights.

    categories  the values, and how many there can be
    links       each note's place, and the distance at which two notes bear on each other
    groups      notes that are alike in some way, and so tend to end phrases together or not at all
    clocks      the places in bars and the syllables that the song has passed when each note is over
    """

    def __init__(self, songs: Songs, generation: Generation) -> None:
        self.songs = songs
        self.categories: dict[str, Category] = {}
        self.links: dict[str, tuple[Column, int | Column]] = {}
        self.groups: dict[str, Groups] = {}
        self.clocks: list[Column] = []
        self._unread = generation.unread

    def wants(self, name: str) -> bool:
        return name not in self._unread

    def add(self, name: str, values: Column, low: int, high: int, known: "Column | None" = None) -> None:
        """A category from whole numbers, which are clipped, with one more value for where none is known."""
        if self.wants(name):
            category = clipped(values, low, high)
            if known is not None:
                category += 1
                category *= known
            self.categories[name] = category, high - low + 1 + (known is not None)

    def add_ratio(
        self, name: str, ratio: Column, steps: int, low: int, high: int, known: "Column | None" = None
    ) -> None:
        """A category with `steps` values to each doubling."""
        if self.wants(name):
            self.add(name, np.rint(np.log2(np.maximum(ratio, 1e-9)) * steps), low, high, known)

    def link(self, name: str, places: Column, distance: "Column | int") -> None:
        if self.wants(name):
            self.links[name] = places, distance

    def group(self, name: str, groups: Groups) -> None:
        if self.wants(name):
            self.groups[name] = groups

    def profiles(self) -> Column:
        """Each song's kind: the roots of its shares of some of the categories, and a 1."""
        songs, count = self.songs, len(self.songs.lengths)
        names = _PROFILE if self.wants("barlines_in_profile") else _PROFILE[:-1]
        shares = [
            np.bincount(songs.song * size + values, minlength=count * size).reshape(count, size)
            for values, size in map(self.categories.__getitem__, names)
        ]
        return np.sqrt(np.column_stack([*shares, songs.lengths]) / songs.lengths[:, None])


def clipped(values: Column, low: int, high: int) -> Column:
    """From 0. Bounds of the values' own type spare numpy a slow check of their range."""
    kind = values.dtype.type if values.dtype != bool else np.int8
    category = values.clip(kind(low), kind(high)).astype(np.int8)
    return category - np.int8(low) if low else category


def gather_evidence(notes: NoteCues, lyrics: LyricCues, songs: Songs, generation: Generation) -> Evidence:
    evidence = Evidence(songs, generation)
    evidence.group("song", Groups(songs.note, songs.starts, songs.song, songs.lengths[songs.song]))
    gap = songs.shift(notes.onset, 1, notes.end) - notes.onset
    usual = songs.median(gap)
    _rhythm(evidence, notes, songs, gap, usual)
    _pitch(evidence, notes, songs)
    _bars(evidence, notes, songs, gap, usual)
    _repeats(evidence, songs, "pitch", notes.midi - notes.midi[songs.first])
    _repeats(evidence, songs, "rhythm", np.rint(gap / usual * 48).astype(np.int64))
    if evidence.wants("contour"):
        _repeats(evidence, songs, "contour", np.sign(songs.shift(notes.midi, 1, 0) - notes.midi), shortest=8)
    _lyrics(evidence, lyrics, songs)
    _style(evidence, notes, songs)
    if evidence.wants("ornaments"):
        evidence.add("ornament", notes.ornament, 0, 3)
        evidence.add_ratio("share_of_ornaments", songs.mean(notes.ornament > 0), 1, -8, -3)
    if evidence.wants("voice"):
        evidence.add("voice", kinds_of(notes, lyrics, songs), UNKNOWN_KIND, SONGLIKE)
    return evidence


def kinds_of(notes: NoteCues, lyrics: LyricCues, songs: Songs) -> Column:
    """For each note. Most dances have repeat signs or trills, so a melody with neither is SONGLIKE."""
    is_plain = songs.total((notes.barline == REPEAT_BARLINE) | (notes.ornament & 1)) == 0
    is_sung = (notes.voice == SUNG) | (songs.total(lyrics.sung) > 0)
    return np.where(is_sung, SUNG, SONGLIKE * (is_plain & (notes.voice != PLAYED)))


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
    onset = np.rint((bars - np.floor(bars[songs.first])) * BAR).astype(np.int64)
    start = songs.shift(onset, 1, onset + 1)
    evidence.add("meter", np.minimum(notes.beats, 6) + 7 * notes.compound, 0, 11)
    for when, place in ("onset", onset), ("start", start):
        beat, within = np.divmod(place % BAR * notes.beats, BAR)
        evidence.add(f"{when}_beat", beat, 0, 4, metered)
        evidence.add(f"{when}_within_beat", within * 6 // BAR + (within > 0), 0, 6, metered)

    section = songs.latest(songs.shift(notes.barline, -1, 0) > BARLINE)
    spans = {
        "from_opening": start - onset[songs.first],
        "from_section": start - onset[section],
        "to_end": onset[songs.last] - onset,
    }
    for span, distance in spans.items():
        whole, part = np.divmod(distance + BAR // 2, BAR)
        evidence.add(f"bars_{span}", whole % 8, 0, 7)
        evidence.add(f"part_of_bar_{span}", np.sign(part - BAR // 2) + np.rint((part / BAR - 0.5) * 6), -4, 4)
    length = (onset[songs.last] - onset[songs.first]) // BAR + 1
    evidence.add("song_bars_modulo_four", length % 4, 0, 3)
    evidence.add_ratio("song_bars", length, 2, 4, 11)
    evidence.add_ratio("notes_per_bar", songs.lengths[songs.song] / length, 3, 2, 10)

    if evidence.wants("sections"):
        _sections(evidence, notes, songs, onset - onset[section], start - onset[section])

    evidence.clocks.append((start - onset[songs.first]).astype(np.float32))
    for count in (1, 2, 3, 4, 8):
        evidence.link(f"start{count}", start, count * BAR)
    for count in (2, 4):
        evidence.link(f"onset{count}", onset, count * BAR)
    for count in (1, 2, 4):
        if evidence.wants(f"cycle{count}"):
            evidence.group(f"cycle{count}", songs.groups(start % (count * BAR)))


def _sections(evidence: Evidence, notes: NoteCues, songs: Songs, onset: Column, start: Column) -> None:
    """A dance's strains divide into halves and quarters. The places are counted from the strain's opening."""
    closing = songs.earliest(notes.barline > BARLINE)
    span = np.where(closing < songs.last, start[closing], onset[closing] + BAR // 2)
    whole, passed = (span + BAR * 5 // 12) // BAR, (start + BAR // 2) // BAR
    evidence.add("section_bars", whole, 3, 17)
    evidence.add("bars_to_section_end", whole - passed, 0, 9)
    evidence.add("half_of_section", (2 * passed == whole) + 2 * (4 * passed % whole.clip(1) == 0), 0, 3)
    evidence.add("sections", songs.total(notes.barline > BARLINE), 0, 4)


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
    if evidence.wants(f"{kind}_around"):
        around = songs.groups(combine(songs.shift(gram, 1 - shortest // 2, songs.unique), values))
        evidence.add(f"{kind}_recurrences_around", around.size_of_note, 1, 3)
        evidence.group(f"{kind}_around", around)
    sides = ("ahead", ahead, values), ("behind", behind, songs.shift(values, 1, -1))
    for side_name, side, across in sides if shortest == 4 else ():
        if evidence.wants(f"{kind}_{side_name}"):
            alike = songs.groups(side)
            evidence.add(f"{kind}_recurrences_{side_name}", alike.size_of_note, 1, 3)
            evidence.group(f"{kind}_{side_name}", alike)
            if evidence.wants(name := f"{kind}_repeats_broken_{side_name}"):
                evidence.add(
                    name, alike.size_of_note - songs.groups(combine(side, across)).size_of_note, 0, 2
                )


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
        evidence.group(cue_name, alike)
    word = np.where(sung, lyrics.word, songs.unique)
    following = songs.shift(word, 1, 0)
    for name, words in ("word", word), ("word_pair", combine(word, following)), ("next_word", following):
        if evidence.wants(f"{name}_recurrences"):
            evidence.add(
                f"{name}_recurrences", songs.groups(words, among=lyrics.ends_word).size_of_note, 1, 3
            )

    # Without lyrics, every note counts as a syllable.
    syllables = songs.running_count((lyrics.sung == SYLLABLE) | (songs.total(sung) == 0))
    total = syllables[songs.last]
    evidence.clocks.append(syllables.astype(np.float32))
    evidence.add("syllables_from_start", syllables, 3, 17)
    evidence.add("syllables_to_end", total - syllables, 3, 17)
    halves, quarters = (syllables * parts % total.clip(1) == 0 for parts in (2, 4))
    evidence.add("half_or_quarter_of_syllables", halves.astype(int) + quarters, 0, 2)
    for count in (6, 7, 8):
        evidence.link(f"syllables{count}", syllables, count)
    evidence.link("syllables_half", syllables, total // 2 + (total < 2))
