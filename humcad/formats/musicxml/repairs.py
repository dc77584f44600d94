"""Changes to a MusicXML tree that keep music21 from dropping, moving or inventing things."""

from collections import Counter, defaultdict
from fractions import Fraction
from xml.etree.ElementTree import Element, SubElement

from humcad.formats.old.sheet import Losses

_TYPES = "maxima long breve whole half quarter eighth 16th 32nd 64th 128th 256th 512th 1024th"
_LENGTHS = {name: Fraction(32, 2**place) for place, name in enumerate(_TYPES.split())}
_UNWRITTEN = {
    "harmony": "chord symbol",
    "figured-bass": "bass figure",
    "pedal": "pedal mark",
    "octave-shift": "octave line (its pitches are right)",
    "bracket": "bracket line",
    "dashes": None,
    "print": None,
    "staff-details": None,
    "measure-style": None,
}
# Added to a voice's number, so that it comes after the staff's own voices.
_GUEST_VOICE = 100
_TITLE_POINTS = 16


def repair(root: Element, losses: Losses) -> None:
    if root.tag == "score-timewise":
        _make_partwise(root)
    _title_from_credits(root)
    listed = {part.get("id") for part in root.iterfind("part-list/score-part")}
    for part in root.findall("part"):
        if part.get("id") not in listed and part.get("id"):
            SubElement(_child(root, "part-list"), "score-part", id=part.get("id", ""))
        _drop_unwritten(part, losses)
        _hairpins_as_dynamics(part)
        _free_dynamics(part)
        _state_transposition(part)
        _repair_notes(part, losses)
        _number_verses(part)
        _renumber_guest_voices(part)
        divisions = Fraction(1)
        for measure in part.iterfind("measure"):
            _part_uneven_chords(measure)
            divisions = _make_exact(measure, divisions)


def _child(parent: Element, tag: str) -> Element:
    found = parent.find(tag)
    return SubElement(parent, tag) if found is None else found


def _make_partwise(root: Element) -> None:
    parts: dict[str, Element] = {}
    for measure in root.findall("measure"):
        root.remove(measure)
        for part in measure.iterfind("part"):
            name = part.get("id", "")
            if name not in parts:
                parts[name] = SubElement(root, "part", id=name)
            SubElement(parts[name], "measure", measure.attrib).extend(part)


def _title_from_credits(root: Element) -> None:
    """Many files have their title only as the largest text on the first page."""
    if (root.findtext("work/work-title", "") + root.findtext("movement-title", "")).strip():
        return
    credits = [credit for credit in root.iterfind("credit") if credit.get("page", "1") == "1"]
    sizes = {
        words.text: float(words.attrib["font-size"])
        for credit in credits
        for words in credit.iterfind("credit-words")
        if words.text and words.get("font-size", "").replace(".", "", 1).isdigit()
    }
    if sizes and max(sizes.values()) >= _TITLE_POINTS:
        _child(root, "movement-title").text = max(sizes, key=sizes.__getitem__)


def _drop_unwritten(part: Element, losses: Losses) -> None:
    """What **kern will not hold is counted, and kept from slowing or stopping music21."""
    for parent in [part, *part.iter("measure"), *part.iter("direction-type"), *part.iter("attributes")]:
        for child in [child for child in parent if child.tag in _UNWRITTEN]:
            parent.remove(child)
            if (name := _UNWRITTEN[child.tag]) and child.get("type") not in ("stop", "continue"):
                losses[name] += 1


def _repair_notes(part: Element, losses: Losses) -> None:
    # Given this flag, music21 stretches the first rest of the bar, whichever that is.
    for rest in part.iter("rest"):
        rest.attrib.pop("measure", None)
    for note in part.iter("note"):
        # <pitch> says what sounds, but without an <alter> music21 goes by the printed accidental.
        if note.find("pitch/alter") is None and note.findtext("accidental", "natural") != "natural":
            note[:] = [child for child in note if child.tag != "accidental"]
            losses["accidental that does not alter its pitch"] += 1
        if note.find("tie") is None:
            note.extend(Element("tie", type=tied.get("type", "")) for tied in note.findall("notations/tied"))
    # A slur that starts where another of its number stops would be taken for the old one.
    for notations in part.iter("notations"):
        notations[:] = sorted(notations, key=lambda sign: (sign.tag, sign.get("type")) != ("slur", "stop"))


def _number_verses(part: Element) -> None:
    """Verses with names such as `part1verse2` would be numbered afresh on each note."""
    lyrics = [lyric for lyric in part.iter("lyric") if "number" in lyric.attrib]
    names = sorted({lyric.attrib["number"] for lyric in lyrics}, key=lambda name: (len(name), name))
    numbers = {name: str(number) for number, name in enumerate(names, 1)}
    for lyric in lyrics:
        lyric.set("number", numbers[lyric.attrib["number"]])


