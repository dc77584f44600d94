"""One MusicXML part as the measures of its staves."""

from collections import Counter, defaultdict
from copy import deepcopy
from functools import lru_cache
from operator import attrgetter
from xml.etree.ElementTree import Element

from humcad.formats.containers import number
from humcad.formats.measures import sound_together
from humcad.formats.musicxml import attributes, markings
from humcad.formats.musicxml.barring import BarringReader
from humcad.formats.musicxml.clock import MeasureClock
from humcad.formats.musicxml.notations import VALUES, NotationReader, read_lyric, tie
from humcad.formats.notation import (
    CROTCHET,
    Barring,
    Head,
    Losses,
    Marking,
    Measure,
    NotatedChord,
    Words,
    check_added,
    check_size,
    dotted,
    ticks,
)
from humcad.formats.values import recip
from humcad.humdrum.errors import InputError

_BEAMS = {"begin": "L", "end": "J", "forward hook": "K", "backward hook": "k"}
_MOST_STAVES = 99
# Of the bass, tenor-voice, alto and treble staves.
_MIDDLE_LINES = (22, 27, 28, 34)
_MOST_DOTS = 8
_ONSET = attrgetter("onset")

# A staff from 0, a voice's name, and whether these are the longer or shorter notes of its chords.
VoiceKey = tuple[int, str, bool]


