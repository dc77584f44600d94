"""The numbers, barlines, repeats and endings of one MusicXML part."""

import re
from xml.etree.ElementTree import Element

from humcad.formats.barlines import read_passes
from humcad.formats.notation import Barring

_STYLES = {"light-light": "||", "light-heavy": "|!", "heavy-light": "!|", "heavy-heavy": "!!"}
_STYLES |= {"heavy": "!", "none": "-"}


class BarringReader:
    """`inner` collects the repeat signs that stand inside a measure, by measure and time."""

    def __init__(self, inner: dict[int, dict[int, Barring]]) -> None:
        self.inner = inner
        self.bars: list[Barring] = []
        self.next = Barring()
        self.last_passes: tuple[int, ...] = ()

    def start_measure(self, measure: Element) -> Barring:
        bar, self.next = self.next, Barring(passes=self.next.passes)
        name = measure.get("number", "")
        # An X marks a measure that the editor leaves out of the count.
        if "X" not in name and (number := re.search(r"([0-9]{1,9})([a-z]$)?", name)):
            bar.number = f"{int(number[1])}{number[2] or ''}"
        self.bars.append(bar)
        return bar

    def read(self, barline: Element, time: int) -> None:
        bar, location = self.bars[-1], barline.get("location", "right")
        before, after = (self.bars[-2] if len(self.bars) > 1 else Barring()), self.next
        repeats = barline.findall("repeat")
        if location == "left" or (location == "middle" and not time):
            after = bar
            bar.left = bar.left or _STYLES.get(barline.findtext("bar-style", ""), "")
        elif location == "middle":
            before = after = Barring()
            if repeats:
                before = after = self.inner.setdefault(len(self.bars) - 1, {}).setdefault(time, before)
        else:
            before = bar
            bar.right = bar.right or _STYLES.get(barline.findtext("bar-style", ""), "")
        for repeat in repeats:
            if repeat.get("direction") == "forward":
                after.left = "!|:"
            else:
                times = repeat.get("times", "")
                before.right, before.times = ":|!", int(times) if re.fullmatch("[0-9]{1,3}", times) else 2
                # An ending is over at its repeat sign, whether or not the file says so.
                after.passes = ()
        for ending in barline.iterfind("ending"):
            if ending.get("type") == "start":
                follows = before.passes or (self.last_passes if ":" in before.right else ())
                named = read_passes(ending.get("number", "")) or read_passes(ending.text or "")
                bar.passes = self.next.passes = self.last_passes = named or (max(follows, default=0) + 1,)
            elif after is not bar or not bar.passes or bar.passes == before.passes:
                after.passes = self.next.passes = ()
