"""What humcad's spines say, as things to draw: rows of labels, coloured notes and words, and passages."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from humcad.score.marking import Tokens, add_sign
from humcad.score.melody import has_phrase_marks, note_at, read_melody
from humcad.score.score import Score
from humcad.score.text import decode
from humcad.score.tokens import GRACE, REST
from humcad.score.verses import Verse
from humcad.theory.cadences import CADENCE_NAMES
from humcad.theory.keys import read_key

CADENCE, HARMONY, TEXTURE, MATCH, DETAIL = "#c62828", "#1a4f9c", "#1b6e3c", "#6a3fa0", "#555555"
RHYMES = ("#0072b2", "#d55e00", "#00875f", "#a8328f", "#8a6d00", "#5b3fc4", "#008392", "#7a4b2a")
SPINES = "cadence", "harm", "texture", "camerata", "trigram", "cadfeat", "rhyme", "scheme", "IPA", "stress"


class TextRun(NamedTuple):
    """Text in one style: "bold", "italic", "raised" or ""."""

    text: str
    style: str = ""


class Label(NamedTuple):
    runs: list[TextRun]
    colour: str


class Row(NamedTuple):
    """Labels by line, in a spine right of the track `after`. `name` is verovio's for where they go."""

    name: str
    after: int
    labels: dict[int, Label]


@dataclass
class Annotations:
    """
    coloured   the events that are cadence notes
    tips       the text to show on pointing at an event
    syllables  by (line, track), a rhyming syllable's colour and, on a word's last, its class
    passages   the first and last line of each match
    tokens     changed `**kern` tokens, by (line, column)
    legend     a sample of each kind of label, with its meaning
    """

    rows: list[Row] = field(default_factory=list)
    coloured: list[int] = field(default_factory=list)
    tips: dict[int, str] = field(default_factory=dict)
    syllables: dict[tuple[int, int], tuple[str, str]] = field(default_factory=dict)
    passages: list[tuple[int, int]] = field(default_factory=list)
    tokens: Tokens = field(default_factory=dict)
    legend: dict[str, Label] = field(default_factory=dict)

    def add(self, name: str, after: int, labels: dict[int, Label], meaning: str) -> None:
        if labels:
            self.rows.append(Row(name, after, labels))
            self.legend.setdefault(meaning, next(iter(labels.values())))


def tracks_named(score: Score, name: str) -> list[int]:
    return score.piece.tracks(name, "cdata-" + name)


def _spines(score: Score, name: str) -> Iterator[tuple[int, dict[int, str]]]:
    for track in tracks_named(score, name):
        yield track, {line: decode(token) for line, token in score.piece.tokens(track)}


def _labels(tokens: dict[int, str], colour: str, style: str = "") -> dict[int, Label]:
    return {line: Label([TextRun(token, style)], colour) for line, token in tokens.items()}


def read_annotations(score: Score) -> Annotations:
    """Rows come in order from the staff outwards. Two spines of one name make two rows."""
    found = Annotations()
    bottom, top = score.parts[0], score.parts[-1]
    for verse in score.verses:
        _add_verse(score, verse, found)
    for track, tokens in _spines(score, "trigram"):
        labels = _labels({line: token.replace(" ", "") for line, token in tokens.items()}, DETAIL)
        found.add("bdata", score.parts[score.owners[track]], labels, "trigram")
    for track, tokens in _spines(score, "harm"):
        found.add("bdata", bottom, _numerals(score, track, tokens), "key and chord")
    for track, tokens in _spines(score, "cadence"):
        _add_cadences(score, track, tokens, found)
    for _, tokens in _spines(score, "texture"):
        words = {line: token.replace("-", " ") for line, token in tokens.items()}
        found.add("adata", top, _labels(words, TEXTURE, "italic"), "texture")
    for _, tokens in _spines(score, "camerata"):
        found.add("adata", top, _labels(_add_passages(tokens, found), MATCH, "bold"), "match")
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


def _add_cadences(score: Score, track: int, tokens: dict[int, str], found: Annotations) -> None:
    part = score.owners[track]
    of_melody = all(token[0].isdigit() for token in tokens.values())
    for line, token in tokens.items():
        notes = _notes_on(score, line, part if of_melody else None)
        found.coloured += notes
        if token in CADENCE_NAMES:
            found.tips.update(dict.fromkeys(notes, CADENCE_NAMES[token] + " cadence"))
    if not of_melody:
        found.add("bdata", score.parts[0], _labels(tokens, CADENCE, "bold"), "cadence")
        return
    degrees = {line: _signs(token[1:].replace("+", "#")) + token[0] for line, token in tokens.items()}
    found.add("adata", score.parts[part], _labels(degrees, CADENCE, "bold"), "cadence tone")
    if track == score.analysis("cadence", part):
        _bracket_phrases(score, part, sorted(tokens), found.tokens)


