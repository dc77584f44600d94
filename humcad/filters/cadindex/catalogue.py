"""The cells of cadindex's catalogue, and the rows of `--lines`."""

from collections.abc import Iterable, Sequence

from humcad.analysis.catalogue.cards import INCIPIT_NOTES, Cadences, ambitus, degrees, meters
from humcad.analysis.catalogue.form import find_form
from humcad.analysis.phrases.line_rhymes import scheme_of
from humcad.analysis.phrases.verse_lines import VerseLines
from humcad.filters.errors import UsageError
from humcad.score.sung_order import first_heard
from humcad.score.text import decode

CADENCE_COLUMNS = ("phrases", "cadences", "main")
_CARD_COLUMNS = ("title", *CADENCE_COLUMNS, "syllables", "scheme", "form", "final", "source")
_TUNE_COLUMNS = ("key", "meter", "ambitus", "incipit")
_LINE_COLUMNS = ("line", "bars", "notes", "degrees", "text", "syllables", "rhyme", "cadence", "form", "midi")
_NO_LETTER = "."


class Catalogue:
    """A card for each song, or a row for each line; `fields` are reference keys, for the last columns."""

    def __init__(self, by_line: bool, fields: Sequence[str], language: str | None) -> None:
        self.by_line, self.fields, self.language = by_line, fields, language
        self.columns = (*(_LINE_COLUMNS if by_line else (*_CARD_COLUMNS, *_TUNE_COLUMNS)), *fields)
        if taken := [key for key in fields if key == "piece" or self.columns.count(key) > 1]:
            raise UsageError(f"--field: the table has a column {taken[0]!r} already")

    def rows(self, song: VerseLines, cadences: Cadences) -> list[Sequence[object]]:
        rows = (_line_rows if self.by_line else _card)(song, cadences, self.language)
        fields = [decode(song.melody.score.piece.reference(key) or "") for key in self.fields]
        return [(*row, *fields) for row in rows]


def cadence_cells(cadences: Cadences) -> tuple[object, ...]:
    tones, main, _ = cadences
    return len(tones), _spaced(tone.name for tone in tones), main and main.name


def _card(song: VerseLines, cadences: Cadences, language: str | None) -> list[Sequence[object]]:
    melody, letters = song.melody, scheme_of(song, language)
    card = [
        melody.score.title,
        *cadence_cells(cadences),
        _spaced(line.syllables for line in song.lines if song.stanzas),
        _spaced(letter or _NO_LETTER for letter in letters) if any(letters) else "",
        _spaced(find_form(song)),
        cadences.final,
        song.source,
        melody.score.home_key.name.rstrip(":") if song.lines else "",
        _spaced(meters(melody)),
        _spaced(tone.name for tone in ambitus(song)),
        _spaced(degrees(melody, first_heard(melody, song.order)[:INCIPIT_NOTES])),
    ]
    return [card]


def _line_rows(song: VerseLines, cadences: Cadences, language: str | None) -> list[Sequence[object]]:
    melody = song.melody
    columns = zip(song.lines, scheme_of(song, language), cadences.tones, find_form(song), strict=True)
    rows: list[Sequence[object]] = []
    for number, (line, letter, tone, form) in enumerate(columns, 1):
        first, last = (melody.score.bar_at(melody.onset[line.notes[end]]).number for end in (0, -1))
        rows.append(
            (
                number,
                f"{first}-{last}",
                len(line.notes),
                _spaced(degrees(melody, line.notes)),
                " ".join(sung.word.written for sung in line.words),
                line.syllables if song.stanzas else None,
                letter,
                tone.name,
                form,
                _spaced(melody.midi[note] for note in line.notes),
            )
        )
    return rows


def _spaced(values: Iterable[object]) -> str:
    return " ".join(map(str, values))
