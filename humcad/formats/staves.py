"""From the plain model to a sheet: sounding pitch, tokens, and the records that change something."""

import re
from bisect import bisect_left
from dataclasses import replace

from humcad.formats import signs
from humcad.formats.chord_symbols import transposed_symbol
from humcad.formats.hyphens import mend_hyphens
from humcad.formats.measures import bar_length, columns
from humcad.formats.notation import (
    CROTCHET,
    MOST_CROTCHETS,
    Barring,
    KeySignature,
    Marking,
    Measure,
    NotatedChord,
    NotatedScore,
    NotatedStaff,
    Setting,
    SideToken,
    Transposition,
    Words,
    check_size,
    dynamic,
)
from humcad.formats.sheet import Cell, TimedToken, Transcription, VerseKey, WrittenStaff
from humcad.formats.voices import layers, spaces
from humcad.humdrum.errors import InputError
from humcad.theory.intervals import interval_fifths
from humcad.theory.keys import MODES, Key
from humcad.theory.pitch import to_fifths

_GRADUAL = re.compile(r"\b(?:(cresc)|decresc|dim(?:in|\b))", re.IGNORECASE)
_DYNAMIC = re.compile(r"p+|f+|m[pf]|[sr]?f+z?p*")
# Editors nudge a dynamic sideways; this near to a note, it belongs to the note.
_NUDGE = CROTCHET // 2
_MOST_VERSES = 200


def read_sheet(score: NotatedScore) -> Transcription:
    if not score.staves:
        raise InputError("the score has no parts")
    check_size(len(score.staves) * max(len(staff.measures) for staff in score.staves))
    by_bar = list(columns(score.staves))
    lengths = list(map(bar_length, by_bar))
    if sum(lengths) > MOST_CROTCHETS * CROTCHET:
        raise InputError(f"the piece lasts more than {MOST_CROTCHETS:,} crotchets")
    concert = _concert_signatures(score.staves, len(lengths))
    tops: dict[int, WrittenStaff] = {}
    writers = []
    for staff in score.staves:
        names = (signs.plain(signs.without_glyphs(name)) for name in (staff.name, staff.abbreviation))
        written = WrittenStaff(staff.part, next(names), next(names), [Cell() for _ in lengths])
        writers.append(_StaffWriter(written, tops.setdefault(staff.part, written), concert))
        for index, length in enumerate(lengths):
            writers[-1].write(
                index, length, staff.measures[index] if index < len(staff.measures) else Measure()
            )
    staves = [writer.staff for writer in writers]
    bars = list(map(_barring, by_bar))
    for written in staves:
        if written.verses:
            mend_hyphens(written, bars)
    for part in tops:
        _settle_dynamics([staff for staff in staves if staff.part == part], lengths)
    _name_keys(writers, score.sure_of_key)
    references = [(code, text) for code, value in score.references if (text := signs.plain(value))]
    if any(writer.has_editorial for writer in writers):
        references.append(("RDF**kern", f"{signs.EDITORIAL} = editorial accidental"))
    return Transcription(references, bars, staves, score.part_order)


def _barring(column: list[Measure]) -> Barring:
    """A repeat sign or an ending in any staff counts for all."""
    bar = column[0].barring if len(column) == 1 else replace(column[0].barring)
    for measure in column[1:]:
        other = measure.barring
        if ":" in other.left or not bar.left:
            bar.left = other.left
        if ":" not in bar.right and (":" in other.right or not bar.right):
            bar.right, bar.times = other.right, other.times
        bar.passes, bar.part = bar.passes or other.passes, bar.part or other.part
    return bar


def _concert_signatures(staves: list[NotatedStaff], count: int) -> list[int | None]:
    """The sharps at the end of each bar in the first staff that has a signature and sounds as written."""
    for staff in staves:
        marks = [mark for measure in staff.measures for _, mark in measure.marks]
        if any(isinstance(mark, Transposition) and mark.semitones % 12 for mark in marks):
            continue
        if any(isinstance(mark, KeySignature) for mark in marks):
            found: list[int | None] = []
            sharps = None
            for measure in staff.measures:
                for _, mark in measure.marks:
                    sharps = mark.sharps if isinstance(mark, KeySignature) else sharps
                found.append(sharps)
            return found + [sharps] * (count - len(found))
    return [None] * count