def _hairpins_as_dynamics(part: Element) -> None:
    """music21 keeps the time of a dynamic, but hangs a hairpin on the notes around it."""
    ends: dict[str, str] = {}
    for holder in part.iter("direction-type"):
        for wedge in holder.findall("wedge"):
            holder.remove(wedge)
            number, kind = wedge.get("number", "1"), wedge.get("type")
            if kind in ("crescendo", "diminuendo"):
                sign, ends[number] = "<[" if kind == "crescendo" else ">]"
            elif kind == "stop" and number in ends:
                sign = ends.pop(number)
            else:
                continue
            SubElement(SubElement(holder, "dynamics"), sign)


def _free_dynamics(part: Element) -> None:
    """music21 reads a dynamic from its tag alone, and only where it stands between the notes."""
    for other in part.iter("other-dynamics"):
        other.tag = other.text or ""
    for measure in part.iterfind("measure/note/notations/dynamics/../../.."):
        children: list[Element] = []
        place = 0
        for child in measure:
            place = len(children) if child.find("chord") is None else place
            children.append(child)
            for dynamics in child.findall("notations/dynamics"):
                children.insert(place, Element("direction"))
                SubElement(children[place], "direction-type").append(dynamics)
        measure[:] = children


def _state_transposition(part: Element) -> None:
    """Unless it is told that there is none, music21 guesses a transposition from the MIDI program."""
    first = part.find("measure")
    if first is not None and first.find("attributes/transpose") is None:
        unison = SubElement(_child(first, "attributes"), "transpose")
        SubElement(unison, "diatonic").text = SubElement(unison, "chromatic").text = "0"


def _renumber_guest_voices(part: Element) -> None:
    """A voice that crosses to another staff must not displace the voices there."""
    staves: dict[str, Counter[str]] = defaultdict(Counter)
    for note in part.iter("note"):
        staves[note.findtext("voice", "")][note.findtext("staff", "1")] += 1
    homes = {voice: counts.most_common(1)[0][0] for voice, counts in staves.items()}
    for note in part.iter("note"):
        voice = note.findtext("voice", "")
        if voice.isdigit() and note.findtext("staff", "1") != homes[voice]:
            _child(note, "voice").text = str(int(voice) + _GUEST_VOICE)


def _part_uneven_chords(measure: Element) -> None:
    """music21 gives a chord one length, so a note that differs gets a voice of its own."""
    children: list[Element] = []
    head, place = measure, 0
    for child in measure:
        sign = child.find("chord")
        if sign is None:
            if child.tag == "note":
                head, place = child, len(children)
        elif head is measure:
            child.remove(sign)
            head, place = child, len(children)
        elif (length := child.findtext("duration")) and length != head.findtext("duration"):
            child.remove(sign)
            voice = head.findtext("voice", "")
            _child(child, "voice").text = str((int(voice) if voice.isdigit() else 0) + 2 * _GUEST_VOICE)
            _child(head, "voice").text = voice or "1"
            backup = Element("backup")
            SubElement(backup, "duration").text = length
            children[place:place] = [child, backup]
            continue
        children.append(child)
    measure[:] = children


def _make_exact(measure: Element, divisions: Fraction) -> Fraction:
    """Undo the rounding of tuplets to whole divisions, and return the divisions in force afterwards."""
    if measure.find("note/time-modification") is None:
        return Fraction(measure.findtext("attributes/divisions") or divisions)
    rounded = exact = Fraction(0)
    known = {rounded: exact}
    for child in measure:
        if child.tag == "attributes":
            divisions = Fraction(child.findtext("divisions") or divisions)
        duration = child.find("duration")
        if duration is None or not duration.text or child.find("grace") is not None:
            continue
        given = length = Fraction(duration.text)
        if child.tag == "note":
            written = _written_length(child) * divisions
            if written and abs(written - given) < min(Fraction(2), written / 4):
                length = written
        else:
            side = -1 if child.tag == "backup" else 1
            target = rounded + side * given
            near = min(known, key=lambda place: abs(place - target))
            slack = abs(rounded - exact)
            length = side * ((known[near] if abs(near - target) <= slack else target) - exact)
            given *= side
        if length != abs(given):
            duration.text = repr(float(length))
        if child.find("chord") is None:
            rounded += given
            exact += -length if child.tag == "backup" else length
            known.setdefault(rounded, exact)
    return divisions


def _written_length(note: Element) -> Fraction:
    length = _LENGTHS.get(note.findtext("type", "").strip(), Fraction(0))
    normal = int(note.findtext("time-modification/normal-notes") or 1)
    actual = int(note.findtext("time-modification/actual-notes") or 1)
    return length * (2 - Fraction(1, 2 ** len(note.findall("dot")))) * normal / (actual or 1)
