"""A piece's music: what every analysis starts from. Only the events are read before they are asked for."""

import re
from bisect import bisect_right
from functools import reduce
from itertools import pairwise
from operator import add, le, or_
from typing import TYPE_CHECKING, Any

from humcad.humdrum.edit import Edit, widen
from humcad.humdrum.piece import DATA, Piece
from humcad.lookups import Memo, cached_property, picker
from humcad.score.bars import Bar, Span, read_bars
from humcad.score.events import Timing, read_events
from humcad.score.meter import read_meter
from humcad.score.notes import NoteTable, Ties, read_ties, tabulate_notes
from humcad.score.text import decode
from humcad.score.tokens import GRACE, INVISIBLE, REST, TIED_FROM, TIED_TO, UNPITCHED
from humcad.score.verses import LYRIC_SPINES, Verse, read_verse
from humcad.theory.keys import Key, read_key

if TYPE_CHECKING:
    from humcad.score.repeats import RepeatSigns
    from humcad.score.voices import Voices

# Timpani, bells and mallet instruments are percussion too, but have pitches.
_DRUMS = ("*Idrum", "*Ibdrum", "*Isdrum", "*Isnare", "*Itom", "*Icymbl", "*Ipiatt", "*Itambn", "*Itrngl")
_PERCUSSION = ("*clefX", *_DRUMS)
# What a score knows that no analysis can change.
_OF_THE_MUSIC_ALONE = (
    *("records", "signatures", "flags_used", "noteheads", "ties", "note_table"),
    *("visible", "voices", "is_single_line", "bars", "bar_starts", "verses", "kept"),
)
_JUMP_WORDS = ("capo", "gno", "\U0001d10b", "&#", "refr", "chorus", "kehr", "ritornello", "estribillo")
_JUMP_INITIALS = re.compile(r"d\W*+[cs]\b")


