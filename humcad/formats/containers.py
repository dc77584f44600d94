"""XML and ZIP, opened within limits and without loading anything that they name."""

import io
import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from humcad.formats.notation import MOST_BYTES
from humcad.formats.suffixes import FOREIGN_SUFFIXES
from humcad.humdrum.errors import InputError

MOST_ELEMENTS = 5_000_000
_CONTAINER = "META-INF/container.xml"
_ENCODING = re.compile(rb"""<\?xml[^>]{0,100}encoding\s*=\s*["']([\w.-]{1,40})["']""")


def parse_xml(data: bytes) -> Element:
    data = data.lstrip(b" \t\r\n")
    if data.count(b"<") - data.count(b"</") > MOST_ELEMENTS:
        raise InputError(f"the XML has more than {MOST_ELEMENTS:,} elements")
    try:
        # The parser knows no multi-byte encodings but Unicode's. A UTF-16 file does not match.
        declared = _ENCODING.match(data)
        name = declared[1].decode() if declared else "utf"
        if name.lower() != "utf-8" and declared:
            data = (data if name.lower().startswith("utf-16") else data.decode(name).encode()).partition(
                b"?>"
            )[2]
        # Entities can be declared only before the root, so the slower, guarded parser stops there.
        next(iterparse(io.BytesIO(data), ["start"]))
        return ElementTree.fromstring(data)
    except DefusedXmlException:
        raise InputError("the XML declares entities, which are never loaded") from None
    except LookupError:
        raise InputError("the XML declares an unknown encoding") from None
    except UnicodeError:
        raise InputError(f"the XML is not in {name}, the encoding that it declares") from None
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError(f"the XML is not well formed: {error}") from None


def unzipped_scores(data: bytes) -> list[tuple[str, bytes]]:
    """The name and content of an MXL's score, or of every score in another archive."""
    import zipfile
    import zlib

    room = MOST_BYTES

    def unpack(name: str) -> bytes:
        nonlocal room
        member = archive.getinfo(name)
        room -= member.file_size
        if room < 0:
            raise InputError(f"the archive unpacks to more than {MOST_BYTES >> 20} MB")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("the archive cannot be unpacked: only Deflate compression is read")
        with archive.open(member) as file:
            return file.read(member.file_size)

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = dict.fromkeys(archive.namelist())
            listed = parse_xml(unpack(_CONTAINER)).iterfind(".//{*}rootfile") if _CONTAINER in names else ()
            scores = [path for file in listed if (path := file.get("full-path", "")) in names][:1] or [
                name
                for name in names
                if name.lower().endswith(FOREIGN_SUFFIXES) and not name.startswith(("META-INF/", "__MACOSX/"))
            ]
            found = [(name, unpack(name)) for name in scores]
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        cause = error if isinstance(error, zipfile.BadZipFile | RuntimeError) else "it is damaged"
        raise InputError(f"the archive cannot be unpacked: {cause}") from None
    if not found:
        raise InputError("the archive holds no MusicXML or other score")
    return found


def number(text: str | None, what: str, least: int, most: int) -> int:
    """A whole number of the file. One far past real use would exhaust the machine."""
    text = (text or "").strip()
    if not re.fullmatch(r"[+-]?[0-9]{1,12}(\.0*)?", text) or not least <= int(float(text)) <= most:
        raise InputError(f"{what} cannot be {text[:20]!r}")
    return int(float(text))
