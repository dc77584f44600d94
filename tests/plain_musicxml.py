"""A second MusicXML reader that shares no code with tokern or music21, and checks on tokern's output."""

import io
import zipfile
from collections import Counter
from fractions import Fraction
from xml.etree import ElementTree

from humlib import humlib_each

from humcad.score.score import Score
from humcad.score.tokens import REST, UNPITCHED, read_value

SEMITONES = dict(zip("CDEFGAB", (0, 2, 4, 5, 7, 9, 11), strict=True))
# Editors round tuplets to whole divisions, and the error adds up through a bar.
ROUNDING = Fraction(1, 50)


def xml_notes(data):
    """(measure, staff position, MIDI number, onset in the measure, length) of each note, as it sounds."""
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        container = ElementTree.fromstring(archive.read("META-INF/container.xml"))
        data = archive.read(container.find(".//{*}rootfile").get("full-path"))
    return [note for part in ElementTree.fromstring(data).iter("part") for note in _part_notes(part)]


def _part_notes(part):
    divisions, steps, semitones, half = 1, 0, 0, None
    for index, measure in enumerate(part.iter("measure")):
        now = onset = Fraction(0)
        for child in measure:
            divisions = Fraction(child.findtext("divisions") or divisions)
            length = Fraction(child.findtext("duration") or 0) / divisions * (child.find("grace") is None)
            if child.find("transpose") is not None:
                octaves = int(child.findtext("transpose/octave-change") or 0)
                steps = int(child.findtext("transpose/diatonic") or 0) + 7 * octaves
                semitones = int(child.findtext("transpose/chromatic")) + 12 * octaves
            if child.tag in ("backup", "forward"):
                now = max(now + (length if child.tag == "forward" else -length), 0)
            if child.tag == "note" and child.find("chord") is None:
                onset, now = now, now + length
                tremolo = child.find("notations/ornaments/tremolo")
                half = None if tremolo is None else {"start": 0, "stop": 1}.get(tremolo.get("type"))
            if child.tag == "note" and child.find("pitch") is not None and child.find("cue") is None:
                letter, octave = child.findtext("pitch/step").strip(), int(child.findtext("pitch/octave"))
                midi = 12 * octave + 12 + SEMITONES[letter] + int(float(child.findtext("pitch/alter") or 0))
                # Both halves of a tremolo sound throughout it.
                time = (onset, length) if half is None else (onset - half * length, 2 * length)
                yield index, 7 * octave + "CDEFGAB".index(letter) + steps, midi + semitones, *time


def kern_notes(text):
    """The same from **kern, with measures counted by their barlines."""
    score = Score.from_text(text)
    events, places, index, start, sounded = score.events, [], 0, 0, False
    for line, kind in enumerate(score.piece.kinds):
        sounded = sounded or kind == "d"
        if kind == "=" and sounded:
            index, start = index + 1, score.times[line]
        places.append((index, start))
    return [
        (
            places[line][0],
            events.step[n],
            events.midi[n],
            Fraction(events.onset[n] - places[line][1], score.resolution),
            Fraction(events.duration[n], score.resolution),
        )
        for n, line in enumerate(events.line)
        if not events.flags[n] & (REST | UNPITCHED)
    ]


def differences(data, text):
    """The notes of the MusicXML that the **kern lacks, and those that only the **kern has."""
    expected, found = Counter(xml_notes(data)), Counter(kern_notes(text))
    missing, extra = [], sorted((found - expected).elements())
    for note in sorted((expected - found).elements()):
        near = (
            other
            for other in extra
            if other[:3] == note[:3] and max(abs(other[3] - note[3]), abs(other[4] - note[4])) <= ROUNDING
        )
        if partner := next(near, None):
            extra.remove(partner)
        else:
            missing.append(note)
    return missing, extra


def humlib_agrees(texts):
    """For each piece, whether the lengths that humlib gives its lines add up to the piece's length."""
    agreed = []
    for text, rhythm in zip(texts, humlib_each(texts, "recip -ca"), strict=True):
        score = Score.from_text(text)
        values = [line.rpartition("\t")[2] for line in rhythm.splitlines()]
        lengths = [read_value(value) for value in values if value[:1].isdigit()]
        agreed.append(sum(Fraction(*length) for length in lengths) == Fraction(score.end, score.resolution))
    return agreed
