"""The Humdrum that verovio is given, and where each note, syllable and label stands in it.

Verovio makes room for a label, but reads its text as notation. So it gets a stand-in of the same width, and
the picture gets the text afterwards.
"""

import re
import textwrap
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, groupby

from humcad.humdrum.edit import Edit, Spine, write
from humcad.humdrum.errors import InputError
from humcad.humdrum.piece import DATA, GLOBAL, Piece
from humcad.rendering.annotations import ABOVE, BELOW, DETAIL, SPINES, Annotations, DrawnLabel, tracks_named
from humcad.rendering.lettering import TEXT_SIZE, runs_width, wide_letters, xml_safe
from humcad.rendering.time_signs import TimeSigns
from humcad.score.marking import Tokens, add_sign, plain_token
from humcad.score.score import Score
from humcad.score.text import decode
from humcad.score.tokens import BAD_PITCH, BAD_VALUE, GRACE, UNMEASURED

_DRAWN_COMMENTS = ("!!LO:", "!!!RDF", "!!!OMD", "!!!system-decoration", "!!!LO-style")
_ENTITY = re.compile(r"&#([0-9]{1,12});|&#[xX]([0-9a-fA-F]{1,12});")
# The words of a direction or a tempo, which go on another line after so many letters.
_DIRECTION = re.compile(r"(!!?LO:TX(?::[^:]*)*?:t=|!!!OMD[^:]*: *)([^:]+)")
_LONGEST_DIRECTION = 40
# Verovio breaks systems only at barlines. These many notes fit a system: with a meter, and without.
_MOST_IN_BAR, _MOST_IN_FREE_BAR = 64, 12
_STRETCH = 6
# Stands in for "<" in lyrics, which verovio would read as the start of <i>.
NOT_A_TAG = "\u02c2"


def without_bad_entities(text: str) -> str:
    """Less the entities, such as `&#1;`, for characters that XML forbids."""

    def kept(entity: re.Match[str]) -> str:
        code = int(entity[1]) if entity[1] else int(entity[2], 16)
        return entity[0] if code < 0x110000 and xml_safe(chr(code)) else ""

    return _ENTITY.sub(kept, text)


class Source:
    """`text` is for verovio, whose ids end with a place such as `L12F3`."""

    def __init__(self, score: Score, notes: Annotations) -> None:
        if not score.events.line:
            raise InputError("there are no **kern notes or rests to draw", score.piece.blocks[0].start)
        self.score = score
        self.signs = TimeSigns(score)
        clean = Piece("".join(line + "\n" for line in _clean_lines(score, notes, self.signs)))
        # The names are told apart only until each spine's track is known.
        spines = {
            number: Spine(
                f"{row.name}-#{number}",
                {line: _stand_in(row.labels.get(line)) for line in row.stand_ins},
                row.after,
            )
            for number, row in enumerate(notes.rows)
            if row.name not in (ABOVE, BELOW)
        }
        piece = Piece(write(clean, Edit(list(spines.values())))) if spines else clean
        self._row_tracks = {number: piece.names.index(spine.name) for number, spine in spines.items()}
        first = piece.blocks[0].start
        piece.lines[first] = re.sub(r"(\*\*[abv]data)-#\d+", r"\1", piece.lines[first])
        self._tracks = [track for track in range(len(piece.names)) if track not in self._row_tracks.values()]
        self._parts = {self._tracks[track]: part for part, track in enumerate(score.parts)}
        self._layouts = {line: block.layout for block in piece.blocks for line in range(*block[:2])}
        self._old_layouts = {line: block.layout for block in score.piece.blocks for line in range(*block[:2])}
        events = score.events
        self._timed = {line for line, ticks in zip(events.line, events.duration, strict=True) if ticks}

        breaks = set(_break_lines(score))
        self._numbers = list(accumulate(1 + (line in breaks) for line in range(len(piece.lines))))
        lines = [
            ("\t".join(["=-"] * len(piece.rows[number])) + "\n" if number in breaks else "") + line + "\n"
            for number, line in enumerate(piece.lines)
        ]
        self.text = "".join(lines + [record + "\n" for record in _styles(score)])

    def line_at(self, number: int) -> int:
        """The score's line for the line number in an id."""
        return min(bisect_left(self._numbers, number), len(self.score.times) - 1)

    def part_at(self, line: int, field: int) -> int:
        strands = self._layouts.get(line, ())[field - 1 : field]
        return self._parts.get(strands[0].track, 0) if strands else 0

    def takes_time(self, line: int) -> bool:
        return line in self._timed

    def event_place(self, event: int) -> str:
        line = self.score.events.line[event]
        track, layer = self._old_layouts[line][self.score.events.column[event]]
        return self._place(line, self._tracks[track], layer)

    def syllable_place(self, line: int, track: int) -> str:
        return self._place(line, self._tracks[track])

    def label_place(self, line: int, row: int) -> str:
        return self._place(line, self._row_tracks[row])

    def _place(self, line: int, track: int, layer: int | None = None) -> str:
        fields = (
            n
            for n, one in enumerate(self._layouts[line], 1)
            if one.track == track and layer in (None, one.layer)
        )
        return f"L{self._numbers[line]}F{next(fields, 0)}"


