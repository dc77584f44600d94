"""What stands between MusicXML's notes: words, dynamics, jumps, chord symbols and figured bass."""

import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from humcad.formats import notation
from humcad.formats.chord_symbols import NO_CHORD, chord_symbol, figured_bass
from humcad.formats.musicxml.attributes import read_alter, read_letter
from humcad.formats.musicxml.notations import VALUES
from humcad.formats.notation import CROTCHET, Losses, Marking, SideToken, Words, dotted, dynamic
from humcad.formats.own_labels import EARLIER_LABEL, OWN_LABEL
from humcad.score.repeats import CODA, DA_CAPO, DAL_SEGNO, FINE, SEGNO, TO_CODA, direction_kind
from humcad.theory.pitch import pitch_class_name, to_fifths

_JUMPS = {
    "dacapo": DA_CAPO,
    "dalsegno": DAL_SEGNO,
    "fine": FINE,
    "tocoda": TO_CODA,
    "segno": SEGNO,
    "coda": CODA,
}
_GLYPHS = str.maketrans({"\ue047": " Segno ", "\ue048": " Coda "})
_UNWRITTEN = {
    "pedal": "pedal mark",
    "octave-shift": "octave line (its pitches are right)",
    "bracket": "bracket line",
}
_FIGURE_SIGNS = {"sharp": "#", "flat": "-", "natural": "n", "double-sharp": "##", "sharp-sharp": "##"}
_FIGURE_SIGNS |= {"flat-flat": "--", "plus": "+", "slash": "/", "back-slash": "\\", "backslash": "\\"}
_FIGURE_SIGNS |= {"vertical": "|", "cross": "|"}
_SPEED = re.compile(r"[0-9]{1,4}(\.[0-9]{1,8})?")


def read_direction(direction: Element, hairpins: dict[str, str], losses: Losses) -> list[Marking]:
    """`hairpins` has the closing sign of each that is open, by its number."""
    if direction.get("id", "").startswith(OWN_LABEL):
        losses[EARLIER_LABEL] += 1
        return []
    marks: list[Marking] = []
    below = direction.get("placement") == "below"
    sound = direction.find("sound")
    text = ""
    for holder in direction.findall("direction-type"):
        if text.strip() and holder.find("words") is not None:
            marks.append(Words(text, below))
            text = ""
        for child in holder:
            tag = child.tag
            if tag == "words":
                text += (child.text or "").translate(_GLYPHS)
            elif tag == "dynamics":
                marks += read_dynamics(child)
            elif tag == "wedge":
                marks += _hairpin(child, hairpins)
            elif tag == "metronome":
                marks += _metronome(child)
            elif tag == "rehearsal":
                marks.append(Words(child.text or ""))
            elif tag in ("segno", "coda") or (tag == "symbol" and child.text in ("segno", "coda")):
                leaves = sound is not None and "tocoda" in sound.attrib
                name = SEGNO if "segno" in (tag, child.text) else TO_CODA if leaves else CODA
                text += "" if direction_kind(text) else f" {name} "
            elif tag != "dashes" and child.get("type") not in ("stop", "continue"):
                losses[_UNWRITTEN.get(tag, tag[:40].replace("-", " "))] += 1
        text += " "
    if text.strip():
        marks.append(Words(text, below))
    return (
        marks
        if sound is None
        else marks + read_sound(sound, [one.text for one in marks if isinstance(one, Words)])
    )


def read_sound(sound: Element, printed: Sequence[str] = ()) -> list[Marking]:
    """The tempo, and the word for any jump that the printed words do not name."""
    marks: list[Marking] = []
    for name, value in sound.attrib.items():
        if name == "tempo" and (speed := _SPEED.match(value)) and float(speed[0]):
            marks.append(notation.tempo(float(speed[0])))
        elif name in _JUMPS and value != "no" and _JUMPS[name] not in map(direction_kind, printed):
            marks.append(Words(_JUMPS[name]))
    return marks


def read_dynamics(dynamics: Element) -> Iterator[SideToken]:
    for sign in dynamics:
        if text := " ".join((sign.text or "").split()) if sign.tag == "other-dynamics" else sign.tag:
            yield dynamic(text)


def _hairpin(wedge: Element, hairpins: dict[str, str]) -> Iterator[SideToken]:
    number, kind = wedge.get("number", "1"), wedge.get("type")
    if kind in ("crescendo", "diminuendo"):
        sign, hairpins[number] = ("<", "[") if kind == "crescendo" else (">", "]")
        yield dynamic(sign)
    elif kind == "stop" and number in hairpins:
        yield dynamic(hairpins.pop(number))


def _metronome(metronome: Element) -> Iterator[Marking]:
    speed = _SPEED.search(metronome.findtext("per-minute", ""))
    beat = VALUES.get(metronome.findtext("beat-unit", ""))
    if speed and beat and float(speed[0]):
        yield notation.tempo(
            float(speed[0]) * dotted(beat, len(metronome.findall("beat-unit-dot"))) / CROTCHET
        )


def read_harmony(harmony: Element, losses: Losses) -> Marking | None:
    """Only a <harmony> with a printed root is a chord symbol."""
    root, kind = harmony.find("root/root-step"), harmony.find("kind")
    name = "" if kind is None else (kind.text or "").strip()
    printed = "" if kind is None else kind.get("text", "")
    losses["chord diagram"] += harmony.find("frame") is not None
    if root is None:
        losses["Roman numeral"] += harmony.find("numeral") is not None or harmony.find("function") is not None
        return None
    if name == "none" or root.get("text") == "":
        return NO_CHORD if printed in ("", "N.C.", "NC") else Words(printed)
    losses["second chord of a stack"] += len(harmony.findall("root")) - 1
    degrees = [_degree(degree, losses) for degree in harmony.iterfind("degree")]
    kind_name = name if re.fullmatch(r"[A-Za-z0-9-]{1,30}", name) else "major"
    return chord_symbol(_name(harmony, "root", losses), kind_name, degrees, _name(harmony, "bass", losses))


def _name(harmony: Element, tag: str, losses: Losses) -> str:
    step = harmony.findtext(f"{tag}/{tag}-step")
    if step is None:
        return ""
    alter = read_alter(harmony.findtext(f"{tag}/{tag}-alter"), losses)
    return pitch_class_name(to_fifths(read_letter(step, f"{tag}-step"), alter))


def _degree(degree: Element, losses: Losses) -> str:
    alter = read_alter(degree.findtext("degree-alter"), losses)
    change = {"add": "add", "subtract": "no"}.get(degree.findtext("degree-type", ""), "")
    return change + "#" * alter + "b" * -alter + re.sub(r"\D", "", degree.findtext("degree-value", ""))


def read_figures(figures: Element) -> SideToken | None:
    found = []
    for figure in figures.iterfind("figure"):
        before, after = (_FIGURE_SIGNS.get(figure.findtext(tag, ""), "") for tag in ("prefix", "suffix"))
        text = before + figure.findtext("figure-number", "") + after
        found.append(text or "_" * (figure.find("extend") is not None))
    return figured_bass(found) if any(found) else None
