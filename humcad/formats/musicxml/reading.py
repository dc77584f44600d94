"""A MusicXML score in the plain model: its heading, and its parts side by side."""

from xml.etree.ElementTree import Element, SubElement

from humcad.formats.containers import unzipped_scores
from humcad.formats.measures import align_unequal_parts, divide_bars
from humcad.formats.musicxml.parts import PartReader
from humcad.formats.notation import Barring, Losses, NotatedScore, NotatedStaff, check_size
from humcad.humdrum.errors import InputError

_CREATORS = {"composer": "COM", "lyricist": "LYR", "poet": "LYR", "arranger": "LAR", "translator": "TRN"}
_TITLE_POINTS = 16


def read_musicxml(root: Element, losses: Losses) -> NotatedScore:
    if root.tag.startswith("{"):
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
    if root.tag == "museScore":
        raise InputError("this is MuseScore's own format; export the score as MusicXML")
    if root.tag not in ("score-partwise", "score-timewise"):
        raise InputError(f"not a MusicXML or MEI score: the XML starts with <{root.tag[:40]}>")
    listed = root.findall("part-list/score-part")
    entries = {entry.get("id"): entry for entry in listed}
    staves: list[NotatedStaff] = []
    inner: dict[int, dict[int, Barring]] = {}
    size = 0
    for number, part in enumerate(_parts(root), 1):
        entry = entries.get(part.get("id"), listed[0] if len(listed) == number == 1 else Element(""))
        name = entry.findtext("part-name", "").strip()
        name = "" if name == "MusicXML Part" else name
        for measures in PartReader(losses, inner).read(part):
            staves.append(NotatedStaff(number, name, entry.findtext("part-abbreviation", ""), measures))
            size += len(measures) + 1
            check_size(size)
    divide_bars(staves, inner)
    align_unequal_parts(staves)
    return NotatedScore(_references(root), staves)


def _parts(root: Element) -> list[Element]:
    if root.tag == "score-partwise":
        return root.findall("part")
    parts: dict[str, Element] = {}
    for measure in root.iterfind("measure"):
        for part in measure.iterfind("part"):
            name = part.get("id", "")
            SubElement(parts.setdefault(name, Element("part", id=name)), "measure", measure.attrib).extend(
                part
            )
    return list(parts.values())


def _references(root: Element) -> list[tuple[str, str]]:
    creators = root.iterfind("identification/creator")
    found = [(code, one.text or "") for one in creators if (code := _CREATORS.get(one.get("type", "")))]
    found += [("YEC", rights.text or "") for rights in root.iterfind("identification/rights")]
    work, movement = (root.findtext(path, "").strip() for path in ("work/work-title", "movement-title"))
    found.append(("OTL", work or movement or _printed_title(root)))
    if work and movement != work:
        found.append(("OMD", movement))
    found += [("ONM", root.findtext("work/work-number", "")), ("OMV", root.findtext("movement-number", ""))]
    return sorted(found, key=lambda reference: reference[0] not in ("COM", "OTL"))


def _printed_title(root: Element) -> str:
    """Many files have their title only as the largest text on the first page."""
    credits = [credit for credit in root.iterfind("credit") if credit.get("page", "1") == "1"]
    sizes = {
        words.text: float(size)
        for credit in credits
        for words in credit.iterfind("credit-words")
        if words.text and (size := words.get("font-size", "")).replace(".", "", 1).isdecimal()
    }
    named = (one.findtext("credit-words", "") for one in credits if one.findtext("credit-type") == "title")
    largest = max(sizes, key=sizes.__getitem__, default="")
    return next(named, "") or (largest if sizes.get(largest, 0) >= _TITLE_POINTS else "")


def mxl_member(data: bytes) -> tuple[str, bytes]:
    """The name and content of the score inside an MXL."""
    first, *others = unzipped_scores(data)
    if others:
        raise InputError("the archive holds several scores")
    return first
