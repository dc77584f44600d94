"""MusicXML and MXL, parsed safely and read with music21."""

import io
import re
import zipfile
import zlib
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree
from music21 import expressions, spanner, stream
from music21.musicxml.xmlToM21 import MusicXMLImporter, PartParser

from humcad.formats.musicxml.repairs import repair
from humcad.formats.old.sheet import Losses
from humcad.humdrum.errors import InputError

MOST_BYTES = 128 << 20
# Numbers far past these would exhaust the machine.
_NUMBERS = {
    tag: re.compile(pattern)
    for tags, pattern in {
        "duration": r"\d{1,9}(\.\d{0,20})?",
        "divisions": r"[1-9]\d{0,8}(\.\d{0,20})?",
        "octave display-octave octave-change clef-octave-change": r"[+-]?\d",
        "alter": r"[+-]?[0-3]?(\.\d*)?",
        "fifths diatonic chromatic staves staff": r"[+-]?\d{0,2}(\.\d*)?",
        "beats beat-type actual-notes normal-notes": r"(\d{1,3}( *\+ *\d{1,3}){0,15})?",
        "ending": r"(?!.*\d{3}).{0,60}",
    }.items()
    for tag in tags.split()
}


class _PartParser(PartParser):
    """music21's own looks through all earlier measures and slurs at each new one, in quadratic time."""

    def parseMeasures(self) -> None:
        self.finished: list[spanner.Spanner] = []
        super().parseMeasures()  # type: ignore[no-untyped-call]
        for span in self.finished:
            self.spannerBundle.append(span)

    def xmlMeasureToMeasure(self, mxMeasure: Element) -> stream.Measure:
        self.stream.isSorted = False
        measure = super().xmlMeasureToMeasure(mxMeasure)
        for span in list(self.spannerBundle):
            span.completeStatus |= isinstance(span, expressions.ArpeggioMarkSpanner)
            if span.completeStatus:
                self.finished.append(span)
                self.spannerBundle.remove(span)
        return measure


class _Importer(MusicXMLImporter):
    def xmlPartToPart(self, mxPart: Element, mxScorePart: Element) -> stream.Part | None:
        parser = _PartParser(mxPart, mxScorePart, self)
        parser.parse()
        return parser.stream if parser.appendToScoreAfterParse else None


def read_mxl(data: bytes, losses: Losses) -> stream.Score:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = [name for name in archive.namelist() if name.lower().endswith((".xml", ".musicxml"))]
            if "META-INF/container.xml" in names:
                container = _parse(_unpack(archive, "META-INF/container.xml"))
                listed = [file.get("full-path", "") for file in container.iterfind(".//{*}rootfile")]
                names = [name for name in listed if name in archive.namelist()] + names
            names = [name for name in names if not name.startswith(("META-INF/", "__MACOSX/"))]
            if not names:
                raise InputError("the archive holds no MusicXML score")
            data = _unpack(archive, names[0])
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"the MXL archive cannot be unpacked: {error}") from None
    return read_musicxml(data, losses)


def _unpack(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > MOST_BYTES:
        raise InputError(f"the score unpacks to more than {MOST_BYTES >> 20} MB")
    with archive.open(name) as member:
        return member.read(MOST_BYTES)


def _parse(data: bytes) -> Element:
    try:
        root: Element = ElementTree.fromstring(data.lstrip(b" \t\r\n"))
    except DefusedXmlException:
        raise InputError("the XML declares entities, which are never loaded") from None
    except (ParseError, LookupError, ValueError) as error:
        raise InputError(f"the XML is not well formed: {error}") from None
    return root


def read_musicxml(data: bytes, losses: Losses) -> stream.Score:
    root = _parse(data)
    if root.tag not in ("score-partwise", "score-timewise"):
        raise InputError(f"not a MusicXML score: the XML starts with <{root.tag}>")
    importer: Any = _Importer()  # type: ignore[no-untyped-call]
    try:
        _check_numbers(root)
        repair(root, losses)
        importer.xmlRootToScore(root, importer.stream)
    except (ValueError, ArithmeticError, LookupError, AttributeError, TypeError) as error:
        # music21 takes the schema on trust.
        raise InputError(f"the MusicXML breaks its schema: {str(error)[:200]}") from None
    return importer.stream


def _check_numbers(root: Element) -> None:
    for measure in root.iter("measure"):
        for element in measure.iter():
            text = element.get("number", "") if element.tag == "ending" else element.text or ""
            if element.tag in _NUMBERS and not _NUMBERS[element.tag].fullmatch(text.strip()):
                raise InputError(f"measure {measure.get('number')}: <{element.tag}> cannot be {text[:20]!r}")
