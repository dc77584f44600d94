"""Building XML in which users' text stays text."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

# XML has no way to write these, not even as entities.
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
MODE_NAMES = {
    "ion": "ionian",
    "dor": "dorian",
    "phr": "phrygian",
    "lyd": "lydian",
    "mix": "mixolydian",
    "aeo": "aeolian",
    "loc": "locrian",
}


def add(parent: Element, path: str, text: object = None, **attributes: object) -> Element:
    """Append nested elements, and give the innermost the text and those attributes that are not empty.

    In an attribute's name `_` stands for `-` and `__` for `.`; a last `_` is dropped.
    """
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = None if text is None else str(text)
    for name, value in attributes.items():
        if value is not None and value != "":
            parent.set(name.rstrip("_").replace("__", ".").replace("_", "-"), str(value))
    return parent


def markup(element: Element) -> str:
    return _FORBIDDEN.sub("\ufffd", tostring(element, encoding="unicode"))


def document(root: Element) -> str:
    indent(root, " ")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{markup(root)}\n'
