"""`--analysis`: an analyst's RomanText as the `**harm` of its score."""

from bisect import bisect_right
from math import gcd

from humcad.formats.romantext.placing import place_chords
from humcad.formats.romantext.reading import MOST_BYTES, AnalystsChord, read_romantext
from humcad.humdrum.edit import Edit, Spine, write
from humcad.humdrum.errors import InputError
from humcad.humdrum.piece import DATA
from humcad.score.score import Score

_MOST_NULL_LINES = 24


def with_analysis(text: str, path: str) -> tuple[str, list[str]]:
    """The piece with the spine added, and a message about any chords that have no place in it."""
    try:
        return _joined(text, path)
    except InputError as error:
        raise InputError(f"{path}: {error.cause}") from None


def _joined(text: str, path: str) -> tuple[str, list[str]]:
    score = Score.from_text(text)
    with open(path, "rb") as file:
        placed, lost = place_chords(score, read_romantext(file.read(MOST_BYTES + 1)))
    if len(lost) > len(placed):
        raise InputError(f"the analysis does not fit the score, which has no place for m{lost[0].bar}")
    score = Score.from_text(_with_lines_at(score, set(placed)))
    lines = {score.times[line]: line for line in score.piece.lines_of(DATA)}
    tokens, records = {}, {}
    last: AnalystsChord | None = None
    for tick, chord in sorted(placed.items()):
        line = lines[min(lines, key=lambda time: abs(time - tick))] if tick not in lines else lines[tick]
        if not last or chord.key != last.key:
            records[line] = "*" + chord.key.name
        if not last or (chord.key, chord.label) != (last.key, last.label):
            tokens[line] = chord.label
        last = chord
    spine = Spine("harm", tokens, records=records)
    messages = [
        f"not written: chord at no bar or beat of the score, first m{each.bar} ({len(lost)})"
        for each in lost[:1]
    ]
    return write(score.piece, Edit([spine])), messages


def _with_lines_at(score: Score, ticks: set[int]) -> str:
    """A chord may change under held notes. Lines of null tokens share out the time, so enough are added."""
    piece = score.piece
    data = piece.lines_of(DATA)
    times = [score.times[line] for line in data]
    missing: dict[int, list[int]] = {}
    for tick in ticks.difference(times):
        missing.setdefault(bisect_right(times, tick) - 1, []).append(tick)
    lines = list(map(str.__add__, piece.lines, piece.ends))
    for place, own in missing.items():
        start, end = times[place], times[place + 1] if place + 1 < len(times) else score.end
        count = (end - start) // gcd(end - start, *(tick - start for tick in own)) - 1
        if count <= _MOST_NULL_LINES:
            lines[data[place]] += ("\t".join("." * len(piece.rows[data[place]])) + "\n") * count
    return "".join(lines)