class _StaffWriter:
    def __init__(self, staff: WrittenStaff, top: WrittenStaff, concert: list[int | None]) -> None:
        self.staff, self.top, self.concert = staff, top, concert
        self.context = signs.StaffContext()
        self.signature: KeySignature | None = None
        self.transposition = Transposition()
        self.in_force: dict[str, tuple[str, ...]] = {"transposition": ("*ITrd0c0",)}
        self.keys: list[tuple[Cell, int, Key]] = []
        # The bar and end of the last note, then its depth and spelling.
        self.last_note: tuple[int, int, int, int] | None = None
        self.has_editorial = False

    def write(self, index: int, length: int, measure: Measure) -> None:
        cell = self.staff.cells[index]
        contexts = [(0, self.context)]
        for time, mark in sorted(measure.marks, key=lambda pair: pair[0]):
            within = min(max(time, 0), length)
            if isinstance(mark, KeySignature | Transposition):
                self._retune(index, within, mark)
                contexts = [*(pair for pair in contexts if pair[0] < within), (within, self.context)][-16:]
            else:
                self._mark(index, time if isinstance(mark, SideToken) else within, mark)
        sung: set[tuple[int, bool, VerseKey]] = set()
        for layer in layers(measure.voices, length):
            tokens: list[TimedToken] = []
            now, context = 0, contexts[0][1]
            for chord in layer:
                if chord.onset > now:
                    tokens += spaces(now, chord.onset)
                if len(contexts) > 1:
                    context = next((one for time, one in contexts[::-1] if time <= chord.onset), context)
                syllables = self._syllables(chord, sung) if chord.syllables else None
                text = signs.token(chord, context)
                self.has_editorial |= signs.EDITORIAL in text
                tokens.append((chord.onset, chord.length, text, syllables))
                now = chord.onset + chord.length
            cell.layers.append(tokens + spaces(now, length) if now < length else tokens)
            self._note_ending(index, layer)

    def _note_ending(self, index: int, layer: list[NotatedChord]) -> None:
        for chord in reversed(layer):
            if chord.length and chord.heads and not chord.heads[0].unpitched:
                step, alter = self.context.sounding(*min([(head.step, head.alter) for head in chord.heads]))
                own = (index, chord.end, -step, to_fifths(step, alter))
                self.last_note = max(own, self.last_note or own)
                return

    def _syllables(self, chord: NotatedChord, sung: set[tuple[int, bool, VerseKey]]) -> dict[VerseKey, str]:
        found: dict[VerseKey, str] = {}
        for number, text in chord.syllables:
            if text := signs.syllable_token(text):
                verse = (number, 0)
                while verse in found or (chord.length and (chord.onset, False, verse) in sung):
                    verse = (number, verse[1] + 1)
                found[verse] = text
                sung.add((chord.onset, not chord.length, verse))
                self.staff.verses.add(verse)
                if len(self.staff.verses) > _MOST_VERSES:
                    raise InputError(f"a staff has more than {_MOST_VERSES} verses")
        return found

    def _retune(self, index: int, time: int, mark: KeySignature | Transposition) -> None:
        if isinstance(mark, KeySignature):
            self.signature = mark
        else:
            self.transposition = mark
        steps, semitones, applied = self.transposition
        sharps = self.signature.sharps if self.signature else 0
        if semitones % 12 and not applied:
            steps += _enharmonic_step(sharps + interval_fifths(steps, semitones), self.concert[index])
        self.context = signs.StaffContext(sharps) if applied else signs.StaffContext(sharps, steps, semitones)
        cell = self.staff.cells[index]
        self.change(cell, time, "transposition", f"*ITrd{-steps}c{-semitones}")
        if self.signature:
            self.change(cell, time, "signature", signs.signature_record(self.signature, self.context))
            if mode := self.signature.mode:
                self.keys.append((cell, time, Key(sharps + MODES[mode] + self.context.fifths, mode)))

    def _mark(self, index: int, time: int, mark: Marking) -> None:
        if isinstance(mark, Setting):
            self.change(self.staff.cells[index], time, mark.kind, *mark.records)
        elif isinstance(mark, Words):
            self._words(index, time, mark)
        elif isinstance(mark, SideToken):
            token = mark.token
            if mark.spine == "**dynam" and token not in "<[>]" and not _DYNAMIC.fullmatch(token):
                self._words(index, max(time, 0), Words(token, True))
                return
            if mark.spine == "**mxhm" and self.context.fifths:
                token = transposed_symbol(token, self.context.fifths)
            holder = self.staff if mark.spine == "**fb" else self.top
            holder.cells[index].beside.setdefault(mark.spine, {}).setdefault(time, []).append(token)

    def change(self, cell: Cell, time: int, kind: str, *records: str) -> None:
        if self.in_force.get(kind) != records:
            self.in_force[kind] = records
            cell.records += [(time, record) for record in records]

    def _words(self, index: int, time: int, words: Words) -> None:
        text = signs.without_glyphs(words.text).strip()
        if _DYNAMIC.fullmatch(text):
            self._mark(index, time, dynamic(text))
            return
        if gradual := _GRADUAL.search(text):
            self._mark(index, time, dynamic("<" if gradual[1] else ">"))
            if len(text.split()) == 1:
                return
        comment = (time, signs.words(text, words.below))
        if signs.plain(text) and comment not in self.top.cells[index].comments[-16:]:
            self.staff.cells[index].comments.append(comment)


