"""The signs that change the order of performance: repeat bars, endings, section labels and printed words."""

import re
from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from humcad.humdrum.piece import DATA, Piece
from humcad.lookups import Memo
from humcad.score.bars import Bar, ends_section
from humcad.score.events import Events
from humcad.score.text import decode
from humcad.score.tokens import REST

FINE, DA_CAPO, DAL_SEGNO, SEGNO, TO_CODA, CODA = "Fine", "D.C.", "D.S.", "Segno", "To Coda", "Coda"
REFRAIN = "refrain"  # in the text of a jump, after which the music goes on

# Each must match the whole of a text, so that a remark which mentions a jump is not one.
_HOW_FAR = r"( (al?|alla|senza|con|e poi|poi|sin|sino|fino|dal|ma|from|with|without|to|bis|tot|ad)\b.{0,40})?"
_DA_CAPO, _DAL_SEGNO = r"(d ?c|da ?capo)", r"(d ?s|dal ?s[ei]gno|dal \U0001d10b)"
_CODA_SIGN = r"[\U0001d10c⊕]"
_LAST_TIME = r"(last|2nd|second) time"
_WORDS = {
    FINE: rf"(il )?(fine?|ende?|einde)( (on|after) ({_DA_CAPO}|{_DAL_SEGNO})| \w+ time)?",
    DAL_SEGNO: rf"({_DAL_SEGNO}|al segno|{_DA_CAPO} (dal|al|a) ?segno){_HOW_FAR}",
    DA_CAPO: rf"(\w+ )?{_DA_CAPO}{_HOW_FAR}",
    SEGNO: r"segno|\U0001d10b",
    TO_CODA: rf"({_LAST_TIME},? )?((go )?to( the)?|al|alla|da|zur|[aà] la|naar( de)?) (coda|{_CODA_SIGN})"
    rf"( {_CODA_SIGN}| on ({_DA_CAPO}|{_DAL_SEGNO})| {_LAST_TIME})?",
    CODA: rf"coda|{_CODA_SIGN}( coda)?",
}
# A printed jump may have more words round it, as in "Menuetto I da capo" and "D.S. for chorus".
_IN_PRINT = {DAL_SEGNO: _DAL_SEGNO, DA_CAPO: _DA_CAPO}
_ONLY_MENTIONED = (
    rf"\b(on|after|before|in|at|for|the|no|not|without|senza|nel|ohne|beim) ({_DA_CAPO}|{_DAL_SEGNO})\b"
)
_REFRAIN = r"(refrain|refrein|chorus|kehrvers|kehrreim|ritornello|estribillo)"
_TO_REFRAIN = rf"(((go |back |return )?to|repeat)( the)?|au|al|zum|naar( het)?) {_REFRAIN}"
_VERSE = r"(verses?|stanzas?|couplets?|strophen?|strofe)( [0-9].{0,20})?"
_ANY_WORD = (
    r"(?i)fin|\bend|einde|d\. ?[cs]|\bd ?[cs]\b|capo|s[ei]gno|coda|\U0001d10b|\U0001d10c|⊕|&#|t=[1-9]|olta|"
    rf"{_REFRAIN}|verse|stanza|couplet|stro[pf]"
)
_ENDS_REPEAT = r":[|!:]|(?<![|!:]): *(?:\t|$)"
_STARTS_REPEAT = r"[|!:]:"
_ENDING = (
    r"(?i)(?:ending|volta) ?([1-9](?:\.?[,-] ?[1-9])*)\.?|([1-9])(?:st|nd|rd|th|ma|da|za|a) (?:ending|volta)"
)
_ORDINALS = {
    "first": "1st",
    "second": "2nd",
    "third": "3rd",
    "prima": "1ma",
    "seconda": "2da",
    "terza": "3za",
}


class JumpSign(NamedTuple):
    """A printed word or sign, at the tick where it takes effect. `text` is in lower case, without stops."""

    time: int
    kind: str
    text: str


class RepeatSigns(NamedTuple):
    """All in ticks and in written order.

    endings   where each starts, and the times through at which it is played
    labels    where each section starts
    sections  the labels in the order of the expansion list `*>[A,A,B]`
    """

    starts: list[int]
    ends: list[int]
    endings: list[tuple[int, list[int]]]
    labels: list[tuple[int, str]]
    sections: list[str]
    directions: list[JumpSign]


