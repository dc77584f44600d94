"""What humcad's spines say, as things to draw: rows of labels, coloured notes and words, and passages."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from humcad.analysis.cadences.cadences import keys_unlike_the_numerals, written_cadences
from humcad.analysis.cadences.renaissance.find import describe_written
from humcad.analysis.confidence import split_confidence
from humcad.analysis.harmony.chords import Chord, written_chords
from humcad.query.spine import Match, read_matches
from humcad.rendering.lettering import TextRun, printed_signs
from humcad.rendering.numerals import key_name, numeral_runs
from humcad.rendering.phrases import phrase_spans, read_braces
from humcad.score.cadence_spines import holds_degrees
from humcad.score.marking import Tokens, remove_phrase_marks
from humcad.score.melody import Melody, main_melody, note_at, parts_of, read_melody
from humcad.score.monophony import is_melody
from humcad.score.score import Score
from humcad.score.text import decode
from humcad.score.tokens import GRACE, REST
from humcad.score.verses import Verse
from humcad.theory.cadences import CADENCE_NAMES, TYPES
from humcad.theory.keys import Key, read_key
from humcad.theory.pitch import pitch_class_name

CADENCE, HARMONY, TEXTURE, MATCH, DETAIL = "#c62828", "#1a4f9c", "#1b6e3c", "#6a3fa0", "#555555"
RHYMES = ("#0072b2", "#d55e00", "#00875f", "#a8328f", "#8a6d00", "#5b3fc4", "#008392", "#7a4b2a")
SPINES = "cadence", "harm", "texture", "camerata", "trigram", "cadfeat", "rhyme", "scheme", "IPA", "stress"
# Rows outside all that verovio draws.
ABOVE, BELOW = "above", "below"
# Stands for the track of a melody's row where there is no **cadence spine.
NO_TRACK = -1
DOUBT = 0.7


class Style(NamedTuple):
    """Whether inversions are figures, and the probability below which a label is doubtful."""

    figures: bool = True
    doubt: float = DOUBT


class DrawnLabel(NamedTuple):
    runs: list[TextRun]
    colour: str
    tip: str = ""
    is_doubtful: bool = False


class Row(NamedTuple):
    """The labels of one track, by line.

    name      ABOVE, BELOW, or verovio's name for where they go, in a spine right of the track `after`
    blanks    lines without a label at which verovio is to leave room all the same
    brackets  the first and last line of each phrase
    is_wordy  whether a label may move left to fit the page
    """

    name: str
    after: int
    track: int
    labels: dict[int, DrawnLabel]
    blanks: Sequence[int] = ()
    brackets: list[tuple[int, int]] | None = None
    bracket_colour: str = CADENCE
    in_every_system: bool = False
    is_wordy: bool = False

    @property
    def stand_ins(self) -> set[int]:
        return {*self.labels, *self.blanks}


@dataclass
class Annotations:
    """
    coloured   the events that are cadence notes
    tips       the text to show on pointing at an event
    syllables  by (line, track), a rhyming syllable's colour and, on a word's last, its class
    melodies   by the track of each spine of cadence tones, its melody
    tokens     changed `**kern` tokens, by (line, column)
    legend     a sample of each kind of label, with its meaning
    """

    style: Style
    rows: list[Row] = field(default_factory=list)
    coloured: list[int] = field(default_factory=list)
    tips: dict[int, str] = field(default_factory=dict)
    syllables: dict[tuple[int, int], tuple[str, str]] = field(default_factory=dict)
    melodies: dict[int, Melody] = field(default_factory=dict)
    queries: list[str] = field(default_factory=list)
    matches: list[Match] = field(default_factory=list)
    tokens: Tokens = field(default_factory=dict)
    legend: dict[str, DrawnLabel] = field(default_factory=dict)

    def add(self, row: Row, meaning: str) -> None:
        if row.labels or row.brackets:
            self.rows.append(row)
        for label in row.labels.values():
            if label.is_doubtful:
                self.legend.setdefault("doubtful", DrawnLabel([TextRun("?", "bold")], DETAIL))
            self.legend.setdefault(
                meaning, label._replace(runs=label.runs[: -1 if label.is_doubtful else None])
            )

    def label(self, runs: list[TextRun], colour: str, probability: float | None) -> DrawnLabel:
        if probability is None:
            return DrawnLabel(runs, colour)
        is_doubtful = probability < self.style.doubt
        return DrawnLabel(
            runs + [TextRun("?")] * is_doubtful, colour, f"probability {probability}", is_doubtful
        )

    def doubts(self) -> list[tuple[int, int]]:
        """The (line, track) of each doubtful label."""
        return sorted(
            (line, row.track) for row in self.rows for line, label in row.labels.items() if label.is_doubtful
        )


def tracks_named(score: Score, name: str) -> list[int]:
    return score.piece.tracks(name, "cdata-" + name)


def _spines(score: Score, name: str) -> Iterator[tuple[int, dict[int, str]]]:
    """Of a spine that is split, the left token counts."""
    for track in tracks_named(score, name):
        tokens = dict(reversed(score.piece.tokens(track)))
        yield track, {line: decode(tokens[line]) for line in sorted(tokens)}


def _labels(tokens: dict[int, str], colour: str, style: str = "") -> dict[int, DrawnLabel]:
    return {line: DrawnLabel([TextRun(token, style)], colour) for line, token in tokens.items()}


def read_annotations(score: Score, style: Style | None = None) -> Annotations:
    """Rows come in order from the staff outwards. Two spines of one name make two rows."""
    found = Annotations(style or Style())
    if not score.events.line:
        return found
    bottom, top = score.parts[0], score.parts[-1]
    for verse in score.verses:
        _add_verse(score, verse, found)
    for track, tokens in _spines(score, "trigram"):
        labels = _labels({line: token.replace(" ", "") for line, token in tokens.items()}, DETAIL)
        found.add(Row("bdata", score.parts[score.owners[track]], track, labels), "trigram")
    chords = written_chords(score)
    for track, tokens in _spines(score, "harm"):
        labels = _numerals(score, track, tokens, chords if track == score.analysis("harm") else [], found)
        found.add(Row("bdata", bottom, track, labels, in_every_system=True), "key and chord")
    _add_cadences(score, chords, found)
    for track, tokens in _spines(score, "texture"):
        labels = {}
        for line, token in tokens.items():
            name, probability = split_confidence(token)
            labels[line] = found.label([TextRun(name.replace("-", " "), "italic")], TEXTURE, probability)
        found.add(Row(ABOVE, top, track, labels, is_wordy=True), "texture")
    for track in tracks_named(score, "camerata"):
        _add_matches(score, track, found)
    for track, tokens in _spines(score, "cadfeat"):
        for line, token in tokens.items():
            found.tips.update(dict.fromkeys(_notes_on(score, line, score.owners[track]), token))
    return found


def _notes_on(score: Score, line: int, part: int | None) -> list[int]:
    """The notes struck on a line: those of the part, if it has any."""
    events = score.events
    span = range(bisect_left(events.line, line), bisect_right(events.line, line))
    notes = [event for event in span if not events.flags[event] & (REST | GRACE)]
    return [event for event in notes if events.part[event] == part] or notes


def _add_cadences(score: Score, chords: list[Chord], found: Annotations) -> None:
    tune = main_melody(score) if is_melody(score) else None
    typed = []
    for track, tokens in _spines(score, "cadence"):
        part = score.owners[track]
        if holds_degrees(score, track):
            found.melodies[track] = tune if tune and part in parts_of(tune) else read_melody(score, part)
        else:
            typed.append((track, tokens))
    if tune and not found.melodies:
        found.melodies[NO_TRACK] = tune
    found.melodies = {track: melody for track, melody in found.melodies.items() if melody.line}
    spines = dict(_spines(score, "cadence"))
    last = {melody.part: track for track, melody in found.melodies.items()}
    for track, melody in found.melodies.items():
        _add_phrases(melody, track, spines.get(track, {}), last[melody.part] == track, found)
    for track, tokens in typed:
        _add_types(score, track, tokens, _goals(score, chords) if track == typed[-1][0] else {}, found)


def degree_text(token: str) -> str:
    """
    >>> degree_text("7-"), degree_text("4+")
    ('♭7', '♯4')
    """
    return printed_signs(token[1:].replace("+", "#")) + token[0] if token[0].isdigit() else token


def _add_phrases(
    melody: Melody, track: int, tokens: dict[int, str], bracketed: bool, found: Annotations
) -> None:
    """A melody's own braces take the place of the cadences' brackets, so that the two can be compared."""
    score = melody.score
    labels = {}
    for line, token in tokens.items():
        degree, probability = split_confidence(token)
        labels[line] = found.label([TextRun(degree_text(degree), "bold")], CADENCE, probability)
        found.coloured += _notes_on(score, line, melody.part)
    on_top = melody.part == len(score.parts) - 1
    row = Row(ABOVE if on_top else "adata", score.parts[melody.part], track, labels)
    if bracketed:
        opening, closing = read_braces(melody)
        spans = phrase_spans(
            melody, closing or (note_at(melody, line) for line in tokens), opening if closing else ()
        )
        colour = DETAIL if closing else CADENCE
        row = row._replace(blanks=melody.line, brackets=spans, bracket_colour=colour, in_every_system=True)
        for part in parts_of(melody):
            remove_phrase_marks(score, part, found.tokens)
    found.add(row, "cadence tone")


def _goals(score: Score, chords: list[Chord]) -> dict[int, str]:
    """By line, a Renaissance cadence's tone, or a tonal one's key where the numerals have another."""
    cadences = written_cadences(score, chords)
    if any(cadence.type not in TYPES for cadence in cadences):
        clausulae = describe_written(score, [(each.line, each.type, None) for each in cadences])
        tones = {each.line: each.fifths for each in clausulae}
        return {
            line: " on " + printed_signs(pitch_class_name(tone))
            for line, tone in tones.items()
            if tone is not None
        }
    return {line: " in " + key_name(key) for line, key in keys_unlike_the_numerals(cadences, chords).items()}


def _add_types(
    score: Score, track: int, tokens: dict[int, str], goals: dict[int, str], found: Annotations
) -> None:
    labels = {}
    for line, token in tokens.items():
        kind, probability = split_confidence(token)
        runs = [TextRun(kind, "bold")] + ([TextRun(goals[line])] if line in goals else [])
        labels[line] = found.label(runs, CADENCE, probability)
        notes = _notes_on(score, line, None)
        found.coloured += notes
        if kind in CADENCE_NAMES:
            found.tips.update(dict.fromkeys(notes, CADENCE_NAMES[kind] + " cadence"))
    found.add(Row(BELOW, score.parts[0], track, labels), "cadence")


def key_records(score: Score, track: int) -> dict[int, Key]:
    """A spine's keys, by the line of their records."""
    records = score.piece.tokens(track, "*")
    return {
        line: key for line, token in records if (key := read_key(token[:2] + token[2:].replace("b", "-")))
    }


