"""Textbook textures made from random numbers, for the tests and for fitting the weights.

A figure is a list of (semiquavers, steps). Steps count white keys from middle C; no steps is a rest.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate
from random import Random

Figure = list[tuple[int, list[int]]]

VALUES = {1: "16", 2: "8", 3: "8.", 4: "4", 6: "4.", 8: "2", 12: "2.", 16: "1"}
SLOW = ([4], [4], [8], [8], [6, 2], [2, 2])
EVEN = ([4], [4], [4], [4], [8], [2, 2], [6, 2])
QUICK = ([2, 2], [2, 2], [1, 1, 1, 1], [2, 1, 1], [3, 1])
FREE = ([4], [2, 2], [8], [6, 2], [2, 4, 2], [2, 1, 1], [1, 1, 1, 1], [4, 8, 4], [2, 6])
ROOTS = (-7, -4, -3, -7, -6, -3, -5)


def rhythm(rng: Random, beats: int, bars: int, cells: Sequence[list[int]]) -> list[int]:
    values = []
    for _ in range(bars):
        left = 4 * beats
        while left:
            cell = rng.choice([cell for cell in cells if sum(cell) <= left] or [[4]])
            values += cell
            left -= sum(cell)
    return values


def line(rng: Random, values: list[int], centre: int, reach: int = 3) -> Figure:
    step, voice = centre, []
    for value in values:
        moves = [
            move for move in (-1, -1, -1, -1, 1, 1, 1, 1, -2, 2, 3) if abs(step + move - centre) <= reach
        ]
        step += rng.choice(moves)
        voice.append((value, [step]))
    return voice


def under(rng: Random, bars: int, figure: Figure) -> Figure:
    """A figure of (value, steps above the root) in every bar, on changing roots."""
    roots = [rng.choice(ROOTS) for _ in range(bars)]
    return [(value, [root + step for step in steps]) for root in roots for value, steps in figure]


def solo(rng: Random, beats: int, bars: int) -> list[Figure]:
    return [line(rng, rhythm(rng, beats, bars, EVEN + QUICK), 7)]


def octaves(rng: Random, beats: int, bars: int) -> list[Figure]:
    (tune,) = solo(rng, beats, bars)
    return [[(value, [steps[0] - 7]) for value, steps in tune], tune]


def hymn(rng: Random, beats: int, bars: int) -> list[Figure]:
    values = rhythm(rng, beats, bars, rng.choice((EVEN, SLOW, [[4]])))
    return [line(rng, values, centre, 2) for centre in (-8, -3, 2, 7)[rng.randrange(2) :]]


def repeated_tutti(rng: Random, beats: int, bars: int) -> list[Figure]:
    values = rhythm(rng, beats, 1, EVEN)
    lower = under(rng, bars, [(value, [0, 4, 9]) for value in values])
    return [lower, [(value, [steps[0] + 14]) for value, steps in lower]]


def leaping_tutti(rng: Random, beats: int, bars: int) -> list[Figure]:
    values = rhythm(rng, beats, bars, rng.choice((EVEN, SLOW)))
    chords = [
        under(rng, 1, [(value, rng.choice(([0, 4, 9], [-7, 0, 4, 9], [0, 7, 9], [2, 7])))])[0]
        for value in values
    ]
    return [chords, [(value, [steps[-1] + rng.choice((2, 5))]) for value, steps in chords]]


def thirds(rng: Random, beats: int, bars: int) -> list[Figure]:
    tune = line(rng, rhythm(rng, beats, bars, EVEN), 7)
    return [[(value, [steps[0] - 2]) for value, steps in tune], tune]


def broken_chords(rng: Random, beats: int, bars: int, steps: Sequence[int] = ()) -> list[Figure]:
    value = rng.choice((1, 2))
    steps = steps or rng.choice(((0, 2, 4, 2), (0, 4, 7, 4), (0, 2, 4, 7), (0, 4, 7, 9, 7, 4), (0, 7)))
    figure = [(value, [steps[n % len(steps)]]) for n in range(4 * beats // value)]
    tune = rhythm(rng, beats, bars, rng.choice((SLOW, EVEN, EVEN + QUICK)))
    return [under(rng, bars, figure), line(rng, tune, 11)]


def alberti(rng: Random, beats: int, bars: int) -> list[Figure]:
    return broken_chords(rng, beats, bars, (0, 4, 2, 4))


def waltz(rng: Random, beats: int, bars: int) -> list[Figure]:
    figure = [(4, [-7]), *[(4, [2, 4, 7][rng.randrange(2) :])] * (beats - 1)]
    return [under(rng, bars, figure), line(rng, rhythm(rng, beats, bars, SLOW + QUICK[:2]), 11)]


def held_chords(rng: Random, beats: int, bars: int) -> list[Figure]:
    chord = [0, 2, 4][: rng.choice((1, 3, 3))]
    figure = rng.choice(([(4 * beats, chord)], [(4 * beats, chord)], [(4, chord), (4 * beats - 4, [])]))
    if beats == 4 and rng.random() < 0.4:
        figure = rng.choice(([(8, chord)], [(4, chord), (4, [])])) * 2
    return [under(rng, bars, figure), line(rng, rhythm(rng, beats, bars, (*QUICK, [4])), 9)]


def slow_bass(rng: Random, beats: int, bars: int) -> list[Figure]:
    bass = line(rng, rhythm(rng, beats, bars, ([4 * beats], [8, 4], [8], [4])), -4)
    return [bass, line(rng, rhythm(rng, beats, bars, (*QUICK[:3], [4, 2, 2, 2, 2])), 9)]


def pulsing_chords(rng: Random, beats: int, bars: int) -> list[Figure]:
    chords = under(rng, bars, [(2, [7, 9, 11])] * 2 * beats)
    return [chords, line(rng, rhythm(rng, beats, bars, SLOW[:5]), rng.choice((14, 14, -6)))]


def free_voices(rng: Random, beats: int, bars: int) -> list[Figure]:
    centres = rng.choice(((-4, 7), (-6, 1, 8), (-9, -3, 3, 9)))
    return [line(rng, rhythm(rng, beats, bars, FREE), centre) for centre in centres]


def canon(rng: Random, beats: int, bars: int) -> list[Figure]:
    """Two voices a bar apart, each quick while the other is slow."""
    values = [rhythm(rng, beats, 1, QUICK[:4] if bar % 2 else SLOW[:4]) for bar in range(bars + 1)]
    tune = line(rng, sum(values, []), 9)
    follower = [(value, [steps[0] - 11]) for value, steps in tune[: -len(values[-1])]]
    return [follower, tune[len(values[0]) :]]


KINDS: dict[str, Sequence[Callable[[Random, int, int], list[Figure]]]] = {
    "monophonic": (solo, octaves),
    "homophonic": (hymn, repeated_tutti, leaping_tutti, thirds),
    "melody-with-accompaniment": (alberti, broken_chords, waltz, held_chords, slow_bass, pulsing_chords),
    "contrapuntal": (free_voices, canon),
}


def kern(passages: list[list[Figure]], beats: int, spines: int = 4) -> str:
    """Passages one after another, for strings. The last voice of each is the highest."""
    columns: list[dict[int, str]] = [{} for _ in range(spines)]
    start = 0
    for voices in passages:
        length = sum(value for value, _ in voices[0])
        silent: list[Figure] = [[(4, [])] * (length // 4)] * (spines - len(voices))
        for column, voice in zip(columns, silent + voices, strict=True):
            times = accumulate((value for value, _ in voice), initial=start)
            column.update(zip(times, (_token(*note) for note in voice), strict=False))
        start += length
    rows = [[record] * spines for record in ("**kern", "*ICstr", f"*M{beats}/4")]
    for time in sorted(set().union(*columns)):
        if time % (4 * beats) == 0:
            rows.append([f"={time // (4 * beats) + 1}"] * spines)
        rows.append([column.get(time, ".") for column in columns])
    return "".join("\t".join(row) + "\n" for row in [*rows, ["=="] * spines, ["*-"] * spines])


def _token(value: int, steps: list[int]) -> str:
    names = ["cdefgab"[n % 7] * (n // 7 + 1) if n >= 0 else "CDEFGAB"[n % 7] * -(n // 7) for n in steps]
    return " ".join(VALUES[value] + name for name in names or "r")