def read_repeat_signs(piece: Piece, events: Events, times: list[int], bars: list[Bar]) -> RepeatSigns:
    signs = RepeatSigns([], [], [], [], [], [])
    lines = piece.lines
    for line in [line for line in piece.lines_of("=") if ":" in lines[line]]:
        ends, starts = _repeat_dots(lines[line])
        if ends:
            signs.ends.append(times[line])
        if starts:
            signs.starts.append(times[line])
    for line in piece.lines_of("*") if ">" in piece.text else ():
        if "*>" in piece.lines[line]:
            label = next((token[2:] for token in piece.row(line) if token.startswith("*>")), "")
            if label.startswith("[") and not signs.sections:
                signs.sections.extend(name.strip() for name in label.strip("[]").split(","))
            elif label and "[" not in label:
                signs.labels.append((times[line], label))
    texts = _texts(piece)
    if not texts and not signs.labels:
        return signs
    signs.endings.extend(_labelled_endings(signs.labels))
    captions = list(signs.labels)
    returns: set[int] = set()
    for line, text, is_printed in texts:
        captions += [(times[line], text)] * is_printed
        if passes := _ending_numbers(text):
            signs.endings.append((times[line], passes))
        elif kind := direction_kind(text, is_printed):
            direction = JumpSign(_takes_effect(piece, events, times, bars, line, kind), kind, text)
            if not any(direction[:2] == other[:2] for other in signs.directions[-8:]):
                signs.directions.append(direction)
        elif leads_to_refrain(text):
            returns.add(_takes_effect(piece, events, times, bars, line, DAL_SEGNO))
    if any(sign.kind in (DA_CAPO, DAL_SEGNO) for sign in signs.directions):
        for number, (time, kind, text) in enumerate(signs.directions):
            if time in returns and kind in (DA_CAPO, DAL_SEGNO):
                signs.directions[number] = JumpSign(time, kind, f"{REFRAIN} {text}")
    elif returns:
        names = [(time, label.lower()) for time, label in signs.labels]
        names += [(times[line], text) for line, text, _ in texts]
        signs.directions.extend(_jumps_to_refrain(sorted(returns), sorted(names), bars))
    signs.endings.extend(() if signs.endings else _numbered_endings(captions, signs))
    signs.endings[:] = sorted(dict(signs.endings).items())
    signs.directions.sort()
    return signs


@lru_cache(maxsize=1024)
def _repeat_dots(barlines: str) -> tuple[bool, bool]:
    """Whether a record of barlines ends a repeat, and whether it starts one."""
    return bool(re.search(_ENDS_REPEAT, barlines)), bool(re.search(_STARTS_REPEAT, barlines))


@lru_cache(maxsize=256)
def direction_kind(text: str, is_printed: bool = True) -> str | None:
    """Which sign a printed text, or a comment, is, if any.

    >>> direction_kind("D.C. al Fine"), direction_kind("(FIN.)"), direction_kind("a fine tune")
    ('D.C.', 'Fine', None)
    >>> direction_kind("D.S. for chorus"), direction_kind("Tacet on D.C.")
    ('D.S.', None)
    """
    plain = _plain(text)
    kind = next((kind for kind, words in _WORDS.items() if re.fullmatch(words, plain)), None)
    if kind in (None, DA_CAPO) and re.search(_ONLY_MENTIONED, plain):
        return None
    if kind or not is_printed:
        return kind
    found = (
        own for own, words in _IN_PRINT.items() if re.fullmatch(rf"(\S+ ){{0,3}}{words}\b.{{0,40}}", plain)
    )
    return next(found, None)


def leads_to_refrain(text: str) -> bool:
    """
    >>> leads_to_refrain("To Refrain"), leads_to_refrain("(Au refrain.)"), leads_to_refrain("Refrain")
    (True, True, False)
    """
    return bool(re.fullmatch(_TO_REFRAIN, _plain(text)))


def _jumps_to_refrain(returns: list[int], names: list[tuple[int, str]], bars: list[Bar]) -> list[JumpSign]:
    """The D.C. or D.S. that each "To Refrain" stands for. A refrain without a heading opens the piece."""
    start = next((time for time, name in names if re.fullmatch(_REFRAIN, name)), None)
    if start is None:
        start, returns = 0, [time for time in returns if time == bars[-1].end]
    kind = DAL_SEGNO if start else DA_CAPO
    jumps = [JumpSign(time, kind, f"{REFRAIN} al fine") for time in returns if time > start]
    if not jumps:
        return []
    verses = [time for time, name in names if start < time < jumps[0].time and re.fullmatch(_VERSE, name)]
    edges = [JumpSign(start, SEGNO, "")] * bool(start) + [JumpSign(time, FINE, "") for time in verses[:1]]
    return edges + jumps


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[.:()\[\]]|</?\w+>|\\n", " ", text.lower()).split())