def _numerals(
    score: Score, track: int, tokens: dict[int, str], chords: list[Chord], found: Annotations
) -> dict[int, DrawnLabel]:
    """A key is part of the label of its first chord, which keeps the two apart on the page."""
    keys = list(key_records(score, track).items())
    starts = [chord.line for chord in chords]
    labels = {}
    passed = 0
    for line, token in tokens.items():
        text, probability = split_confidence(token)
        if text == "r":
            continue
        before, passed = passed, bisect_left(keys, line, key=lambda record: record[0])
        chord = chords[bisect_right(starts, line) - 1] if chords and starts[0] <= line else None
        key = keys[passed - 1][1] if passed else chord.key if chord else score.home_key
        runs = numeral_runs(text, key.is_minor, found.style.figures, chord.numeral if chord else None)
        prefix = [TextRun(f"{key_name(key)}: ", "bold")] * (passed > before)
        labels[line] = found.label(prefix + runs, HARMONY, probability)
    return labels


def _add_matches(score: Score, track: int, found: Annotations) -> None:
    query, matches = read_matches(score, track)
    found.queries += [query] * bool(query)
    found.matches += matches
    starts: dict[int, list[str]] = {}
    for match in matches:
        starts.setdefault(match.first_line, []).append(str(match.number))
    numbers = {line: ",".join(own) if len(own) < 3 else f"{own[0]}–{own[-1]}" for line, own in starts.items()}
    found.add(Row(ABOVE, score.parts[-1], track, _labels(numbers, MATCH, "bold")), "match")


