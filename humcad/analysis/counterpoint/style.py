"""Whether a piece is Renaissance polyphony.

A date or a composer in the reference records settles it. Otherwise the piece has to be singable lines, and
then its notation and its habits of part-writing are weighed together. The few notes of a short example say
little, so without signs of old notation it is read as tonal.
"""

import re
from collections.abc import Iterable, Iterator
from math import inf

from humcad.analysis.counterpoint.habits import each_habit
from humcad.analysis.counterpoint.lines import Line, pulse_of, read_lines
from humcad.analysis.counterpoint.style_weights import BIAS, WEIGHTS
from humcad.score.score import Score
from humcad.score.singers import instrument_records
from humcad.score.text import decode

_COMPOSER = re.compile(
    r"(?i)\b(?:josquin|des ?pr[eé][sz]|palestrina|lass(?:us|o)|victoria|byrd|tallis|du ?fay|binchois|"
    r"dunstap?b?le|ockeghem|obrecht|busno[iy]s|isaac|la rue|mouton|brumel|comp[eè]re|senfl|gombert|willaert|"
    r"clemens non papa|morales|guerrero|arcadelt|verdelot|rore|marenzio|wert|gesualdo|sermisy|janequin|"
    r"crecquillon|goudimel|taverner|weelkes|wilbye)\s*$"
)
_EARLIEST, _LAST_BIRTH, _LAST_WORK = 1350, 1565, 1600
_FIRST_TONAL_BIRTH, _FIRST_TONAL_WORK = 1620, 1660
_OLD_PART = re.compile(
    r"""(?i)\*I(?:cant$|calto$|" *(?:superius|(?:dis)?cantus|contra(?:tenor)?|altus|bassus|"""
    r"quint(?:us|o)|vagans)(?![a-z]))"
)
_MENSURATION = re.compile(r"\*met\((?:O|C[|.r]*[0-9/]|C\.)|\*M[23]/[01]$")
_WIDEST_SCORE, _WIDEST_VOICE = 41, 25  # semitones
_MOST_FIFTHS = 16
_MOST_IN_CHORDS = 0.15
_MOST_LINES = 40
_FEWEST_AT_ONCE = 1.2  # notes, on average

# Log odds, beside those of the habits.
_OLD_NOTATION = 5.0
_LONG_NOTES = 1.0
_SHARED_STAVES = -3.0
_LATE_SIGNATURE = -2.0
_SHORT_NOTES = -2.0
_PLAYED = -4.0
_UNLESS_SHOWN = -1.5
# Broken chords and doubled parts are foreign to the style, whatever else the voices do.
_FOREIGN = {"leaps running": 0.4, "leaps from quick notes": 0.42, "parallels": 0.3}
_WHERE_FOREIGN = -3.0
_NOTES_FOR_HABITS = 200


def is_renaissance(score: Score) -> bool:
    dated = _by_records(score)
    if dated is not None:
        return dated
    lines = singable_lines(score)
    if not lines:
        return False
    pulse = pulse_of(score)
    trust = min(len(score.note_table.midi) / _NOTES_FOR_HABITS, 1)
    otherwise = (1 - trust) * _UNLESS_SHOWN + _by_notation(score, lines, pulse)
    return all(trust * odds + otherwise > 0 for odds in _best_odds(each_habit(score, lines, pulse)))


def _best_odds(habits: Iterable[tuple[str, float]]) -> Iterator[float]:
    """After each habit, the most that the log odds can still come to; in the end, what they are."""
    odds, ceiling = BIAS + sum(max(weight, 0) for weight in WEIGHTS.values()), inf
    for name, value in habits:
        odds += WEIGHTS[name] * value - max(WEIGHTS[name], 0)
        if value > _FOREIGN.get(name, inf):
            ceiling = _WHERE_FOREIGN
        yield min(odds, ceiling)


def _by_notation(score: Score, lines: list[Line], pulse: float) -> float:
    """An edition may transpose the music, shorten its notes or give it to a keyboard, but most do not."""
    sharps = [count for own in score.signatures for _, count in own]
    return (
        _OLD_NOTATION * _old_signs(score)
        + _LONG_NOTES * (pulse >= 2 * score.resolution)
        + _SHORT_NOTES * (pulse < score.resolution)
        + _PLAYED * (not score.sung_parts and any(map(instrument_records, score.records)))
        + _SHARED_STAVES * (len(lines) > len(score.parts))
        + _LATE_SIGNATURE * any(count > 0 or count < -2 for count in sharps)
    )


def singable_lines(score: Score) -> list[Line]:
    """The piece's lines if there are several and each could be a voice, else none."""
    if score.is_single_line:
        return []
    table = score.note_table
    if _range(table.midi) > _WIDEST_SCORE or _range(table.fifths) > _MOST_FIFTHS:
        return []
    lines = read_lines(score)
    in_chords = 1 - sum(len(line.note) for line in lines) / len(table.midi)
    singable = in_chords <= _MOST_IN_CHORDS and all(_range(line.midi) <= _WIDEST_VOICE for line in lines)
    together = sum(table.end) - sum(table.onset) >= _FEWEST_AT_ONCE * (max(table.end) - table.onset[0])
    return lines if singable and together and 1 < len(lines) <= _MOST_LINES else []


def _range(values: list[int]) -> int:
    return max(values) - min(values)


def _by_records(score: Score) -> bool | None:
    """None where they do not say, as for Monteverdi's generation, who wrote in both ways."""
    composed, born = (_first_year(score.piece.reference(key)) for key in ("ODT", "CDT"))
    if composed >= _FIRST_TONAL_WORK or born >= _FIRST_TONAL_BIRTH:
        return False
    if _EARLIEST <= composed <= _LAST_WORK or _EARLIEST <= born <= _LAST_BIRTH:
        return None if "chorale" in (score.piece.reference("AGN") or "").lower() else True
    composer = decode(score.piece.reference("COM") or "")
    # A hymnal's credit, such as "Music: after Palestrina, 1861", names a source and no composer.
    return True if ":" not in composer and _COMPOSER.search(re.split("[,(?/]", composer)[0]) else None


def _first_year(record: str | None) -> int:
    match = re.search(r"(?<![0-9])[12][0-9]{3}(?![0-9])", record or "")
    return int(match[0]) if match else 0


def _old_signs(score: Score) -> bool:
    """Mensuration signs, bars of breves, or the old names of the voices."""
    return any(
        _OLD_PART.match(token) or _MENSURATION.match(token) for own in score.records for _, token in own
    )