def _texts(piece: Piece) -> list[tuple[int, str, bool]]:
    """The comments among the notes that may be directions, or their `t=`, and whether each is printed."""
    lines = piece.lines
    return [(line, *text) for line in piece.remarks() for text in _TEXTS[lines[line]]]


def _texts_in(record: str) -> list[tuple[str, bool]]:
    if record[:3] == "!!!" or not re.search(_ANY_WORD, record):
        return []
    found = []
    for comment in dict.fromkeys(record.split("\t")):
        layout = re.match(r"!+LO:(?:.*?:)?t=([^:]*)", comment)
        found.append((_plain(decode(layout[1] if layout else comment.lstrip("!"))), bool(layout)))
    return found


_TEXTS = Memo(_texts_in, 1024)


def _ending_numbers(text: str) -> list[int]:
    """
    >>> _ending_numbers("ending 1-3"), _ending_numbers("2nd ending"), _ending_numbers("ending 1, 3")
    ([1, 2, 3], [2], [1, 3])
    """
    ordinal, space, rest = text.replace(" ,", ",").partition(" ")
    match = re.fullmatch(_ENDING, _ORDINALS.get(ordinal.lower(), ordinal) + space + rest)
    numbers = [int(digit) for digit in re.findall("[1-9]", match[0])] if match else []
    return list(range(numbers[0], numbers[-1] + 1)) if numbers and "-" in text else numbers


def _labelled_endings(labels: list[tuple[int, str]]) -> list[tuple[int, list[int]]]:
    """`A1` and `A2` after `A` are its endings."""
    endings = []
    strain = None
    for time, label in labels:
        if label[:-1] == strain and label[-1] in "123456789":
            endings.append((time, [int(label[-1])]))
        elif passes := _ending_numbers(label):
            endings.append((time, passes))
        else:
            strain = label
    return endings


def _numbered_endings(captions: list[tuple[int, str]], signs: RepeatSigns) -> list[tuple[int, list[int]]]:
    """A bare `1` inside a repeated strain and a `2` right after it. Elsewhere they number sections."""
    numbers = sorted({(time, text.rstrip(".")) for time, text in captions if text.rstrip(".") in ("1", "2")})
    strains, closes = {0, *signs.starts, *signs.ends}, set(signs.ends)
    return [
        ending
        for (first, one), (second, two) in pairwise(numbers)
        if (one, two) == ("1", "2")
        and second in closes
        and first not in strains
        and second not in signs.starts
        for ending in ((first, [1]), (second, [2]))
    ]


def _takes_effect(
    piece: Piece, events: Events, times: list[int], bars: list[Bar], line: int, kind: str
) -> int:
    """A word stands at a note, but one that closes a section means the barline or the end of that note."""
    time = times[line]
    after = bisect_left(events.line, line)
    # The Meertens collections flag a note with ?, and put their comment after it.
    follows_note = after > 0 and "?" in events.text[after - 1] and not piece.lines[line].startswith("!LO")
    at_barline = next((own for own in piece.kinds[line : line + 40] if own in (DATA, "=")), "=") == "="
    if kind in (SEGNO, CODA):
        closes = time == bars[-1].end or (follows_note and "}" in events.text[after - 1])
        return events.onset[after - 1] if follows_note and not closes else time
    if at_barline:
        return time
    number = bisect_right(bars, time, key=lambda bar: bar.start) - 1
    bar = bars[number]
    if kind == FINE and follows_note:
        rest_of_bar = range(after, bisect_left(events.onset, bar.end))
        return bar.end if all(events.flags[event] & REST for event in rest_of_bar) else time
    is_last = bar is bars[-1]
    if (ends_section(bar.closing) or is_last) and not (kind == FINE and is_last):
        return bar.end
    if time == bar.start and number and ends_section(bars[number - 1].closing):
        return time
    if kind == FINE and after < len(events.line):
        under = range(after, bisect_right(events.line, events.line[after]))
        return min(time + max(events.duration[event] for event in under), bar.end)
    return bar.end
