"""Barlines, and the sections and order of playing that repeats and endings make."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from string import ascii_uppercase
from typing import NamedTuple

from humcad.formats.notation import Barring

MOST_PASSES = 16


class Sections(NamedTuple):
    """The label of each section by its first bar, and the labels as played with and without repeats."""

    labels: dict[int, str]
    played: list[str]
    once: list[str]


def read_passes(text: str) -> tuple[int, ...]:
    """The turns that an ending is labelled with.

    >>> read_passes("1., 2."), read_passes("1-3")
    ((1, 2), (1, 2, 3))
    """
    spans = re.findall(r"(\d{1,3})(?:\.? *[-–] *(\d{1,3}))?", text[:100])
    turns = {turn for first, last in spans for turn in range(int(first), int(last or first) + 1)}
    return tuple(sorted(turn for turn in turns if 0 < turn <= MOST_PASSES))


def read_times(text: str) -> int | None:
    """How often a strain is played, if the words at its repeat sign say so.

    >>> read_times("3×"), read_times("Play 4 times"), read_times("(x3)"), read_times("3")
    (3, 4, 3, None)
    """
    match = re.fullmatch(r"(?i)\(?(?:play )?(?:([2-9]|1[0-6]) ?(?:[x×]|times)|[x×] ?([2-9]|1[0-6]))\)?", text)
    return int(match[1] or match[2]) if match else None


def barline_token(before: Barring | None, after: Barring | None) -> str:
    right, left = before.right if before else "-", after.left if after else ""
    if ":" in right and ":" in left:
        style = ":|!|:"
    else:
        style = left if ":" in left or (before and not right) else right
    if after is None:
        return "==" if style == "|!" else "==" + style if ":" in style else "=" + style
    return f"={after.number}{style}"


def sections(bars: list[Barring], part_order: Sequence[str]) -> Sections:
    """There are none without repeats or an order of parts."""
    if not set(part_order) <= {bar.part for bar in bars}:
        part_order = ()
    if not part_order and not any(":" in bar.right or bar.passes for bar in bars):
        return Sections({}, [], [])
    labels: dict[int, str] = {}
    played: dict[str, list[str]] = defaultdict(list)
    once: dict[str, list[str]] = defaultdict(list)
    part = ""
    unclosed: dict[str, int] = {}  # where in a part's order a repeat opens that encloses another
    for number, strain in enumerate(_strains(bars, bool(part_order))):
        part = (bars[strain[0]].part if part_order else "") or part
        name = _letter(number)
        pieces = []
        for passes, run in groupby(strain, key=lambda index: bars[index].passes):
            label = name + (str(passes[0]) if passes else "")
            labels[next(run)] = label
            pieces.append((label, passes))
        repeats = [min(bars[index].times, MOST_PASSES) for index in strain if ":" in bars[index].right]
        times = max([1, *repeats, *(turn for _, passes in pieces for turn in passes)])
        inner: list[str] = []
        if ":" in bars[strain[0]].left:
            unclosed |= {} if repeats else {part: len(played[part])}
        elif repeats and part in unclosed:
            inner = played[part][unclosed.pop(part) :]
        for turn in range(1, times + 1):
            played[part] += inner * (turn > 1)
            played[part] += [label for label, passes in pieces if not passes or turn in passes]
        once[part] += [label for label, passes in pieces if not passes or times in passes]
    lists = ([label for part in ("", *part_order) for label in own[part]] for own in (played, once))
    return Sections(labels, *lists)


def _strains(bars: list[Barring], by_parts: bool) -> list[list[int]]:
    """Runs of bars that are repeated as one, each with its endings."""
    strains = [[0]]
    for index, (before, bar) in enumerate(zip(bars, bars[1:], strict=False), 1):
        if bar.passes:
            is_first = (
                bar.passes < before.passes if before.passes else ":" in before.right and 1 in bar.passes
            )
            fresh = ":" in bar.left or is_first
        else:
            fresh = ":" in bar.left or ":" in before.right or bool(before.passes)
        if fresh or (by_parts and bar.part):
            strains.append([])
        strains[-1].append(index)
    return strains


def with_jumps(form: Sections, count: int, passages: Sequence[tuple[int, int]]) -> Sections:
    """Sections for an order of playing that is given as the first and the stop of runs of `count` bars."""
    starts = sorted({0, *form.labels, *(bar for passage in passages for bar in passage)} - {count})
    labels: dict[int, str] = {}
    pieces: dict[str, list[str]] = defaultdict(list)
    whole = ""
    for place, start in enumerate(starts):
        whole = form.labels.get(start, whole) if form.labels else _letter(place)
        labels[start] = f"{whole}_{len(pieces[whole]) + 1}" if pieces[whole] else whole
        pieces[whole].append(labels[start])
    played = [labels[start] for first, stop in passages for start in starts if first <= start < stop]
    return Sections(labels, played, [piece for label in form.once or pieces for piece in pieces[label]])


def _letter(number: int) -> str:
    return ascii_uppercase[number % 26] * (number // 26 + 1) if number < 78 else f"S{number}x"
