"""One row for each note, with its ties joined, and every analysis of the piece that is in force there."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from humcad.analysis.harmony.chords import written_chords
from humcad.analysis.phrases.verse_lines import given_lines
from humcad.analysis.texture.spine import read_textures
from humcad.formats.edition.labels import cadence_spines
from humcad.score.melody import main_melody
from humcad.score.score import Score
from humcad.score.staves import read_staves
from humcad.score.text import decode
from humcad.theory.pitch import pitch_class_name

_PLACE = ("part", "part_name", "voice", "bar", "beat", "onset", "duration", "beat_strength")
_PITCH = ("pitch", "midi", "key", "degree")
_OF_A_VERSE = ("rhyme", "scheme", "stress", "IPA")
_OF_A_PART = ("trigram", "cadfeat")
_OF_THE_PIECE = ("cadence", "local_key", "numeral", "texture")
COLUMNS = (*_PLACE, *_PITCH, "syllable", "line", *_OF_THE_PIECE, *_OF_A_VERSE, *_OF_A_PART, "camerata")

Value = TypeVar("Value")


def note_rows(score: Score) -> Iterator[Sequence[object]]:
    """Parts count from the left and from 1, as for `-k`. Times are in crotchets, as written."""
    notes, crotchet, staves = score.note_table, score.resolution, read_staves(score)
    parts = range(len(score.parts))
    keys = [_in_force(score.keys(part), from_the_start=True) for part in parts]
    chords = _in_force([(chord.start, chord) for chord in written_chords(score)])
    track = score.analysis("texture")
    textures = _in_force([(each.start, each.label) for each in read_textures(score, track)] if track else [])
    lines, matches = _line_numbers(score), _tokens(score, score.analysis("camerata"))
    # A type holds for all the parts, and a scale degree for its own.
    written = cadence_spines(score) if parts else {}
    cadences = [written.get(part, {}) | written.get(None, {}) for part in parts]
    syllables, spines = zip(*(_beside(score, part) for part in parts), strict=True) if parts else ((), ())
    for event, _, onset, end, line, part, midi, step, fifths in zip(*notes, strict=True):
        key, chord = keys[part](onset), chords(onset)
        assert key
        yield (
            *(part + 1, staves[part].name, score.voices.of_event[event][1] + 1, *score.position(onset)),
            *(onset / crotchet, (end - onset) / crotchet, score.beat_strength(onset)),
            f"{pitch_class_name(fifths)}{step // 7}",
            *(midi, key.name.rstrip(":"), key.degree_name(fifths), syllables[part].get(line)),
            *(lines.get(event), cadences[part].get(line)),
            *((chord.key.name.rstrip(":"), chord.label) if chord else (None, None)),
            textures(onset),
            *(spine.get(line) for spine in spines[part]),
            matches.get(line, "").replace("[", "").replace("]", ""),
        )


def _in_force(
    changes: list[tuple[int, Value]], from_the_start: bool = False
) -> Callable[[int], Value | None]:
    ticks = [tick for tick, _ in changes]

    def at(tick: int) -> Value | None:
        place = max(bisect_right(ticks, tick), from_the_start)
        return changes[place - 1][1] if place else None

    return at


def _tokens(score: Score, track: int | None) -> dict[int, str]:
    return {} if track is None else {line: decode(token) for line, token in score.piece.tokens(track)}


def _line_numbers(score: Score) -> dict[int, int]:
    """For the tune's events, the number of the line in which each is first sung."""
    melody = main_melody(score)
    given = given_lines(melody)
    numbered = reversed(list(enumerate(given.lines, 1))) if given else ()
    return {melody.event[note]: number for number, line in numbered for note in line.notes}


def _beside(score: Score, part: int) -> tuple[dict[int, str], list[dict[int, str]]]:
    """By line, the syllables of the part's first verse, and the tokens of each of its own analyses."""
    verse = next((verse for verse in score.verses if verse.part == part), None)
    tracks = score.verse_analyses(verse) if verse else []
    named = {score.piece.names[track].removeprefix("cdata-"): track for track in tracks}
    spines = [*map(named.get, _OF_A_VERSE), *(score.analysis(name, part) for name in _OF_A_PART)]
    syllables = dict(zip(verse.lines, verse.texts, strict=True)) if verse else {}
    return syllables, [_tokens(score, track) for track in spines]