def _bracket_phrases(score: Score, part: int, ends: list[int], tokens: Tokens) -> None:
    """A part's own phrase marks stay, so that they can be compared with the cadences."""
    events = score.events
    melody = read_melody(score, part)
    if has_phrase_marks(melody):
        return
    first = 0
    for line in ends:
        last = note_at(melody, line)
        if first <= last < len(melody.event):
            start, stop = melody.event[first], melody.last_event[last]
            if start != stop and (events.part[start], events.layer[start]) == (part, events.layer[stop]):
                add_sign(score, start, tokens, before="{")
                add_sign(score, stop, tokens, after="}")
            first = last + 1


def _signs(text: str) -> str:
    return text.replace("-", "♭").replace("#", "♯")


def _numerals(score: Score, track: int, tokens: dict[int, str]) -> dict[int, Label]:
    """A key is part of the label of its first chord, which keeps the two apart on the page."""
    labels = {line: Label(numeral_runs(token), HARMONY) for line, token in tokens.items() if token != "r"}
    lines = sorted(labels)
    keys = {
        lines[place]: key
        for line, record in score.piece.tokens(track, "*")
        if (key := read_key(record)) and (place := bisect_left(lines, line)) < len(lines)
    }
    for line, key in keys.items():
        tonic, _, mode = key.name.partition(":")
        labels[line].runs.insert(0, TextRun(f"{_signs(tonic)}{' ' * bool(mode)}{mode}: ", "bold"))
    return labels


def numeral_runs(token: str) -> list[TextRun]:
    """
    >>> [run.text for run in numeral_runs("viiom7c/-VI")]
    ['vii', 'ø7', 'c/♭VI']
    """
    token = re.sub(r"^[0-9%.]+(?=\D)", "", token).replace("om7", "ø7").replace("oD7", "o7")
    parts = re.split(r"((?:[oø+]|[MmDPA]?\d+)+)", _signs(token))
    return [TextRun(text, "raised" * (place % 2)) for place, text in enumerate(parts) if text]


def _add_passages(tokens: dict[int, str], found: Annotations) -> dict[int, str]:
    """Returns the numbers of the matches that start on each line."""
    spans: dict[str, tuple[int, int]] = {}
    for line, token in tokens.items():
        for number in re.findall(r"\d+", token):
            spans[number] = (spans.get(number, (line,))[0], line)
    found.passages += spans.values()
    starts: dict[int, list[str]] = {}
    for number, (line, _) in spans.items():
        starts.setdefault(line, []).append(number)
    return {line: ",".join(own) if len(own) < 3 else f"{own[0]}–{own[-1]}" for line, own in starts.items()}


def _add_verse(score: Score, verse: Verse, found: Annotations) -> None:
    own = score.verse_analyses(verse)
    for name, meaning in (("IPA", "phonemes"), ("stress", "stress"), ("scheme", "rhyme scheme")):
        for track, tokens in _spines(score, name):
            if track in own:
                labels = _labels(tokens, DETAIL)
                if name == "scheme":
                    labels = {
                        line: Label([TextRun(one, "bold")], _colour(one)) for line, one in tokens.items()
                    }
                found.add("vdata", verse.track, labels, meaning)
    rhymes = [tokens for track, tokens in _spines(score, "rhyme") if track in own]
    sung = [(line, text) for line, text in zip(verse.lines, verse.texts, strict=True) if text.strip("|%_-")]
    lines = [line for line, _ in sung]
    for line, name in rhymes[-1].items() if rhymes else ():
        last = place = bisect_right(lines, line) - 1
        while place >= 0:
            found.syllables[lines[place], verse.track] = (_colour(name), name[:4] * (place == last))
            text = sung[place][1]
            in_word = text.startswith("-") or sung[place - 1][1].endswith("-")
            place = place - 1 if in_word and " " not in text else -1
        found.legend.setdefault(
            "rhyme", Label([TextRun("word", "bold"), TextRun(name[:4], "raised")], _colour(name))
        )


def _colour(name: str) -> str:
    """Classes are named a to z, then aa, so neighbours get different colours."""
    number = 0
    for letter in name[:4].lower():
        number = 26 * number + ord(letter) - ord("a") + 1
    return RHYMES[(number - 1) % len(RHYMES)]
