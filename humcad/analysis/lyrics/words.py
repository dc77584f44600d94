"""Words from the tokens of a lyric spine, and the notes on which they end.

A hyphen on either side of a gap joins two syllables, and a tilde joins them with a compound's own hyphen.
So does a hyphen before the gap alone (`dis-`, `moi`), in a verse whose other words have one on both sides.
After a comma, such a hyphen is a dash, and a capital starts a word whatever the hyphens.
A space or `_` inside a token parts words that share a note. `|` holds a syllable, and `%` is silence.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from humcad.lookups import Memo, new_tuple
from humcad.score.bars import ends_section
from humcad.score.score import Score
from humcad.score.tokens import GRACE, REST, TIED_FROM
from humcad.score.verses import Verse

_APOSTROPHES = str.maketrans("’‘ʼ`´‐‑", "'''''--")
# Most songs do without these, so they are not compiled at every start.
_BETWEEN_WORDS = r"[\s_‿]+|(?<=[—–])(?=\w)|(?<=--)(?=\w)"
_NOT_IN_WORDS = r"[^\w\u0300-\u036f'-]|\d"
_VERSE_NUMBER = r"\(?[0-9]{1,2}[.)]"
_STOPS = ",;:!?"
_SILENCE = "%"
_MOST_SYLLABLES = 40  # a spine of nothing but hyphens is not one endless word
_LONGEST_MELISMA_BESIDE_WORDS = 2


class Word(NamedTuple):
    """
    text       in lower case, with its letters, apostrophes and a compound's hyphens only
    written    with its capitals and punctuation
    syllables  the plain text of each part that is sung to a note of its own
    lines      the line of each syllable
    """

    text: str
    written: str
    syllables: tuple[str, ...]
    lines: tuple[int, ...]


# A plain tuple, which unpacks faster: the text, as written, and alone in a tuple; whether it continues a word
# and whether that goes on; whether a compound's hyphen stands before it and after it.
_Syllable = tuple[str, str, tuple[str], bool, bool, bool, bool]


def words_of(score: Score, verse: Verse) -> list[Word]:
    """The words of one of the score's own verses, which are read only once."""
    key = "words", verse.track
    if key not in score.kept:
        score.kept[key] = read_words(verse)
    return score.kept[key]


def read_words(verse: Verse) -> list[Word]:
    """
    >>> verse = Verse(1, 0, [1, 2, 3, 4], ["Lu-", "-na e", "half~", "~mast!"], None, [])
    >>> [(word.text, word.written, word.lines) for word in read_words(verse)]
    [('luna', 'Luna', (1, 2)), ('e', 'e', (2,)), ('half-mast', 'half-mast!', (3, 4))]
    """
    words: list[Word] = []
    is_open = hyphen = False
    marks_both_sides = "\t-" in "\t".join(verse.texts)
    # The word that is being read.
    whole = spelt = ""
    parts: tuple[str, ...] = ()
    lines: tuple[int, ...] = ()
    for line, syllables in zip(verse.lines, map(_SYLLABLES.__getitem__, verse.texts), strict=True):
        for text, written, alone, continues, goes_on, hyphen_before, hyphen_after in syllables:
            if not text:
                spelt += written
                continue
            joins = (is_open or continues) and 0 < len(lines) < _MOST_SYLLABLES
            if joins and spelt[-1] in _STOPS:
                is_dash = marks_both_sides and not (continues or hyphen or hyphen_before)
                joins = not (is_dash or written[0].isupper())
            if joins:
                if hyphen or hyphen_before or (marks_both_sides and not continues):
                    text, written = "-" + text, "-" + written
                whole += text
                spelt += written
                parts += alone
                lines += (line,)
            else:
                if lines:
                    words.append(new_tuple(Word, (whole, spelt, parts, lines)))
                whole, spelt, parts, lines = text, written, alone, (line,)
            is_open, hyphen = goes_on, hyphen_after
    if lines:
        words.append(new_tuple(Word, (whole, spelt, parts, lines)))
    return words


def _read_token(token: str) -> tuple[_Syllable, ...]:
    written = token.strip("-")
    letters = written if "--" in token else written.rstrip(_STOPS + ".")
    if letters.isalpha() or (token.isascii() and letters.replace("'", "").isalpha()):
        text = letters.lower()
        return ((text, written, (text,), token[0] == "-", token[-1] == "-", False, False),)
    if " " in token and token.isascii():
        return tuple(syllable for part in token.split() for syllable in _SYLLABLES[part])
    syllables: list[_Syllable] = []
    for part in re.split(
        _BETWEEN_WORDS, token.translate(_APOSTROPHES).replace("|", "").replace(_SILENCE, "")
    ):
        text = re.sub(_NOT_IN_WORDS, "", part.lower().replace("~", "-"))
        # Two hyphens are a dash.
        continues, goes_on = text[:1] == "-" != text[1:2], text[-1:] == "-" != text[-2:-1]
        text = text.strip("-") if text.strip("-'") else ""
        written = part.strip("-~").replace("~", "-") if text else part
        if part and (text or not re.fullmatch(_VERSE_NUMBER, part)):
            syllables.append((text, written, (text,), continues, goes_on, part[0] == "~", part[-1] == "~"))
    return tuple(syllables)


_SYLLABLES = Memo(_read_token, 1 << 16)


def last_note_lines(score: Score, verse: Verse, words: list[Word], chosen: Iterable[int]) -> list[int]:
    """For the chosen words, the line of the last note struck: the end of the last syllable's melisma."""
    lines = []
    for number in chosen:
        line = words[number].lines[-1]
        is_last = number + 1 == len(words)
        stop = len(score.piece.kinds) if is_last else words[number + 1].lines[0]
        has_more = stop - line > 1 and 1 in score.piece.is_data[line + 1 : stop]
        lines.append(_melisma_end(score, verse, line, stop, is_last) if has_more else line)
    return lines


def _melisma_end(score: Score, verse: Verse, start: int, stop: int, is_last: bool) -> int:
    """A melisma ends at a rest, at silence, at a section's end, and where only other verses go on."""
    events = score.events
    struck = []
    for event in range(bisect_right(events.line, start), bisect_left(events.line, stop)):
        if events.part[event] == verse.part and not events.layer[event]:
            if events.flags[event] & REST:
                break
            is_held = events.flags[event] & TIED_FROM and event in score.ties.first
            if not events.flags[event] & GRACE and not is_held:
                struck.append(events.line[event])
    if not struck:
        return start
    kinds, records = score.piece.kinds, score.piece.lines
    limits = [line for line in range(start, struck[-1]) if kinds[line] == "=" and ends_section(records[line])]
    limits += [verse.lines[n] for n in _between(verse, start, stop) if _SILENCE in verse.texts[n]]
    for other in score.verses:
        if other.part == verse.part and other is not verse:
            sung = [n for n in _between(other, start, stop) if other.texts[n].strip("|%_")]
            if len(sung) > _LONGEST_MELISMA_BESIDE_WORDS or (sung and is_last and len(sung) > 1):
                limits.append(other.lines[sung[0]])
    count = bisect_left(struck, min(limits, default=stop))
    return struck[count - 1] if count else start


def _between(verse: Verse, start: int, stop: int) -> range:
    return range(bisect_right(verse.lines, start), bisect_left(verse.lines, stop))
