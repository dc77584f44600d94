"""Invented polyphony, written a voice at a time."""

import re
from fractions import Fraction

from humcad.score.score import Score
from humcad.score.tokens import read_value


def polyphony(*voices, names=(), heading="", meter="4/2"):
    """From the lowest voice, each as "1d 2f=la": a syllable follows `=`. No note may cross a barline."""
    count, unit = meter.split("/")
    bar = int(count) * Fraction(*read_value(unit))
    spines = []
    for number, voice in enumerate(voices):
        time, notes, words = 0, {}, {}
        for token in voice.split():
            notes[time], _, syllable = token.partition("=")
            words[time] = syllable or "."
            time += Fraction(*read_value(token))
        spines.append((["**kern", f'*I"{names[number]}' if names else "*", f"*M{meter}"], notes))
        if "=" in voice:
            spines.append((["**text", "*", "*"], words))
    rows = list(zip(*(records for records, _ in spines), strict=True))
    for time in sorted({time for _, tokens in spines for time in tokens}):
        if not time % bar:
            rows.append([f"={time // bar + 1}"] * len(spines))
        rows.append([tokens.get(time, ".") for _, tokens in spines])
    rows += [["=="] * len(spines), ["*-"] * len(spines)]
    return heading + "".join("\t".join(row) + "\n" for row in rows if set(row) != {"*"})


def score_of(*voices, **options):
    return Score.from_text(polyphony(*voices, **options))


def halved(text):
    """The same music in notes of half the value."""
    text = re.sub(r"(?m)(?:^|(?<=[\t\[]))[0-9]+", lambda value: str(2 * int(value[0]) or 1), text)
    return re.sub(r"(\*M[0-9]+/)([0-9]+)", lambda meter: f"{meter[1]}{2 * int(meter[2])}", text)
