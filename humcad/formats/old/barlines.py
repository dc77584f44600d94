"""Bar numbers, barlines, and the sections and order of playing that repeats and endings make."""

from fractions import Fraction
from itertools import groupby
from string import ascii_uppercase

from music21 import bar as barline
from music21 import spanner, stream

from humcad.formats.old.sheet import WrittenBar

_STYLES = {"double": "||", "final": "|!", "heavy-light": "!|", "heavy-heavy": "!!", "heavy": "!", "none": "-"}
_MOST_PASSES = 16


def read_bar(column: list[stream.Measure], length: Fraction) -> WrittenBar:
    """One bar, from its measure in each staff."""
    suffix = column[0].numberSuffix or ""
    # An X marks a measure that the editor leaves out of the count.
    letter = suffix if len(suffix) == 1 and suffix.islower() else ""
    bar = WrittenBar("" if "X" in suffix else f"{column[0].number}{letter}", length)
    for measure in column:
        left, right = measure.leftBarline, measure.rightBarline
        if isinstance(left, barline.Repeat):
            bar.left = "!|:"
        elif left and not bar.left:
            bar.left = _STYLES.get(left.type, "")
        if isinstance(right, barline.Repeat):
            bar.right, bar.times = ":|!", min(right.times or 2, _MOST_PASSES)
        elif right and not bar.right:
            bar.right = _STYLES.get(right.type, "")
    return bar


def read_endings(score: stream.Score, measures: list[list[stream.Measure]], bars: list[WrittenBar]) -> None:
    places = {id(measure): index for staff in measures for index, measure in enumerate(staff)}
    for bracket in score.spannerBundle.getByClass(spanner.RepeatBracket):
        covered = [places[id(measure)] for measure in bracket if id(measure) in places]
        for bar in bars[min(covered) : max(covered) + 1] if covered else ():
            bar.passes = tuple(number for number in bracket.numberRange if 0 < number <= _MOST_PASSES)


def barline_token(before: WrittenBar | None, after: WrittenBar | None) -> str:
    right, left = before.right if before else "-", after.left if after else ""
    if ":" in right and ":" in left:
        style = ":|!|:"
    else:
        style = left if ":" in left or (before and not right) else right
    if after is None:
        return "==" if style == "|!" else "==" + style if ":" in style else "=" + style
    return f"={after.number}{style}"


def sections(bars: list[WrittenBar]) -> tuple[dict[int, str], list[str]]:
    """The label record that opens each section, by bar, and the two expansion lists; none without repeats."""
    if not any(":" in bar.right or bar.passes for bar in bars):
        return {}, []
    labels: dict[int, str] = {}
    played: list[str] = []
    once: list[str] = []
    for number, strain in enumerate(_strains(bars)):
        name = ascii_uppercase[number % 26] * (number // 26 + 1)
        pieces = []
        for passes, run in groupby(strain, key=lambda index: bars[index].passes):
            label = name + (str(passes[0]) if passes else "")
            labels[next(run)] = "*>" + label
            pieces.append((label, passes))
        repeats = [bars[index].times for index in strain if ":" in bars[index].right]
        times = max([*repeats, *(turn for _, passes in pieces for turn in passes)], default=1)
        for turn in range(1, times + 1):
            played += [label for label, passes in pieces if not passes or turn in passes]
        once += [label for label, passes in pieces if not passes or times in passes]
    return labels, [f"*>[{','.join(played)}]", f"*>norep[{','.join(once)}]"]


def _strains(bars: list[WrittenBar]) -> list[list[int]]:
    """Runs of bars that are repeated as one, each with its endings."""
    strains = [[0]]
    for index, (before, bar) in enumerate(zip(bars, bars[1:], strict=False), 1):
        if bar.passes:
            fresh = bool(before.passes) and bar.passes < before.passes
        else:
            fresh = ":" in bar.left or ":" in before.right or bool(before.passes)
        if fresh:
            strains.append([])
        strains[-1].append(index)
    return strains