class Score:
    """
    piece       the records, for the spines that are not `**kern`
    parts       the track of each `**kern` spine, from the left (the lowest staff)
    events      every notehead and rest, at sounding pitch
    times       the tick of every line
    end         the tick at which the last note ends
    resolution  ticks to the crotchet
    warnings    by line, what was skipped or mended in reading
    kept        what an analysis of the notes and verses alone leaves for the next, under a key of its own
    """

    def __init__(self, piece: Piece, timing: Timing | None = None) -> None:
        self.piece = piece
        self.parts = piece.tracks("kern")
        timing = timing or read_events(piece, self.parts)
        self.events, self.times, self.end, self.resolution, warnings = timing
        self.kept: dict[object, Any] = {}
        self.warnings = piece.warnings + warnings
        self.warnings.sort(key=lambda warning: warning.line or 0)

    @classmethod
    def from_text(cls, text: str) -> "Score":
        """The score of one piece."""
        return cls(Piece(text))

    def edited(self, edit: Edit, text: str) -> "Score":
        """The score of the `text` that the edit gave. Spines on the right leave the music as it was read."""
        piece = None if self.warnings else widen(self.piece, edit, text)
        if not piece:
            return Score.from_text(text)
        score = Score(piece, Timing(self.events, self.times, self.end, self.resolution, []))
        known = vars(self)
        vars(score).update({name: known[name] for name in _OF_THE_MUSIC_ALONE if name in known})
        return score

    @cached_property
    def title(self) -> str:
        return decode(self.piece.reference("OTL") or "")

    @cached_property
    def records(self) -> list[list[tuple[int, str]]]:
        """For each part, its (line, token) interpretations: clefs, instruments, keys and so on."""
        return [self.piece.tokens(track, "*") for track in self.parts]

    @cached_property
    def flags_used(self) -> int:
        """Every flag that any event has, which spares a search for a sign that is not there."""
        return reduce(or_, set(self.events.flags), 0)

    @cached_property
    def noteheads(self) -> list[int]:
        """The events that have a pitch and take time: no rests, grace notes or percussion."""
        silent = REST | GRACE | UNPITCHED
        notes = [n for n, flags in enumerate(self.events.flags) if not flags & silent]
        if any(token.startswith(_PERCUSSION) for records in self.records for _, token in records):
            part, line = self.events.part, self.events.line
            switches = list(map(_percussion_switches, self.records))
            return [n for n in notes if not bisect_right(switches[part[n]], line[n]) % 2]
        return notes

    @cached_property
    def ties(self) -> Ties:
        return read_ties(self.events) if self.flags_used & TIED_FROM else Ties({}, {}, {})

    @cached_property
    def note_table(self) -> NoteTable:
        """The notes as they are heard, with ties joined.

        >>> Score.from_text("**kern\\n4e\\n[4c\\n4c]\\n[4d\\n4r\\n4d]\\n*-\\n").note_table.midi
        [64, 60, 62, 62]
        """
        _, first, last = self.ties
        struck = [n for n in self.noteheads if n not in first] if first else self.noteheads
        return tabulate_notes(self.events, struck, [last.get(n, n) for n in struck] if last else struck)

    @cached_property
    def visible(self) -> list[int]:
        """The events that are printed, or tied: no filler rest, and no trill written out for playback."""
        tied = TIED_FROM | TIED_TO
        return [n for n, flags in enumerate(self.events.flags) if not flags & INVISIBLE or flags & tied]

    @cached_property
    def voices(self) -> "Voices":
        from humcad.score.voices import follow_voices

        return follow_voices(self.events, self.visible)

    @cached_property
    def is_single_line(self) -> bool:
        is_one_voice = len(self.parts) == len(self.piece.blocks) == 1
        return (is_one_voice and self.events.line == self.piece.lines_of(DATA)) or self.one_at_a_time(
            self.noteheads
        )

    def one_at_a_time(self, notes: list[int]) -> bool:
        """Whether each of these events ends before the next starts."""
        pick = picker(notes)
        onsets = pick(self.events.onset)
        return all(map(le, map(add, onsets, pick(self.events.duration)), onsets[1:]))

    @cached_property
    def bars(self) -> list[Bar]:
        """In written order. Where parts differ in meter, the highest part's counts."""
        piece, times = self.piece, self.times
        lines, tokens = (
            piece.lines_of("="),
            [token for _, columns in piece.tables("=") for token in columns[0]],
        )
        if self.parts and self.parts[0] != piece.order[0]:
            # Other spines often go without bar numbers and repeat signs.
            own = dict(piece.tokens(self.parts[0], "=", leftmost=True))
            tokens = list(map(own.get, lines, tokens))
        meters = {
            times[line]: read_meter(token, self.resolution)
            for records in self.records
            for line, token in records
            if token[1] == "M" and token[2:3] != "M"
        }
        return read_bars(zip(picker(lines)(times), lines, tokens, strict=True), meters, self.end)

    @cached_property
    def bar_starts(self) -> list[int]:
        return [bar.start for bar in self.bars]

    @cached_property
    def repeat_signs(self) -> "RepeatSigns":
        from humcad.score.repeats import read_repeat_signs

        return read_repeat_signs(self.piece, self.events, self.times, self.bars)

    @cached_property
    def performance(self) -> list[Span]:
        """The written ticks in the order in which they are played: with repeats, endings, D.C. and D.S."""
        if not _may_go_back(self):
            return [Span(0, self.end)]
        from humcad.score.performance import order_of_performance

        signs = self.repeat_signs
        keys = self.written_keys() if signs.directions else []
        return order_of_performance(signs, self.events, self.bars, keys[0][1].tonic if keys else None)

    @cached_property
    def skips(self) -> list[Span]:
        """What a performance jumps over to music that it reaches in no other way: a second ending, a coda."""
        played = self.performance
        jumps = {Span(one.end, other.start) for one, other in pairwise(played) if one.end < other.start}
        return sorted(
            (jump for jump in jumps if not any(start < jump.end < end for start, end in played)),
            key=lambda jump: jump[::-1],
        )

    @property
    def performance_end(self) -> int:
        """The written tick at which a performance stops. The final is the last note struck before it."""
        return self.performance[-1].end

    def bar_at(self, time: int) -> Bar:
        return self.bars[bisect_right(self.bar_starts, time) - 1]

    def position(self, time: int) -> tuple[int, float]:
        """The written bar number and the beat, from 1. Without a meter, beats are crotchets."""
        bar = self.bar_at(time)
        beat = bar.meter.beat if bar.meter else self.resolution
        return bar.number, 1 + (time - bar.start + bar.offset) / beat

    def beat_strength(self, time: int) -> float | None:
        """The metric weight, from 1 down to 1/16; None without a meter."""
        bar = self.bar_at(time)
        return bar.meter.strength(time - bar.start + bar.offset) if bar.meter else None

    def written_keys(self, part: int | None = None) -> list[tuple[int, Key]]:
        """The (tick, key) records of a part, or of all parts where it has none."""
        for group in (self.records[part : part + 1] if part is not None else [], self.records):
            keys = {
                self.times[line]: key
                for records in group
                for line, token in records
                if ":" in token and (key := read_key(token))
            }
            if keys:
                return sorted(keys.items())
        return []

    def keys(self, part: int | None = None) -> list[tuple[int, Key]]:
        """The written (tick, key) changes, else the home key from tick 0."""
        return self.written_keys(part) or [(0, self.home_key)]

    @cached_property
    def home_key(self) -> Key:
        """The first key record of `**kern`, else the estimate.

        The rightmost `**harm` gives its own first key if it is never in the estimated one. It knows no church
        modes, and so overrules none.
        """
        if written := self.written_keys():
            return written[0][1]
        track = self.analysis("harm")
        records = [] if track is None else self.piece.tokens(track, "*")
        analysed = [key for _, token in records if (key := read_key(token))]
        estimate = self.estimated_key
        stands = not analysed or estimate in analysed or estimate.mode not in ("major", "minor")
        return estimate if stands else analysed[0]

    @cached_property
    def estimated_key(self) -> Key:
        """The home key as the notes and the signature alone give it."""
        if not self.noteheads:
            return Key(self.first_signature or 0, "major")
        # It loads numpy, which a piece with a key record does without.
        from humcad.score.tonic import estimate_home_key
        from humcad.score.tonic_cues import read_tonic_cues

        cues = read_tonic_cues(self.note_table, self.bars, self.resolution, self.performance_end)
        return estimate_home_key(self.note_table, cues, self.first_signature)

    @property
    def first_signature(self) -> int | None:
        return next((own[0][1] for own in self.signatures if own), None)

    @cached_property
    def signatures(self) -> list[list[tuple[int, int]]]:
        """For each part, the line of each key signature and its sharps, or flats below zero."""
        return [
            [(line, token.count("#") - token.count("-")) for line, token in own if token.startswith("*k[")]
            for own in self.records
        ]

    @cached_property
    def owners(self) -> dict[int, int]:
        """The part of each track: the nearest `**kern` on its left, else the first."""
        owners = {}
        part = -1
        for track in self.piece.order if self.parts else ():
            part += self.piece.names[track] == "kern"
            owners[track] = max(part, 0)
        return owners

    def tracks_of(self, part: int, *names: str) -> list[int]:
        """The tracks that belong to a part, from left to right; with `names`, only those so named."""
        tracks = self.piece.tracks(*names) if names else self.piece.order
        return [track for track in tracks if self.owners.get(track) == part]

    def analysis(self, name: str, part: int | None = None) -> int | None:
        """The rightmost track of an analysis, also under its `--cdata` name; with `part`, that part's."""
        names = (name, "cdata-" + name)
        tracks = self.piece.tracks(*names) if part is None else self.tracks_of(part, *names)
        return tracks[-1] if tracks else None

    @cached_property
    def verses(self) -> list[Verse]:
        piece = self.piece
        return [read_verse(piece, track, self.owners.get(track)) for track in piece.tracks(*LYRIC_SPINES)]

    @cached_property
    def parts_with_lyrics(self) -> set[int]:
        return {verse.part for verse in self.verses if verse.lines and verse.part is not None}

    @cached_property
    def sung_parts(self) -> set[int]:
        """The parts that have lyrics or the name of a voice."""
        from humcad.score.singers import named_as_voices

        return self.parts_with_lyrics | named_as_voices(self.records)

    def verse_analyses(self, verse: Verse) -> list[int]:
        """The tracks between a verse and the next lyric or `**kern` spine, from left to right."""
        order, names = self.piece.order, self.piece.names
        tracks = []
        for track in order[order.index(verse.track) + 1 :]:
            if names[track] == "kern" or names[track] in LYRIC_SPINES:
                break
            tracks.append(track)
        return tracks


