"""Before a query is read: words of character are set aside, and a noun that is left unsaid is supplied."""

from collections.abc import Sequence
from itertools import pairwise

from humcad.query.parsing.lexicon import singular
from humcad.query.parsing.rewriting import fits, matches
from humcad.query.parsing.scanner import Token

_COUNTABLE = "section|line|bar|note|chord|cadence|instrument=violin|instrument=oboe|instrument=flute|leap"
# After these, "the second" is no interval.
_BEFORE_AN_ELLIPSIS = "link=as|link=by|of|compare|above|then|after|with|imitation|repeated|doubling|and|or|to"
_AFTER_AN_ELLIPSIS = "edge|comma|in|on|at|number=1|link=is|link=does|article=a|article=an|filler|during"


def without_epithets(text: str, terminals: Sequence[Token]) -> tuple[str, tuple[str, ...]]:
    """The query with spaces for such words as "dramatic", and those words."""
    epithets = [
        each for at, each in enumerate(terminals) if each.kind == "epithet" or _is_idly_short(terminals, at)
    ]
    for each in epithets:
        end = each.end + text[each.end :].startswith(",")
        text = text[: each.start] + " " * (end - each.start) + text[end:]
    return text, tuple(each.text for each in epithets)


def aside(terminals: Sequence[Token]) -> Token | None:
    """The comma before a clause that only comments, as in "the A natural, which signals the new key"."""
    starts_with_a_setting = any(
        fits(each, "in|on|at|during|between|after|from|bar|frame=what") for each in terminals[:1]
    )
    commas = (
        each
        for at, each in enumerate(terminals)
        if matches("comma link=which !section|line|bar|note|chord|word|cadence|key|interval", terminals, at)
    )
    return None if starts_with_a_setting else next(commas, None)


def without_afterthought(text: str, terminals: Sequence[Token]) -> str:
    """Without an instruction at the end, as in "find a trill and give its bar"."""
    start = len(terminals)
    while start and fits(terminals[start - 1], "frame|filler|and|comma|open|close"):
        start -= 1
    idle = next((at for at in range(start, len(terminals)) if terminals[at].kind != "close"), len(terminals))
    is_one = start and any(each.kind == "frame" and each.value != "count" for each in terminals[idle:])
    return text[: terminals[idle].start] if is_one else text


def _is_idly_short(terminals: Sequence[Token], at: int) -> bool:
    """A short note is one of a quaver or less, and "long-short" is a rhythm."""
    if matches("long >device=pedal|shape|dynamic|device=melisma", terminals, at):
        return True
    return matches("short !note|rest|dash|long", terminals, at) and not matches(
        "<dash|long short", terminals, at
    )


def unsaid_noun(terminals: Sequence[Token]) -> tuple[int, int, str] | None:
    """Where "the same tune as the first" leaves a noun out, as a stretch to replace, and the noun."""
    padded = [*terminals, None]
    for at in range(2, len(terminals)):
        before, word, following = terminals[at - 2], terminals[at], padded[at + 1]
        has_article = fits(terminals[at - 1], "article=the") or terminals[at - 1].text.endswith("'s")
        if not (has_article and fits(word, "ordinal|last|extreme") and fits(following, _AFTER_AN_ELLIPSIS)):
            continue
        is_one = following is not None and following.text.lower() == "one"
        if not (
            is_one
            or fits(before, _BEFORE_AN_ELLIPSIS + "|unknown=than|unknown=like")
            or word.kind == "extreme"
            and not fits(terminals[at - 1], "article")
        ):
            continue
        nouns = [each for each in terminals[:at] if fits(each, _COUNTABLE)]
        nouns = [
            each for one, each in pairwise(terminals[:at]) if one.kind == word.kind and each in nouns
        ] or nouns
        if nouns and (is_one or _is_a_rank(word, nouns[-1], terminals[:at])):
            noun = singular(nouns[-1].text.lower().removesuffix("'s"))
            return word.end, following.end if following and is_one else word.end, f" {noun}"
    return None


def _is_a_rank(word: Token, noun: Token, earlier: Sequence[Token]) -> bool:
    """ "The final" is a note, and "the third" may be an interval or a member of a chord."""
    if word.kind != "ordinal" or word.value == 1:
        return word.text.lower() != "final" and " " not in word.text
    is_numbered = fits(earlier[earlier.index(noun) - 1], "ordinal") and word.value < 3
    return (
        fits(noun, "section|line|bar")
        and not fits(earlier[-2], "with|above")
        or is_numbered
        or fits(earlier[-3], "device=rhyme")
    )