class PartReader:
    def __init__(self, losses: Losses, inner_barlines: dict[int, dict[int, Barring]]) -> None:
        self.losses = losses
        self.clock = MeasureClock()
        self.barring = BarringReader(inner_barlines)
        self.notations = NotationReader(losses)
        self.staves: list[list[Measure]] = [[]]
        self.voices: list[dict[VoiceKey, list[NotatedChord]]] = []
        self.staff_of_voice: dict[str, int] = {}
        self.heads: dict[tuple[str | None, ...], tuple[int, int]] = {}
        self.hairpins: dict[str, str] = {}
        self.full = 0
        self.has_chord_symbols = False
        # The staves that are drawn as slashes, and how many bars back those with repeat signs look.
        self.slashed: set[int] = set()
        self.repeating: dict[int, int] = {}
        # The marks of all staves, for any staff that appears later.
        self.shared: dict[str, Marking] = {}
        # The marks since the last note, which belong at its onset if its chord goes on after them.
        self.fresh: list[tuple[list[tuple[int, Marking]], int]] = []
        # The staff, onset and syllable of each lyric under a cue note or a hidden rest in this measure.
        self.unsung: list[tuple[int, int, tuple[int, str]]] = []
        self.chord: NotatedChord | None = None
        self.chord_key: VoiceKey = (0, "", False)
        self.chord_duration = self.figures_time = self.reach = self.copies = 0

    def read(self, part: Element) -> list[list[Measure]]:
        self.has_chord_symbols = next(part.iter("root"), None) is not None
        for measure in part.iterfind("measure"):
            try:
                self._measure(measure)
            except InputError as error:
                raise InputError(f"measure {measure.get('number', '')[:20]}: {error.cause}") from None
        self.notations.end_part()
        self._place_voices()
        return self.staves

    def _measure(self, measure: Element) -> None:
        barring, clock = self.barring.start_measure(measure), self.clock
        for staff in self.staves:
            staff.append(Measure(barring))
        self.voices.append({})
        check_size(len(self.voices) * len(self.staves))
        clock.start_measure()
        self.chord, self.fresh, self.figures_time, self.reach = None, [], 0, 0
        for child in measure:
            tag = child.tag
            if tag == "note":
                self._note(child)
            elif tag == "backup":
                clock.move(-clock.length(child.findtext("duration") or "0"))
                self.figures_time = 0
            elif tag == "forward":
                clock.move(clock.length(child.findtext("duration") or "0"))
                self.reach = max(self.reach, clock.now)
            elif tag == "attributes":
                self._attributes(child)
            elif tag != "print":
                self._between_notes(child)
        self._end_measure()

    def _between_notes(self, child: Element) -> None:
        time = self.clock.offset(child.findtext("offset"))
        marks: list[Marking | None] = []
        if child.tag == "direction":
            marks += markings.read_direction(child, self.hairpins, self.losses)
        elif child.tag == "sound":
            marks += markings.read_sound(child)
        elif child.tag == "harmony":
            marks.append(markings.read_harmony(child, self.losses))
        elif child.tag == "figured-bass":
            marks.append(markings.read_figures(child))
            time += self.figures_time
            self.figures_time += self.clock.length(child.findtext("duration") or "0")
        elif child.tag == "barline":
            self.barring.read(child, time)
            marks += [Words(tag.title()) for tag in ("segno", "coda") if child.find(tag) is not None]
            self.losses["fermata on a barline"] += child.find("fermata") is not None
        own = self.staves[self._staff(child.findtext("staff") or "1")][-1].marks
        for mark in marks:
            if mark is not None:
                self.fresh.append((own, len(own)))
                own.append((time, mark))

    def _staff(self, text: str) -> int:
        staff = _staff_number(text)
        while len(self.staves) < staff:
            check_size(len(self.voices) * staff)
            self.staves.append([Measure(one.barring, full=one.full) for one in self.staves[0]])
            self.staves[-1][0].marks += [(0, mark) for mark in self.shared.values()]
        return staff - 1

    def _attributes(self, element: Element) -> None:
        self._staff(element.findtext("staves") or "1")
        for child in element:
            tag, named = child.tag, child.get("number")
            mark: Marking | None = None
            if tag == "divisions":
                self.clock.set_divisions(child.text or "")
            elif tag == "key":
                mark = attributes.read_key(child, self.losses)
            elif tag == "time":
                mark, self.full = attributes.read_time(child)
            elif tag == "clef":
                mark, named = attributes.read_clef(child), named or "1"
            elif tag == "transpose":
                mark = attributes.read_transpose(child, self.losses)
            elif tag == "directive":
                mark, named = Words(child.text or ""), "1"
            elif tag != "measure-style":
                continue
            for staff in [self._staff(named)] if named else range(len(self.staves)):
                if mark is not None:
                    self.staves[staff][-1].marks.append((self.clock.now, mark))
                elif tag == "measure-style":
                    self._style(child, staff)
            if mark is not None and not named:
                self.shared[tag] = mark

    def _style(self, element: Element, staff: int) -> None:
        for style in element:
            starts = style.get("type") == "start"
            if style.tag == "slash":
                # With <except-voice>, the slashes are told from the notes by their heads.
                starts = starts and style.find("except-voice") is None
                (self.slashed.add if starts else self.slashed.discard)(staff)
            elif style.tag == "measure-repeat":
                self.repeating[staff] = starts and number(style.text or "1", "<measure-repeat>", 1, 99)

    def _note(self, note: Element) -> None:
        # One pass over the children is much faster than a search for each.
        has = {child.tag: child for child in note}
        clock = self.clock
        voice = (has["voice"].text or "").strip() if "voice" in has else ""
        if "staff" in has:
            staff = self.staff_of_voice[voice] = self._staff(has["staff"].text or "1")
        else:
            staff = self.staff_of_voice.get(voice, 0)
        value = VALUES.get((has["type"].text or "").strip(), 0) if "type" in has else 0
        dots = min(len(note.findall("dot")), _MOST_DOTS) if "dot" in has else 0
        given = length = 0
        if "grace" not in has:
            given = length = clock.length(has["duration"].text or "0") if "duration" in has else 0
            if "time-modification" in has or not given:
                written = _written_length(value, dots, has.get("time-modification"))
                length = clock.unrounded(given, written) if given else written
                given = given or length
        head = self._head(note, has, staff)
        before = self.chord if "chord" in has else None
        if before:
            for marks, place in self.fresh:
                marks[place] = (before.onset, marks[place][1])
        if before and (not head or (before.heads and given == self.chord_duration)):
            chord = before
            chord.heads += [head] if head else []
        else:
            chord = NotatedChord(before.onset if before else clock.now, length, [head] if head else [], dots)
            if not length:
                slashed = "grace" in has and has["grace"].get("slash") == "yes"
                chord.grace = recip(dotted(value or CROTCHET // 2, dots), dots) + ("q" if slashed else "qq")
            if not head:
                chord.hidden = "cue" in has or note.get("print-object") == "no"
            key = (*self.chord_key[:2], bool(before.heads)) if before else (staff, voice, False)
            self.voices[-1].setdefault(key, []).append(chord)
            if not before or not before.heads:
                self.chord, self.chord_key, self.chord_duration = chord, key, given
            if not before:
                clock.advance(given, length)
        self.figures_time = 0
        if self.fresh:
            self.fresh = []
        if "notations" in has or "lyric" in has or "beam" in has or "tie" in has:
            self._attachments(note, chord, head, staff, value)

    def _head(self, note: Element, has: dict[str, Element], staff: int) -> Head | None:
        """None for a rest, and for a cue note or a slash, whose pitch the part does not play."""
        if "rest" in has or ("pitch" not in has and "unpitched" not in has):
            return None
        if "cue" in has:
            self.losses["cue note"] += 1
            return None
        if "pitch" not in has:
            letter = attributes.read_letter(has["unpitched"].findtext("display-step") or "B", "display-step")
            octave = number(has["unpitched"].findtext("display-octave") or "4", "<display-octave>", 0, 9)
            return Head(7 * octave + letter, unpitched=True)
        pitch = has["pitch"]
        texts = (pitch.findtext("step"), pitch.findtext("alter"), pitch.findtext("octave"))
        if (spelt := self.heads.get(texts)) is None:
            step = attributes.read_letter(texts[0]) + 7 * number(texts[2], "<octave>", 0, 9)
            spelt = step, attributes.read_alter(texts[1], self.losses)
            if "." not in (texts[1] or ""):
                self.heads[texts] = spelt
        if (self.slashed or "notehead" in has) and self._is_slash(has, staff, spelt[0]):
            self.losses["slash (a rest keeps its time)"] += 1
            return None
        head = Head(*spelt)
        head.hidden = note.get("print-object") == "no"
        if "accidental" in has:
            accidental = has["accidental"]
            # <pitch> says what sounds.
            head.shown = texts[1] is not None or accidental.text == "natural"
            head.editorial = head.shown and accidental.get("editorial") == "yes"
            if not head.shown:
                self.losses["accidental that does not alter its pitch"] += 1
        return head

    def _is_slash(self, has: dict[str, Element], staff: int, step: int) -> bool:
        """A slash can be a mere shape for a real pitch: then it has a stem, a place and no chord symbols."""
        signs = (staff in self.slashed) + ("notehead" in has and has["notehead"].text == "slash")
        stemless = "stem" in has and has["stem"].text == "none"
        return signs > 1 or (signs > 0 and (stemless or step in _MIDDLE_LINES or self.has_chord_symbols))

    def _attachments(
        self, note: Element, chord: NotatedChord, head: Head | None, staff: int, value: int
    ) -> None:
        verses = 0
        beams = ""
        for child in note:
            tag = child.tag
            if tag == "beam":
                beams += _BEAMS.get(child.text or "", "")
            elif tag == "tie" and head:
                tie(head, child.get("type"))
            elif tag == "notations" and (head or not chord.hidden):
                self.notations.read(child, chord, head, value)
                for dynamics in child.findall("dynamics"):
                    marks = markings.read_dynamics(dynamics)
                    self.staves[staff][-1].marks += [(chord.onset, mark) for mark in marks]
            elif tag == "lyric":
                verses += 1
                if head or not chord.hidden:
                    chord.syllables += (read_lyric(child, verses),)
                else:
                    self.unsung.append((staff, chord.onset, read_lyric(child, verses)))
                if len(chord.syllables) > _MOST_STAVES:
                    raise InputError(f"a note has more than {_MOST_STAVES} syllables")
        if head and not chord.beams:
            chord.beams = beams

    def _end_measure(self) -> None:
        voices = self.voices[-1]
        if self.notations.alternations:
            sound_together(self.notations.alternations, list(voices.values()))
        self.notations.end_measure()
        if self.unsung:
            self._move_unsung()
        for staff in self.staves:
            staff[-1].full = self.full
        for staff_number, distance in self.repeating.items():
            own = [key for key in voices if key[0] == staff_number]
            if 0 < distance < len(self.voices) and not any(one.heads for key in own for one in voices[key]):
                for key in own:
                    del voices[key]
                earlier = self.voices[-1 - distance]
                voices |= {
                    key: self._copied(voice) for key, voice in earlier.items() if key[0] == staff_number
                }
        if reach := min(self.reach, self.full or self.reach):
            # A <forward> takes time as an invisible rest does, and alone it is a whole-bar rest.
            rest = NotatedChord(reach, 0, []) if voices else NotatedChord(0, reach, [])
            rest.hidden = True
            voices[0, "forward", True] = [rest]

    def _move_unsung(self) -> None:
        """The words of a singer's alternative go to the note that it is an alternative to."""
        notes: dict[tuple[int, int], NotatedChord] = {}
        for (staff, _, _), voice in self.voices[-1].items():
            for chord in voice:
                if chord.heads and chord.length:
                    notes.setdefault((staff, chord.onset), chord)
        for staff, onset, syllable in self.unsung:
            own = notes.get((staff, onset))
            if own and syllable[0] not in dict(own.syllables) and len(own.syllables) < _MOST_STAVES:
                own.syllables += (syllable,)
            else:
                self.losses["syllable with no note"] += 1
        self.unsung = []

    def _copied(self, voice: list[NotatedChord]) -> list[NotatedChord]:
        self.copies += sum(1 + len(chord.heads) for chord in voice)
        check_added(self.copies)
        return deepcopy(voice)

    def _place_voices(self) -> None:
        """A voice that only visits a staff comes after those that are at home there."""
        counts: dict[str, Counter[int]] = defaultdict(Counter)
        # Some editors number the voices of each staff from 1, so one name opens a bar on two staves.
        on_each_staff: set[str] = set()
        for voices in self.voices:
            opening: set[str] = set()
            for (staff, name, is_extra), chords in voices.items():
                counts[name][staff] += len(chords)
                if not is_extra and chords and chords[0].length and not chords[0].onset:
                    (on_each_staff if name in opening else opening).add(name)
        homes = {name: own.most_common(1)[0][0] for name, own in counts.items()}

        def rank(key: VoiceKey) -> tuple[bool, bool, int, str]:
            staff, name, is_extra = key
            return is_extra, staff != homes[name] and name not in on_each_staff, len(name), name

        for index, voices in enumerate(self.voices):
            for key in sorted(voices, key=rank):
                self.staves[key[0]][index].voices.append(sorted(voices[key], key=_ONSET))


@lru_cache(maxsize=256)
def _staff_number(text: str) -> int:
    return number(text, "<staff>", 0, _MOST_STAVES) or 1


def _written_length(value: int, dots: int, modification: Element | None) -> int:
    if modification is None:
        return dotted(value, dots)
    return _in_tuplet(
        value, dots, modification.findtext("actual-notes"), modification.findtext("normal-notes")
    )


@lru_cache(maxsize=256)
def _in_tuplet(value: int, dots: int, actual: str | None, normal: str | None) -> int:
    notes, time = (
        number(actual or "1", "<actual-notes>", 0, 9999),
        number(normal or "1", "<normal-notes>", 0, 9999),
    )
    return ticks(dotted(value, dots) * time, (notes or 1) * CROTCHET)
