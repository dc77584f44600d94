"""A melody's form by its repeated phrases, such as A B A' C."""

from bisect import bisect_left
from collections import Counter
from typing import NamedTuple

from humcad.analysis.lyrics.rhymes import class_name
from humcad.analysis.phrases.verse_lines import VerseLine, VerseLines

_VARIANT = 0.55  # the share of two phrases' notes that must agree
_FEWEST_TRANSPOSED = 4  # changes of pitch; fewer make the same shape by chance
_MOST_LETTERS = 52  # a phrase is compared with this many earlier ones

Notes = frozenset[tuple[int, int]]


class _Phrase(NamedTuple):
    """
    outline  the time and pitch of each change of pitch, so that a note split for a syllable is the same note
    shape    the outline in staff steps from its last note, which a transposition keeps
    timings  the (time, pitch) of every note, counted from the first note, the first downbeat and the last
    """

    outline: tuple[tuple[int, int], ...]
    shape: tuple[tuple[int, int], ...]
    timings: tuple[Notes, ...]


def find_form(song: VerseLines) -> list[str]:
    """A letter for each phrase. A repeat has the same name, and each new variant one more prime."""
    names: dict[tuple[tuple[int, int], ...], str] = {}
    models: list[_Phrase] = []
    variants: Counter[int] = Counter()
    form = []
    for line in song.lines:
        phrase = _read_phrase(song, line)
        if phrase.outline not in names:
            agreement = [_agreement(phrase, model) for model in models[:_MOST_LETTERS]]
            if max(agreement, default=0) >= _VARIANT:
                letter = agreement.index(max(agreement))
                variants[letter] += 1
            else:
                letter = len(models)
                models.append(phrase)
            names[phrase.outline] = class_name(letter).upper() + "'" * variants[letter]
        form.append(names[phrase.outline])
    return form


def _first_statement(song: VerseLines, line: VerseLine) -> range:
    """A Lied's or a part-song's line takes in the phrases that only repeat its words."""
    if not line.words:
        return line.places
    ends = song.sung_ends
    end = ends[min(bisect_left(ends, line.words[-1].places[0]), len(ends) - 1)]
    return range(line.places.start, min(end + 1, line.places.stop))


def _read_phrase(song: VerseLines, line: VerseLine) -> _Phrase:
    places = _first_statement(song, line)
    melody, onsets = song.melody, song.order.onset[places.start : places.stop]
    pitches, steps = (
        [column[note] for note in line.notes[: len(places)]] for column in (melody.midi, melody.step)
    )
    changes = [n for n in range(len(pitches)) if not n or pitches[n] != pitches[n - 1]]
    start, written = onsets[0], melody.onset[line.notes[0]]
    bar = melody.score.bar_at(written)
    downbeat = start if written == bar.start and not bar.offset else start + bar.end - written
    return _Phrase(
        tuple([(onsets[n] - start, pitches[n]) for n in changes]),
        tuple([(onsets[n] - start, steps[n] - steps[-1]) for n in changes]),
        tuple(
            frozenset(zip([onset - origin for onset in onsets], pitches, strict=True))
            for origin in (start, downbeat, onsets[-1])
        ),
    )


def _agreement(phrase: _Phrase, model: _Phrase) -> float:
    shared = max(len(ours & theirs) for ours, theirs in zip(phrase.timings, model.timings, strict=True))
    share = 2 * shared / (len(phrase.timings[0]) + len(model.timings[0]))
    if share < _VARIANT and len(phrase.outline) == len(model.outline) >= _FEWEST_TRANSPOSED:
        same_pitches = [pitch for _, pitch in phrase.outline] == [pitch for _, pitch in model.outline]
        if same_pitches or phrase.shape == model.shape:
            return _VARIANT
    return share
