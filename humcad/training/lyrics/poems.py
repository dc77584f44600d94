"""Stanzas with their schemes, from the Chicago Rhyming Poetry Corpus and Haider's German Rhyme Corpus."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import ftfy

TEI = "{http://www.tei-c.org/ns/1.0}"


class Stanza(NamedTuple):
    language: str
    poet: str
    lines: list[str]
    scheme: list[str]


def read_stanzas(folder: Path, held_out: bool) -> list[Stanza]:
    """Every fourth poet of each language is held out: nothing is trained or tuned on them."""
    sources = [
        ("en", _chicago, sorted(folder.glob("chicago/english_raw/*.txt"))),
        ("fr", _chicago, sorted(folder.glob("chicago/french_raw/*.txt"))),
        ("de", _tei, sorted(folder.glob("haider-german/tei/*.xml"))),
    ]
    return [
        Stanza(code, path.stem, lines, scheme)
        for code, reader, paths in sources
        for number, path in enumerate(paths)
        if (number % 4 == 3) == held_out
        for lines, scheme in reader(path)
        if len(lines) == len(scheme) > 1 and all(any(map(str.isalpha, line)) for line in lines)
    ]


def rhyming_pairs(scheme: Sequence[object]) -> set[tuple[int, int]]:
    lines: dict[object, list[int]] = {}
    for line, letter in enumerate(scheme):
        lines.setdefault(letter, []).append(line)
    return {pair for group in lines.values() for pair in combinations(group, 2)}


def _chicago(path: Path) -> Iterator[tuple[list[str], list[str]]]:
    text = unicodedata.normalize("NFC", ftfy.guess_bytes(path.read_bytes())[0])
    for block in re.split(r"(?m)^RHYME ", text)[1:]:
        head, *rest = block.splitlines()
        lines = [line for line in rest if line.strip() and not line.startswith(("RHYME", "TITLE", "AUTHOR"))]
        scheme = head.split()
        if scheme[-1:] == ["*"]:
            # The pattern goes on with new rhymes.
            period = len(scheme) - 1
            scheme = [f"{scheme[line % period]}{line // period}" for line in range(len(lines))]
        yield lines, scheme


def _tei(path: Path) -> Iterator[tuple[list[str], list[str]]]:
    for group in ElementTree.parse(path).iter(TEI + "lg"):
        lines = [" ".join("".join(line.itertext()).split()) for line in group.findall(TEI + "l")]
        yield [unicodedata.normalize("NFC", line) for line in lines], list(group.get("rhyme", ""))
