"""music21's objects from the MusicXML that `fromkern` writes."""

from typing import Any

from music21 import converter, harmony, roman, stream

from humcad.formats.chord_symbols import NO_CHORD


def music21_scores(documents: list[str]) -> Any:
    """A Score for one, else an Opus."""
    scores = [_with_numerals(converter.parseData(text, format="musicxml")) for text in documents]
    return scores[0] if len(scores) == 1 else stream.Opus(scores)


def _with_numerals(score: Any) -> Any:
    """music21 reads a numeral as "no chord" with a text. That object gains its `romanNumeral`."""
    key = "C"
    for symbol in score.recurse().getElementsByClass(harmony.NoChord):
        named, _, figure = symbol.chordKindStr.rpartition(": ")
        key = named.replace("♭", "-").replace("♯", "#") or key
        if figure != NO_CHORD.token and figure.lstrip("#b")[:1] in tuple("IViNFGv"):
            symbol.romanNumeral = roman.RomanNumeral(figure, key)
    return score
