"""Seeded damage to a file of each format gives **kern that reads cleanly, or an InputError."""

# ruff: noqa: E501
import io
import random
import re
import subprocess
import sys
import zipfile
from copy import deepcopy
from xml.etree import ElementTree

import invented_mei as mei
import pytest
from invented_musicxml import TIME, backup, direction, lyric, notations, note, part, score
from support import ROOT

from humcad.formats.convert import conversions
from humcad.humdrum.errors import InputError
from humcad.score.score import Score

ROUNDS = 150
VALUES = [
    "",
    "0",
    "-1",
    "1",
    "2",
    "3",
    "7",
    "99",
    "1.5",
    "1e99",
    "²",
    "x",
    "*\t=",
    "start",
    "stop",
    "#a",
    "#b",
    "1m+2",
]

_TRIPLET = "<type>eighth</type><time-modification><actual-notes>3</actual-notes><normal-notes>2</normal-notes></time-modification>"
_SIGNS = "<slur type='start' number='1'/><ornaments><tremolo type='start'>2</tremolo><mordent/></ornaments>"
MUSICXML = score(
    part(
        direction("<words>Fine</words><wedge type='crescendo'/><segno/>")
        + "<harmony><root><root-step>C</root-step></root><kind>minor</kind><offset>3</offset></harmony>"
        + note("D4", 0)
        + note("C4", 12, lyric("la") + notations(_SIGNS) + "<tie type='start'/><beam>begin</beam>")
        + note("E4", 12, notations(_SIGNS.replace("start", "stop")) + "<dot/>")
        + note("G4", 6, chord=True)
        + backup(24)
        + "<figured-bass><figure><figure-number>6</figure-number></figure><duration>6</duration></figured-bass>"
        + note("C3", 4, _TRIPLET, voice=2, staff=2)
        + "<barline location='middle'><repeat direction='forward'/></barline><forward><duration>8</duration></forward>",
        "<attributes><measure-style><measure-repeat type='start'>1</measure-repeat></measure-style></attributes>"
        + "<barline><ending number='1' type='start'/><repeat direction='backward' times='3'/></barline>"
        + "<sound tempo='60' dacapo='yes'/>",
        attributes=TIME
        + "<key><fifths>2</fifths><mode>major</mode></key><clef><sign>G</sign><line>2</line></clef>"
        "<transpose><diatonic>-1</diatonic><chromatic>-2</chromatic></transpose>",
    ),
    part(note("r", 24), note("F#3", 24, "<accidental>sharp</accidental>")),
)
_SUNG = mei.note(
    "c4", 4, "xml:id='a' tie='i' dots='1'", "<verse n='1'><syl con='d'>la</syl></verse><accid accid='s'/>"
)
MEI = mei.document(
    mei.movement(
        mei.measure(
            f"<app><lem>{_SUNG}</lem></app><tuplet num='3' numbase='2'><beam>{mei.note('d4', 8) * 3}</beam></tuplet>",
            f"<fTrem beams='2'>{mei.note('c3', 2) * 2}</fTrem><chord dur='8' grace='acc' xml:id='b'>{mei.note('e3')}</chord>",
            said="n='1' right='rptend'",
            controls="<slur startid='#a' endid='#b'/><hairpin staff='1' tstamp='1' tstamp2='1m+1' form='cres'/>"
            "<octave staff='1' dis='8' tstamp='1' tstamp2='2'/><harm tstamp='1.5'>G7</harm><fermata tstamp='2'/>",
        )
        + "<ending n='1'>"
        + mei.measure("<mRpt/><clef shape='F' line='4'/>", "<multiRest num='2'/><note copyof='#a'/>")
        + "</ending>",
        key="1f",
    )
)
ABC = (
    b'X:1\nT:t\nP:AB\nM:3/4\nL:1/8\nQ:1/4=90\n%%score 2 1\nK:D\nV:1 transpose=-2\nP:A\nS"G"{/a}(3ABc d>e f2-|[1 f6 & D6:|[2 Z2|\n'
    b"w:la-la * lo\ns:!p! H\nV:2 bass\n|:[CE]2 (D2 z2)!fine!|\nP:B\nx3 C3 !D.C.!|]\n"
)
MIDI = bytes.fromhex(
    "4d546864 00000006 0001 0001 0060 4d54726b 0000003c 00ff5804 03021808 00ff5902 0100 00ff5103 07a120"
    "00ff0502 6c61 00903c40 00404030 3c002040 00009924 40108924 0000903e 4060b07b 0000ff2f 00"
)


def with_damaged_tree(data, chance):
    root = ElementTree.fromstring(data)
    for _ in range(chance.randint(1, 5)):
        parent = chance.choice([element for element in root.iter() if len(element)] or [root])
        if not len(parent):
            break
        child, harm = chance.choice(parent), chance.randrange(5)
        if harm == 0:
            parent.remove(child)
        elif harm == 1:
            parent.insert(chance.randrange(len(parent)), deepcopy(child))
        elif harm == 2:
            chance.choice(list(root.iter())).append(deepcopy(child))
        elif child.attrib:
            child.set(chance.choice(list(child.attrib)), chance.choice(VALUES))
        else:
            child.text = chance.choice(VALUES)
    return ElementTree.tostring(root)


def with_damaged_bytes(data, chance):
    damaged = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        place, source = chance.randrange(len(damaged)), chance.randrange(len(data))
        if data.isascii():
            damaged[place : place + chance.randrange(3)] = data[source : source + chance.randrange(4)]
        else:
            damaged[place] = chance.choice((chance.randrange(256), data[source]))
    return bytes(damaged)


def zipped(data):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr(zipfile.ZipInfo("score.xml"), data, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def converts(data):
    try:
        pieces = [convert() for convert in conversions(data, "")]
    except InputError:
        return False
    for piece in pieces:
        assert [warning.cause for warning in Score.from_text(piece.text).warnings] == []
        assert not re.search(r"\t\t|\n\n|\t\n|  | \t|\t ", piece.text)
    return True


SAMPLES = {
    "MusicXML": (MUSICXML, with_damaged_tree),
    "MEI": (MEI, with_damaged_tree),
    "ABC": (ABC, with_damaged_bytes),
    "MIDI": (MIDI, with_damaged_bytes),
    "MXL": (zipped(score(part(note("C4")))), with_damaged_bytes),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_gives_kern_or_a_cause(name):
    data, damage = SAMPLES[name]
    assert converts(data)
    assert sum(converts(damage(data, random.Random(seed))) for seed in range(ROUNDS)) > ROUNDS / 20


def test_no_format_needs_music21():
    samples = [data for data, _ in SAMPLES.values()]
    program = (
        "import sys; from humcad.formats.convert import conversions\n"
        f"for data in {samples!r}: conversions(data, '')[0]()\n"
        "sys.exit('music21' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], cwd=ROOT).returncode == 0