def sung_syllables(verse: Verse) -> list[tuple[int, str]]:
    """The (line, text) of each syllable, without the signs for a melisma or silence."""
    return [(line, text) for line, text in zip(verse.lines, verse.texts, strict=True) if text.strip("|%_-")]


def word_lines(sung: list[tuple[int, str]], line: int) -> list[int]:
    """The lines of the syllables of the word that is sung at a line, as far as that line."""
    place = bisect_right(sung, line, key=lambda syllable: syllable[0]) - 1
    lines = []
    while place >= 0:
        own, text = sung[place]
        lines.append(own)
        in_word = text.startswith("-") or sung[place - 1][1].endswith("-")
        place = place - 1 if in_word and " " not in text else -1
    return lines[::-1]


def _add_verse(score: Score, verse: Verse, found: Annotations) -> None:
    own = score.verse_analyses(verse)
    for name, meaning in (("IPA", "phonemes"), ("stress", "stress"), ("scheme", "rhyme scheme")):
        for track, tokens in _spines(score, name):
            if track in own:
                labels = _labels(tokens, DETAIL)
                if name == "scheme":
                    labels = {
                        line: DrawnLabel([TextRun(one, "bold")], rhyme_colour(one))
                        for line, one in tokens.items()
                    }
                found.add(Row("vdata", verse.track, track, labels), meaning)
    rhymes = [tokens for track, tokens in _spines(score, "rhyme") if track in own]
    sung = sung_syllables(verse)
    for line, name in rhymes[-1].items() if rhymes else ():
        lines = word_lines(sung, line)
        for each in lines:
            found.syllables[each, verse.track] = (rhyme_colour(name), name[:4] * (each == lines[-1]))
        found.legend.setdefault(
            "rhyme", DrawnLabel([TextRun("word", "bold"), TextRun(name[:4], "raised")], rhyme_colour(name))
        )


def rhyme_colour(name: str) -> str:
    """Classes are named a to z, then aa, so neighbours get different colours."""
    number = 0
    for letter in name[:4].lower():
        number = 26 * number + ord(letter) - ord("a") + 1
    return RHYMES[(number - 1) % len(RHYMES)]
