"""An MEI tree reduced to its main text."""

from copy import deepcopy
from xml.etree.ElementTree import Element

from humcad.formats.notation import Losses
from humcad.humdrum.errors import InputError

ID = "{http://www.w3.org/XML/1998/namespace}id"
# Of the alternatives in each of these, the first that is there counts.
_PREFERRED = {"app": ("lem", "rdg"), "choice": ("corr", "reg", "expan"), "subst": ("add",)}
_TRANSPARENT = frozenset("lem rdg corr sic reg orig expan abbr add supplied unclear damage restore".split())
_MOST_COPIES = 500_000


def keep_main_text(parent: Element, losses: Losses, supplied: bool = False) -> None:
    """Editorial markup gives way to what it holds. An accidental that alone is supplied is editorial."""
    children: list[Element] = []
    for child in parent:
        tag = child.tag
        if tag in _PREFERRED:
            found = (own for name in _PREFERRED[tag] for own in child if own.tag == name)
            losses["variant or uncorrected reading"] += max(len(child) - 1, 0)
            child[:] = [next(found, child[0])] if len(child) else []
        if tag in _PREFERRED or tag in _TRANSPARENT:
            keep_main_text(child, losses, supplied or tag == "supplied")
            children += child
            parent.text = (parent.text or "") + (child.text or "") + (child.tail or "")
        elif tag != "del" or parent.tag == "restore":
            if tag == "accid" and supplied:
                child.set("func", "edit")
            if len(child):
                keep_main_text(child, losses)
            children += child if tag == "del" else [child]
    parent[:] = children


def fill_copies(score: Element) -> None:
    """Give each element that is a `copyof` another, or the `sameas` one, what that one has."""
    originals = {"#" + element.attrib[ID]: element for element in score.iter() if ID in element.attrib}
    copied = 0
    for element in list(score.iter()):
        original = originals.get(element.get("copyof") or element.get("sameas") or "")
        if original is None or original.tag != element.tag or len(element):
            continue
        copied += sum(1 for _ in original.iter())
        if copied > _MOST_COPIES:
            raise InputError(f"copies stand for more than {_MOST_COPIES:,} elements")
        copy = deepcopy(original)
        for part in copy.iter():
            part.attrib.pop(ID, None)
        element.attrib = copy.attrib | element.attrib
        element.extend(copy)


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    for line_break in element.iter("lb"):
        line_break.text = " "
    return " ".join("".join(element.itertext()).split())
