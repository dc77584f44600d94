"""From the text of a query to its tree.

    scanner     words, in one spelling, and the vocabulary's phrases as terminals
    idioms,     words that mean something else together, and then
    *_terms     productions that join neighbouring terminals into terms: "F sharp 4", "bars 3 to 9"
    terms       the type of each term, and the prepositions that may introduce it
    constructs  one rule for each thing that can be found, whose signature declares the terms that it takes
    modifiers   rules of the same kind for counts, lengths, ranks and scopes
    phrases     the longest run of terms that those rules take
    clauses     phrases in turn, at once, or as alternatives
    questions   whether the query asks where, how many or what
    sentences   forms such as "X has more Y than Z", whose slots hold any of the above; they are tried first

A term that no rule takes is refused, with its place.
"""

import re
from collections.abc import Collection, Iterator, Sequence

from humcad.query.parsing import list_terms, music_terms, relation_terms, setting_terms
from humcad.query.parsing.errors import LONGEST_QUERY, QueryError
from humcad.query.parsing.idioms.harmony import HARMONY
from humcad.query.parsing.idioms.melody import MELODY
from humcad.query.parsing.idioms.wording import WORDING
from humcad.query.parsing.lexicon import fold, known_words, singular, slips_for
from humcad.query.parsing.rewriting import RewritingPass, fits, matches
from humcad.query.parsing.scanner import Token, scan
from humcad.query.parsing.sentences.reader import SentenceReader
from humcad.query.parsing.sentences.tidying import aside, unsaid_noun, without_afterthought, without_epithets
from humcad.query.parsing.terminals import settle
from humcad.query.tree import Note, Query, Within

_STAGES = (
    RewritingPass(*WORDING, *HARMONY, *MELODY),
    music_terms.ATOMS,
    music_terms.NOTES,
    music_terms.CHORDS,
    setting_terms.PLAYERS,
    setting_terms.SETTINGS,
    relation_terms.RELATIONS,
    list_terms.LISTS,
)
_LEAVE_IT_OPEN = "article=any|link=there_is|link=there_are|filler=if_any|filler=ever|frame=whether"
_MOST_TYPOS = 4
_MOST_MENDINGS = 8


class UnknownWord(QueryError):
    """`likely` are the known words of which it may be a slip; a suggestion has to mend the query."""

    def __init__(self, token: Token, suggestion: str | None = None) -> None:
        word = singular(fold(token.text))
        is_known = word in known_words()
        cause = f'"{token.text}" means nothing by itself' if is_known else f'unknown word "{token.text[:40]}"'
        super().__init__(cause, token.start, token.end, suggestion)
        self.token = token
        self.likely = () if is_known else slips_for(word)


def parse(text: str, mend: bool = False, names: Collection[str] = ()) -> Query:
    """The tree of a query, or QueryError.

    With `mend`, evident typos are corrected. `names` are those of the score's parts, which are no typos.
    """
    if len(text) > LONGEST_QUERY:
        raise QueryError(f"the query is longer than {LONGEST_QUERY:,} characters")
    text = _with_names_quoted(text, names)
    names = {word for name in names for word in re.findall(r"\w+", fold(name))}
    try:
        return _parse(text, names)
    except UnknownWord as error:
        mended = _mended(text, error, names, _MOST_TYPOS, iter(range(_MOST_MENDINGS)))
        if mended and mend:
            return mended
        raise UnknownWord(error.token, mended.corrections[0][1]) if mended else error from None


def _with_names_quoted(text: str, names: Collection[str]) -> str:
    """A name such as "Oboe 1,2" would be taken for more than a name."""
    for name in sorted(names, key=len, reverse=True):
        if len(name) > 2 and name in text and '"' not in name and not _reads_as_a_part(name):
            unquoted = rf"""(?<![\w"“']){re.escape(name)}(?![\w"”'])(?=[^"]*(?:"[^"]*"[^"]*)*$)"""
            text = re.sub(unquoted, lambda match: f'"{match[0]}" part', text)
    return text


def _reads_as_a_part(name: str) -> bool:
    try:
        pattern = _parse(name + " notes", ()).pattern
    except QueryError:
        return False
    return repr(pattern).count("Part(") == 1 and isinstance(pattern, Within) and pattern.item == Note()


def _mended(
    text: str, error: UnknownWord, names: Collection[str], typos: int, tries: Iterator[int]
) -> Query | None:
    """The query with the first likely word that makes sense of it, or that leaves only other typos."""
    for word, _ in zip(error.likely if typos else (), tries, strict=False):
        attempt = text[: error.start] + word + text[error.end :]
        query: Query | None
        try:
            query = _parse(attempt, names)
        except UnknownWord as another:
            query = _mended(attempt, another, names, typos - 1, tries)
        except QueryError:
            continue
        return query and query._replace(corrections=((error.token.text, word), *query.corrections))
    return None


def _parse(text: str, names: Collection[str]) -> Query:
    text, epithets = without_epithets(without_afterthought(text, scan(text)), scan(text))
    if comma := aside(scan(text)):
        text, epithets = text[: comma.start], (*epithets, text[comma.end :].strip(" .?"))
    reader = SentenceReader(lambda words: _terms(words, names))
    unsaid = unsaid_noun(scan(text))
    query = unsaid and reader.attempt(text[: unsaid[0]] + unsaid[2] + text[unsaid[1] :]) or reader.read(text)
    return query._replace(epithets=epithets, presumes=not query.counts and _presumes(scan(text)))


def _presumes(terminals: Sequence[Token]) -> bool:
    """ "The scale" and "find a scale" take a match for granted, unlike "scales" and "is there one"."""
    if any(fits(each, _LEAVE_IT_OPEN) for each in terminals):
        return False
    at = next((at for at, each in enumerate(terminals) if not fits(each, "frame") or each.value == "what"), 0)
    return (
        fits(terminals[at], "frame=what|link=which|during=where|during=when")
        or terminals[at].text.lower().split()[0] == "the"
        or matches("<frame=find|frame=locate|frame=give article=a|article=an", terminals, at)
    )


def _terms(text: str, names: Collection[str]) -> list[Token]:
    tokens = list(scan(text))
    for token in tokens:
        if token.kind == "unsupported":
            raise token.error("{} is not something that can be searched for")
    strangers = [token for token in tokens if token.kind == "unknown" and fold(token.text) not in names]
    tokens = settle(tokens, text)
    for token in strangers[:_MOST_TYPOS]:
        if (error := UnknownWord(token)).likely:
            raise error
    for stage in _STAGES:
        tokens = [token for token in stage.reduce(tokens, text) if token.kind != "filler"]
    for token in tokens:
        if token.kind == "unknown":
            raise UnknownWord(token)
    return tokens