def _stand_in(label: DrawnLabel | None) -> str:
    """An `n` is half an em wide, and the `i` keeps the next label off."""
    return "n" * min(-(-2 * runs_width(label.runs) // TEXT_SIZE) if label else 0, 60) + "i"


def _clean_lines(score: Score, notes: Annotations, signs: TimeSigns) -> Iterator[str]:
    """The piece line for line: in Unicode, with humcad's spines hidden and no record that runs a filter."""
    piece = score.piece
    hidden = {track for name in SPINES for track in tracks_named(score, name)}
    sung = {
        (line, verse.track): _syllable(text, notes.syllables.get((line, verse.track), ("", ""))[1])
        for verse in score.verses
        for line, text in zip(verse.lines, verse.texts, strict=True)
    }
    layouts = {line: block.layout for block in piece.blocks for line in range(block.start, block.stop)}
    changed = dict(notes.tokens)
    for event in unmeasured(score):
        add_sign(score, event, changed, before="4")
    changed |= _mended(score)
    last = piece.blocks[-1].stop - 1
    for line, row in enumerate(piece.rows):
        if piece.kinds[line] == GLOBAL:
            comment = piece.lines[line]
            yield _unicode(comment) if comment.startswith(_DRAWN_COMMENTS) else "!!"
            continue
        fields = []
        for column, (token, (track, _)) in enumerate(zip(row, layouts[line], strict=True)):
            if token.startswith(("*M", "*met(")) and not token.startswith("*MM"):
                token = signs.records.get((line, track), token) if track in score.parts else "*"
            elif track in hidden:
                token = "**hidden" if token.startswith("**") else "." if piece.kinds[line] == DATA else token
            fields.append(sung.get((line, track)) or changed.get((line, column)) or _unicode(token) or ".")
        yield "\t".join(fields)
    if set(piece.rows[last]) != {"*-"}:
        yield "\t".join(["*-"] * len(piece.blocks[-1].layout))


def _mended(score: Score) -> Tokens:
    """On lines where something was skipped, tokens that verovio can time. An unknown pitch leaves a gap."""
    events, piece = score.events, score.piece
    mended: Tokens = {}
    for line in {warning.line for warning in score.warnings if warning.skipped and warning.line}:
        row = piece.rows[line]
        if piece.kinds[line] == "=":
            mended |= {(line, column): row[0] for column, token in enumerate(row) if token[0] != "="}
        elif piece.kinds[line] == DATA:
            mended |= {(line, column): "." for column, token in enumerate(row) if token[0] in "*=!"}
            own = range(bisect_left(events.line, line), bisect_right(events.line, line))
            for column, group in groupby(own, events.column.__getitem__):
                notes = list(group)
                if any(events.flags[n] & (BAD_PITCH | BAD_VALUE) for n in notes):
                    known = [n for n in notes if events.midi[n]] or notes[:1]
                    mended[line, column] = " ".join(plain_token(score, n) for n in known)
    return mended


def unmeasured(score: Score) -> list[int]:
    """Notes with no value. Verovio gives them no time, so they go as crotchets and lose their stems."""
    return [n for n, flags in enumerate(score.events.flags) if flags & UNMEASURED and not flags & GRACE]


def _unicode(text: str) -> str:
    if "&#" in text:
        text = without_bad_entities(text)
    if len(text) > _LONGEST_DIRECTION and text[0] == "!":
        text = _DIRECTION.sub(lambda found: found[1] + _wrapped(found[2]), text, count=1)
    if text.isascii() and text.isprintable():
        return text
    return xml_safe(decode(text) if re.search("[\udc80-\udcff]", text) else text)


def _wrapped(words: str) -> str:
    """A metronome mark in brackets is kept whole."""
    most = _LONGEST_DIRECTION // 2 if wide_letters(words) else _LONGEST_DIRECTION
    lines = words.split("\\n")
    breaks_words = "[" not in words and "&" not in words
    return "\\n".join(
        part
        for line in lines
        for part in textwrap.wrap(line, most, break_long_words=breaks_words, break_on_hyphens=False)
    )


def _syllable(text: str, rhyme_class: str) -> str:
    """With room at its end for its rhyme class. Signs for a melisma or silence are not words."""
    # At a plain space verovio draws a tie between the words, and leaves it too little room.
    text = "\xa0".join(xml_safe(text).replace("|", "").split())
    if not text.strip("%_-"):
        return "."
    text = text.replace("<", NOT_A_TAG)
    word = text.rstrip("_-")
    guard = "\xa0" * (word[0] in "*=!.")
    return guard + word + "\xa0" * wide_letters(word) + "n" * len(rhyme_class) + text[len(word) :]


def _styles(score: Score) -> list[str]:
    styles = [f'!!!RDF**kern: {{ = phrase, brack, color="{DETAIL}"']
    # Left to group the staves itself, verovio draws barlines through the words.
    if any(verse.part for verse in score.verses) and not score.piece.reference("system-decoration"):
        styles.append("!!!system-decoration: [*]")
    return styles


def _break_lines(score: Score) -> Iterator[int]:
    """Where an invisible barline goes, in bars that are too long for a system."""
    events = score.events
    struck = (event for event, duration in enumerate(events.duration) if duration)
    for bar, own in groupby(struck, key=lambda event: score.bar_at(events.onset[event])):
        moments = [list(moment) for _, moment in groupby(own, key=events.line.__getitem__)]
        metered = bar.meter is not None and bar.end - bar.start <= bar.meter.length
        if len(moments) <= (_MOST_IN_BAR if metered else _MOST_IN_FREE_BAR):
            continue
        held_until = since = 0
        for moment in moments:
            time = events.onset[moment[0]]
            on_beat = (time - bar.start) % score.resolution == 0
            if held_until <= time and since >= (_STRETCH if on_beat else 2 * _STRETCH):
                line = events.line[moment[0]]
                # Grace notes and layout comments stay with the note that they lead to.
                while score.times[line - 1] == time and score.piece.kinds[line - 1] in (DATA, "!"):
                    line -= 1
                yield line
                since = 0
            since += 1
            held_until = max(held_until, *(time + events.duration[event] for event in moment))
