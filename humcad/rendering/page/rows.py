"""What the page's list says of each piece, and what its search reads."""

import re
from collections import defaultdict
from collections.abc import Sequence

from humcad.analysis.confidence import split_confidence
from humcad.analysis.lyrics.words import read_words
from humcad.rendering.annotations import Annotations, degree_text
from humcad.rendering.numerals import key_name
from humcad.score.score import Score
from humcad.score.text import decode


def cells(score: Score, notes: Annotations) -> dict[str, object]:
    piece = score.piece
    meter = score.bars[0].meter
    found: dict[str, object] = {
        "title": ": ".join(filter(None, (score.title, decode(score.piece.reference("OMD") or "")))),
        "composer": decode(piece.reference("COM") or ""),
        "key": key_name(score.home_key),
        "meter": meter.name if meter else "",
        "notes": len(score.note_table.event),
    }
    if (track := score.analysis("cadence")) is not None:
        cadences = [degree_text(split_confidence(decode(token))[0]) for _, token in piece.tokens(track)]
        found |= {"phrases": len(cadences), "cadences": " ".join(cadences)}
    if score.analysis("camerata") is not None:
        found["matches"] = len(notes.matches)
    if doubts := notes.doubts():
        found["doubts"] = len(doubts)
    return found


def lyrics(score: Score) -> str:
    return " ".join(word.written for verse in score.verses for word in read_words(verse))


def without_folders(paths: Sequence[str]) -> list[str]:
    """Each file's own name, with no more of its folder than tells it from a namesake.

    >>> without_folders(["/home/me/a/1.krn", "/home/me/b/1.krn", "/home/me/b/2.krn"])
    ['a/1.krn', 'b/1.krn', '2.krn']
    """
    steps = {path: tuple(re.split(r"[/\\]+", path)) for path in paths}
    sharing: dict[tuple[str, ...], int] = defaultdict(int)
    for own in set(steps.values()):
        for start in range(len(own)):
            sharing[own[start:]] += 1

    def shortest(own: tuple[str, ...]) -> str:
        endings = (own[start:] for start in reversed(range(len(own))))
        return "/".join(next((ending for ending in endings if sharing[ending] == 1), own))

    return [shortest(steps[path]) for path in paths]
