"""Before a query is read: words of character are set aside, and a noun that is left unsaid is supplied."""

from itertools import pairwise

from humcad.query.parsing.lexicon import singular
from humcad.query.parsing.rewriting import fits
from humcad.query.parsing.scanner import Token

_COUNTABLE = "section|line|bar|note|chord|cadence|instrument=violin|instrument=oboe|instrument=flute|leap"
# After these, "the second" is no interval.
_BEFORE_AN_ELLIPSIS = "link=as|link=by|of|compare|above|then|after|with|imitation|repeated|doubling|and|or|to"
_AFTER_AN_ELLIPSIS = "edge|comma|in|on|at|number=1|link=is|link=does|article=a|article=an|filler|during"


def without_epithets(text: str, terminals: list[Token]) -> tuple[str, tuple[str, ...]]:
    """The query with spaces for such words as "dramatic", and those words."""
    epithets = [
        each
        for each, following in pairwise([*terminals, None])
        if each
        and (each.kind == "epithet" or each.kind == "short" and not fits(following, "note|rest|dash|long"))
    ]
    for each in epithets:
        end = each.end + text[each.end :].startswith(",")
        text = text[: each.start] + " " * (end - each.start) + text[end:]
    return text, tuple(each.text for each in epithets)


def unsaid_noun(terminals: list[Token]) -> tuple[int, int, str] | None:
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


def _is_a_rank(word: Token, noun: Token, earlier: list[Token]) -> bool:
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
