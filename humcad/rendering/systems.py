"""Verovio's systems: their staves, their extent, and the place in them of every moment of the piece."""

import re
from bisect import bisect_right
from collections import defaultdict
from typing import NamedTuple
from xml.etree.ElementTree import Element

from humcad.humdrum.errors import InputError
from humcad.rendering.source import Source

NOTE_WIDTH = 230
MARGIN = 500  # verovio's own, on each side
_ID = re.compile(r"(note|rest|mrest|verse|harm|chord|measure)-(L(\d+)(?:F(\d+))?)")
_NUMBER = re.compile(r"-?[\d.]+")
_INTO_BAR = 250


def numbers(text: str) -> list[int]:
    return [int(float(number)) for number in _NUMBER.findall(text)]


class PagePlace(NamedTuple):
    system: int
    x: int


class System:
    """One of verovio's pages, each of which holds one system.

    left, top, right, bottom  its box, which grows with what is added
    start, end                the ends of its staff lines
    staves                    by part, the top and bottom line of its staff
    meters                    each time signature, with its part
    drawn                     the (x, tick) of each note and rest
    baselines                 by track, where its row of labels stands
    """

    def __init__(self, page: Element) -> None:
        sheet = page.find("svg")
        group = page.find("svg/g/g[@class='system']")
        if sheet is None or group is None:
            raise InputError("verovio draws an empty page for this piece")
        self.group = group
        _, _, width, height = numbers(sheet.get("viewBox", ""))
        self.left, self.top, self.right, self.bottom = -MARGIN, 0, width - MARGIN, height
        self.start, self.end = width, 0
        self.staves: dict[int, tuple[int, int]] = {}
        self.meters: list[tuple[int, Element]] = []
        self.drawn: list[tuple[int, int]] = []
        self.baselines: dict[int, int] = {}


class Engraving:
    """`groups` has verovio's elements by their kind and place, as in ("note", "L12F3"), with their system."""

    def __init__(self, pages: list[Element], source: Source) -> None:
        self.source = source
        self.systems = [System(page) for page in pages]
        self.groups: dict[tuple[str, str], list[tuple[int, Element]]] = defaultdict(list)
        # For each tick, the best evidence of its place: a note, then a rest, then a bar's start.
        self._anchors: dict[int, tuple[int, PagePlace]] = {}
        for number, system in enumerate(self.systems):
            for measure in system.group.iterfind("g[@class='measure']"):
                self._read_measure(number, measure)
        self._times = sorted(self._anchors)

    def _read_measure(self, number: int, measure: Element) -> None:
        system, times = self.systems[number], self.source.score.times
        left = None
        for child in measure:
            parts = self._read_groups(number, child)
            lines = [numbers(line.get("d", "")) for line in child.iterfind("path")]
            if child.get("class") == "staff" and lines:
                left = lines[0][0]
                system.start, system.end = min(system.start, left), max(system.end, lines[0][2])
                system.staves |= dict.fromkeys(parts, (lines[0][1], lines[-1][1]))
                if parts:
                    system.meters += [
                        (max(parts), each) for each in child.iterfind(".//g[@class='meterSig']")
                    ]
        if left is not None and (name := _ID.match(measure.get("id", ""))):
            self._anchor(times[self.source.line_at(int(name[3]))], 2, PagePlace(number, left + _INTO_BAR))

    def _read_groups(self, number: int, parent: Element) -> set[int]:
        """Returns the parts whose notes and rests are in it."""
        source, parts = self.source, set()
        for group in parent.iter("g"):
            name = _ID.match(group.get("id", ""))
            if not name or not name[4]:
                continue
            kind = name[1]
            self.groups[kind, name[2]].append((number, group))
            if kind not in ("note", "rest", "mrest"):
                continue
            line = source.line_at(int(name[3]))
            parts.add(source.part_at(line, int(name[4])))
            glyph = group.find("g[@class='notehead']/use" if kind == "note" else "use")
            if glyph is not None:
                x, time = numbers(glyph.get("transform", ""))[0], source.score.times[line]
                self.systems[number].drawn.append((x, time))
                # A bar's rest is centred, and a grace note stands before its time.
                if kind != "mrest" and source.takes_time(line):
                    self._anchor(time, int(kind == "rest"), PagePlace(number, x))
        return parts

    def _anchor(self, time: int, rank: int, place: PagePlace) -> None:
        self._anchors[time] = min(self._anchors.get(time, (rank, place)), (rank, place))

    def place(self, line: int) -> PagePlace:
        """Where the line's notes stand; if it has none, in proportion between its neighbours."""
        score = self.source.score
        time = score.times[line]
        after = max(bisect_right(self._times, time), 1)
        since = self._times[after - 1]
        system, x = self._anchors[since][1]
        until, end = score.end, self.systems[system].end
        if after < len(self._times):
            until = self._times[after]
            following = self._anchors[until][1]
            end = following.x if following.system == system else end
        return PagePlace(system, x + (end - x) * max(time - since, 0) // max(until - since, 1))

    def stretches(self, first: int, last: int) -> list[tuple[int, int, int]]:
        """The (system, left, right) of each part of the passage from one line to another."""
        start, stop = self.place(first), self.place(last)
        return [
            (
                number,
                start.x if number == start.system else min(system.drawn, default=(system.start,))[0],
                stop.x + NOTE_WIDTH if number == stop.system else system.end,
            )
            for number, system in enumerate(self.systems[start.system : stop.system + 1], start.system)
        ]
