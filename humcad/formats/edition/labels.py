"""The analyses that a piece has in its spines, as words and brackets to print. Nothing is analysed here."""

from collections.abc import Iterator
from typing import NamedTuple

from humcad.analysis.cadences.cadences import keys_unlike_the_numerals, written_cadences
from humcad.analysis.confidence import split_confidence
from humcad.analysis.harmony.chords import with_applied_sixths, written_chords
from humcad.analysis.phrases.verse_lines import given_lines
from humcad.analysis.texture.spine import read_textures
from humcad.analysis.texture.stretches import UNLABELLED
from humcad.formats.romantext.writing import romantext_numeral
from humcad.score.cadence_spines import cadence_tracks, holds_degrees
from humcad.score.melody import main_melody
from humcad.score.score import Score
from humcad.score.text import decode
from humcad.theory.keys import Key
from humcad.theory.pitch import pitch_class_name

NUMERAL = "numeral"


class PrintedLabel(NamedTuple):
    """`kind` is NUMERAL, "cadence", "texture" or "rhyme"; for the score's own text, "words" or "dynamic"."""

    tick: int
    part: int
    kind: str
    text: str

    @property
    def placement(self) -> str:
        return "below" if self.kind in (NUMERAL, "dynamic") else "above"


class PhraseBracket(NamedTuple):
    """The ticks at which its first note starts and its last ends."""

    part: int
    start: int
    end: int


def analysis_labels(score: Score) -> list[PrintedLabel]:
    return sorted([*_numerals(score), *_cadences(score), *_textures(score), *_rhymes(score)])


def _numerals(score: Score) -> Iterator[PrintedLabel]:
    """A label that is no numeral is printed as it stands."""
    track = score.analysis("harm")
    typed = {} if track is None else dict(score.piece.tokens(track))
    key = None
    for chord in with_applied_sixths(score, written_chords(score)):
        text = romantext_numeral(chord.numeral, chord.key) if chord.numeral else decode(typed[chord.line])
        if chord.numeral or text.strip("0123456789.") != "r":
            opening = f"{_key_name(chord.key)}: " if chord.key != key else ""
            yield PrintedLabel(chord.start, 0, NUMERAL, opening + text)
            key = chord.key


def _key_name(key: Key) -> str:
    tonic = pitch_class_name(key.tonic, flat="♭").replace("#", "♯")
    return tonic.lower() if key.is_minor else tonic


def cadence_spines(score: Score) -> dict[int | None, dict[int, str]]:
    """Labels by line: each part's rightmost spine of degrees, and under None the rightmost of types."""
    rightmost = {}
    for track in cadence_tracks(score):
        labels = {line: decode(split_confidence(token)[0]) for line, token in score.piece.tokens(track)}
        rightmost[score.owners[track] if holds_degrees(score, track) else None] = labels
    return rightmost


def _cadences(score: Score) -> Iterator[PrintedLabel]:
    for part, labels in cadence_spines(score).items():
        chords = written_chords(score) if part is None else []
        keys = keys_unlike_the_numerals(written_cadences(score, chords), chords)
        for line, text in labels.items():
            text += f" in {_key_name(keys[line])}" if line in keys else ""
            yield PrintedLabel(
                score.times[line], len(score.parts) - 1 if part is None else part, "cadence", text
            )


def _textures(score: Score) -> Iterator[PrintedLabel]:
    track = score.analysis("texture")
    for stretch in () if track is None else read_textures(score, track):
        if stretch.label != UNLABELLED:
            yield PrintedLabel(stretch.start, len(score.parts) - 1, "texture", stretch.label)


def _rhymes(score: Score) -> Iterator[PrintedLabel]:
    """Those of the top voice's first verse: its scheme, else its rhyming words."""
    verse = max(score.verses, key=lambda verse: (verse.part or 0, -verse.track), default=None)
    tracks = score.verse_analyses(verse) if verse else []
    named = {score.piece.names[track].removeprefix("cdata-"): track for track in tracks}
    track = named.get("scheme", named.get("rhyme"))
    if track is not None:
        for line, token in score.piece.tokens(track):
            yield PrintedLabel(score.times[line], score.owners[track], "rhyme", f"rhyme {decode(token)}")


def phrase_brackets(score: Score) -> list[PhraseBracket]:
    """The tune's lines, if the piece gives them."""
    melody = main_melody(score)
    lines = given_lines(melody)
    ends = lines.ends if lines else []
    return [
        PhraseBracket(melody.part, melody.onset[before + 1], melody.end[end])
        for before, end in zip([-1, *ends], ends, strict=False)
    ]
