"""Making the marks on the two sides of each gap between syllables agree.

MusicXML and MEI say of each syllable where it stands in its word, and editors leave these marks stale as the
text is corrected. A page shows a hyphen only after a syllable whose word goes on, so that is the mark that
somebody has checked. Readers give a mark as `JOINER`, to tell it from a hyphen that was typed.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise

from humcad.formats.notation import Barring
from humcad.formats.sheet import VerseKey, WrittenStaff
from humcad.formats.signs import JOINER

_STOP = re.compile(r"[,;:!?]$|(?<!\.)\.$")

# The count of repeat signs and endings before it, and the syllables of its note.
_Sung = tuple[int, dict[VerseKey, str]]


def mend_hyphens(staff: WrittenStaff, bars: Sequence[Barring]) -> None:
    """Across a repeat sign or the edge of an ending, a word may go on from elsewhere, so marks stay."""
    seams = (":" in left.right + right.left or left.passes != right.passes for left, right in pairwise(bars))
    verses: dict[VerseKey, list[_Sung]] = defaultdict(list)
    for section, cell in zip(accumulate(seams, initial=0), staff.cells, strict=False):
        sung = [(onset, own) for layer in cell.layers for onset, _, _, own in layer if own]
        for _, syllables in sorted(sung, key=lambda pair: pair[0]):
            for verse in syllables:
                verses[verse].append((section, syllables))
    for verse, notes in verses.items():
        for (section, left), (following, right) in pairwise(_without_fillers(verse, notes)):
            if section == following:
                left[verse], right[verse] = _agreed(left[verse], right[verse])
        for _, syllables in notes:
            if verse in syllables:
                syllables[verse] = syllables[verse].replace(JOINER, "-")


def _without_fillers(verse: VerseKey, notes: list[_Sung]) -> list[_Sung]:
    """A hyphen typed under a note of its own, in mid-word, only draws the word out."""
    kept: list[_Sung] = []
    fillers: list[_Sung] = []
    for note in notes:
        text = note[1][verse].lstrip(JOINER)
        if not text.strip("- " + JOINER):
            fillers.append(note)
            continue
        before = kept[-1][1][verse].rstrip("-" + JOINER) if kept and fillers else ""
        if before.rstrip("'’")[-1:].isalpha() and text.lstrip("-")[0].islower():
            kept[-1][1][verse] = before + JOINER
            for _, syllables in fillers:
                del syllables[verse]
        fillers = []
        kept.append(note)
    return kept


def _agreed(left: str, right: str) -> tuple[str, str]:
    """
    >>> _agreed("im", JOINER + "Haus"), _agreed("Hau" + JOINER, "se") == ("Hau" + JOINER, JOINER + "se")
    (('im', 'Haus'), True)
    """
    if left.endswith(("-", JOINER)) and right.startswith("- "):
        return left, "-" + right[2:]
    if left.endswith("-") or right.startswith("-"):
        return left, right
    stem, rest = left.removesuffix(JOINER), right.removeprefix(JOINER)
    return (left, JOINER + rest) if stem != left and not _STOP.search(stem) else (stem, rest)