def _enharmonic_step(sounding: int, concert: int | None) -> int:
    """A clarinet in A is written in B major, not C flat, when the others play in A flat."""
    away = sounding - (concert or 0)
    return (away > 7) - (away < -7) if concert is None or abs(sounding) > 7 or abs(away) == 12 else 0


def _settle_dynamics(staves: list[WrittenStaff], lengths: list[int]) -> None:
    """Move each dynamic onto a note of its part that is near; one at the barline opens the next bar."""
    carried: list[str] = []
    for index, (cell, length) in enumerate(zip(staves[0].cells, lengths, strict=True)):
        marks = cell.beside.pop("**dynam", {})
        if not marks and not carried:
            continue
        places = sorted({one[0] for staff in staves for layer in staff.cells[index].layers for one in layer})
        places += [length] * (places[-1] < length)
        settled = {0: carried}
        for time, own in sorted(marks.items()):
            after = bisect_left(places, time)
            nearest = min(places[max(after - 1, 0) : after + 1], key=lambda place: abs(place - time))
            place = time if 0 < time < length and abs(nearest - time) > _NUDGE else nearest
            if place == length and index + 1 == len(lengths):
                place = (places[-2] + length) // 2
            settled.setdefault(place, []).extend(own)
        carried = settled.pop(length, [])
        if kept := {time: own for time, own in settled.items() if own}:
            cell.beside["**dynam"] = kept


def _name_keys(writers: list[_StaffWriter], sure: bool) -> None:
    """Editors call every signature major unless told otherwise, so that counts only if the ending agrees."""
    final = max((writer.last_note for writer in writers if writer.last_note), default=None)
    named = [writer for writer in writers if writer.keys]
    if not named:
        return
    model = min(named, key=lambda writer: writer.context.fifths != 0)
    last = model.keys[-1][2]
    if not sure and last.mode == "major" and final and final[3] - last.tonic not in (0, 1, 4):
        return
    for writer in named:
        if writer.context.fifths == model.context.fifths or writer.keys[-1][2] == last:
            for cell, time, one in writer.keys:
                writer.change(cell, time, "key", "*" + one.name)