def _may_go_back(score: Score) -> bool:
    """A quick look for a repeat bar, a section list or the word for a jump, which most songs are without."""
    piece, lines = score.piece, score.piece.lines
    if ":" in "".join([bar.closing for bar in score.bars]):
        return True
    if ">" in piece.text and any("*>[" in lines[n] for n in piece.lines_of("*")):
        return True
    return any(map(_NAMES_A_JUMP.__getitem__, map(lines.__getitem__, piece.remarks())))


def _names_a_jump(remark: str) -> bool:
    text = "" if remark.startswith("!!!") else remark.lower()
    return any(map(text.__contains__, _JUMP_WORDS)) or bool(_JUMP_INITIALS.search(text))


_NAMES_A_JUMP = Memo(_names_a_jump, 1024)


def _percussion_switches(records: list[tuple[int, str]]) -> list[int]:
    """The lines at which a part turns to unpitched percussion and back, by its clef or its instrument."""
    switches: list[int] = []
    by_clef = by_instrument = False
    for line, token in records:
        if token.startswith("*clef"):
            by_clef = token.startswith("*clefX")
        elif token.startswith("*I") and token[2:3].islower():
            by_instrument = token.startswith(_DRUMS)
        if (by_clef or by_instrument) != len(switches) % 2:
            switches.append(line)
    return switches
