"""The grammar above the phrase, and `parse`, which runs every step from text to tree.

    query     := frame* setting* ("bars with" | "bars without")? options
    options   := chain ("or" chain)*                      where both sides are chains
    chain     := together ("not"? ("then" | "after") gap? together gap?)*
    together  := series (("against" | "with" | "above") series)*
    series    := choice (("," | "and")? choice)*
    choice    := atom ("or" atom)*
    atom      := "(" options ")" | phrase

A part or a range of bars that ends a list holds for all of it, unless an earlier item names its own.
"""

import re
from collections.abc import Collection

from humcad.query.parsing import music_terms, setting_terms
from humcad.query.parsing.errors import DEEPEST_NESTING, LONGEST_QUERY, QueryError
from humcad.query.parsing.joining import chain, either, listed, simultaneous, whole, without
from humcad.query.parsing.lexicon import fold, is_evident, known_words, nearest, phrases, singular
from humcad.query.parsing.meaning import Description, interpret
from humcad.query.parsing.phrase import SETTINGS, TERMS, Cursor, PhraseReader, term_value
from humcad.query.parsing.scanner import Token, scan
from humcad.query.parsing.terminals import settle
from humcad.query.tree import BarsWith, Condition, Gap, Link, Not, Note, Pattern, Query, Within

_STAGES = (
    music_terms.ATOMS,
    music_terms.NOTES,
    music_terms.CHORDS,
    setting_terms.PLAYERS,
    setting_terms.SETTINGS,
)
_MOST_TYPOS = 4
_RIVALS = 3


class UnknownWord(QueryError):
    """`likely` are the known words of which it is evidently a slip."""

    def __init__(self, token: Token, suggestion: str | None = None) -> None:
        word = singular(fold(token.text))
        self.token = token
        self.likely: list[str] = []
        if word in known_words():
            phrase = min((each for each in phrases() if word in each), key=len)
            super().__init__(
                f'"{token.text}" means nothing by itself', token.start, token.end, " ".join(phrase)
            )
            return
        near = nearest(word, known_words())
        halves = [(word[:n], word[n:]) for n in range(2, min(len(word), 30) - 1)]
        split = [
            " ".join(pair)
            for pair in halves
            if all(each.rstrip("s") in known_words() or each in known_words() for each in pair)
        ]
        stems = nearest(word[:-1], known_words()) if word.endswith("s") and len(word) > 4 else []
        ranked = sorted(near + [(distance, stem + "s") for distance, stem in stems], key=lambda pair: pair[0])
        self.likely = [each for distance, each in ranked if is_evident(word, distance)][:_RIVALS] + split[:1]
        best = suggestion or next(iter(self.likely + [each for _, each in ranked]), None)
        super().__init__(f'unknown word "{token.text[:40]}"', token.start, token.end, best)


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
        mended = _mended(text, error, names, _MOST_TYPOS)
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


def _mended(text: str, error: UnknownWord, names: Collection[str], typos: int) -> Query | None:
    """The query with the first likely word that makes sense of it, or that leaves only other typos."""
    for word in error.likely if typos else ():
        attempt = text[: error.start] + word + text[error.end :]
        query: Query | None
        try:
            query = _parse(attempt, names)
        except UnknownWord as another:
            query = _mended(attempt, another, names, typos - 1)
        except QueryError:
            continue
        return query and query._replace(corrections=((error.token.text, word), *query.corrections))
    return None


def _parse(text: str, names: Collection[str]) -> Query:
    tokens = scan(text)
    for token in tokens:
        if token.kind == "unsupported":
            raise token.error("{} is not something that can be searched for")
    strangers = [token for token in tokens if token.kind == "unknown" and fold(token.text) not in names]
    tokens = settle(tokens, text)
    for token in strangers[:_MOST_TYPOS]:
        if (error := UnknownWord(token)).likely:
            raise error
    for stage in _STAGES:
        tokens = stage.reduce(tokens, text)
    for token in tokens:
        if token.kind == "unknown":
            raise UnknownWord(token)
    return _QueryParser(tokens).query()


class _QueryParser:
    def __init__(self, tokens: list[Token]) -> None:
        self.cursor = Cursor(tokens)
        self.depth = 0

    def query(self) -> Query:
        cursor = self.cursor
        counts = False
        fronted: list[Condition] = []
        while True:
            ahead = cursor.past_glue()
            token = cursor.peek(ahead)
            if token and token.kind in ("frame", "comma", "to"):
                counts |= token.value == "count"
                cursor.at += ahead + 1
            elif token and cursor.slot(ahead) in SETTINGS and self._is_fronted(ahead):
                fronted.append(self._setting())
            else:
                break
        if not cursor.tokens:
            raise QueryError("the query is empty")
        pattern = self._bars_with() or whole(self.options())
        if cursor.peek():
            ahead = cursor.past_glue()
            culprit = cursor.peek(ahead) or cursor.tokens[-1]
            raise culprit.error(
                "{} makes no sense here" if cursor.peek(ahead) else "something has to follow {}"
            )
        return Query(whole(Description(pattern, tuple(fronted))), counts)

    def _bars_with(self) -> Pattern | None:
        cursor = self.cursor
        ahead = cursor.past_glue()
        if not (cursor.sees("bar", ahead) and cursor.sees("with|link|not|during|in", ahead + 1)):
            return None
        cursor.at += ahead + 1
        ahead, negation = cursor.past_negation()
        cursor.at += ahead
        item = self.options()
        return whole(Description(BarsWith(whole(item._replace(times=())), bool(negation)), (), item.times))

    def _is_fronted(self, ahead: int) -> bool:
        """Whether a setting that opens the query holds for all of it: "in the alto, find ..."."""
        cursor = self.cursor
        beyond = cursor.past_glue(ahead + 1)
        if cursor.sees("comma", beyond):
            return cursor.slot(cursor.past_glue(beyond + 1)) != cursor.slot(ahead)
        timed = cursor.slot(ahead) in ("when", "tonality") and cursor.slot(beyond) in TERMS - {"passage"}
        return cursor.sees("frame", beyond) or (timed and not cursor.sees("shape", beyond))

    def options(self) -> Description:
        items = [self.chain()]
        while self._take_joint("or"):
            items.append(self.chain())
        return either(items)

    def chain(self) -> Description:
        cursor = self.cursor
        items = [self.together()]
        links: list[Link] = []
        turned = None
        while True:
            start = cursor.at
            cursor.take("comma")
            cursor.take("and")
            gap = self._gap()
            ahead, negation = cursor.past_negation()
            cursor.at += ahead
            word = cursor.take("then|after|to|tied|slurred") or (gap and cursor.peek(-1))
            if not word:
                cursor.at = start
                break
            backwards = word.kind == "after"
            if turned is not None and turned != backwards and (not turned or len(items) > 2):
                raise word.error("{} turns the order round; put the items in the order in which they come")
            gap = gap or self._gap()
            side = self._relation()
            item = self.together()
            gap = gap or self._gap(last=True)
            kind = word.value if word.kind == "then" else word.kind
            link = Link(gap, tied=kind == "tied", slurred=kind == "slurred")
            if side is not None:
                link = link._replace(direction=(-side if backwards else side) or None, same_pitch=not side)
            if negation:
                subject = chain(items, links, named_last=0 if turned else -1)
                items, links, turned = [without(subject, item, link, backwards)], [], None
                continue
            items.insert(0 if backwards else len(items), item)
            links.insert(0 if backwards else len(links), link)
            turned = backwards
        return chain(items, links, named_last=0 if turned else -1)

    def _relation(self) -> int | None:
        """Reads "a higher note" (1), "the same note" (0) or "a lower note" (-1), and leaves a plain note."""
        cursor = self.cursor
        ahead = cursor.past_glue()
        if cursor.sees("repeated=same", ahead) and cursor.sees("note", ahead + 1):
            cursor.at += ahead + 1
            return 0
        token = cursor.peek(ahead)
        if not token or token.kind != "relation":
            return None
        cursor.tokens[cursor.at + ahead] = token._replace(kind="note")
        return token.value

    def _gap(self, last: bool = False) -> Gap | None:
        cursor = self.cursor
        ahead = int(cursor.sees("comma"))
        token = cursor.peek(ahead)
        if not token or token.kind != "gap" or (last and cursor.sees("after|then=before", ahead + 1)):
            return None
        cursor.at += ahead + 1
        cursor.take("comma")
        gap: Gap = token.value
        return gap

    def together(self) -> Description:
        cursor = self.cursor
        items = [self.series()]
        order = 0
        while True:
            ahead = int(cursor.sees("comma"))
            while cursor.sees("link", ahead):
                ahead += 1
            word = cursor.peek(ahead)
            if word and word.kind == "compare" and word.text.lower().startswith(("higher", "lower")):
                word = word._replace(kind="above")
            if not word or word.kind not in ("against", "with", "above", "together"):
                return simultaneous(items, order)
            cursor.at += ahead + 1
            order = order or (word.value if word.kind == "above" else 0)
            items.append(self.series())

    def series(self) -> Description:
        cursor = self.cursor
        items = [self.choice()]
        joined_by_and = False
        while True:
            joint = cursor.sees("comma") + cursor.sees("and", cursor.sees("comma"))
            ahead = cursor.past_glue(joint)
            if not self._starts_atom(ahead) or cursor.sees("with|together", joint):
                return listed(items, joined_by_and)
            joined_by_and |= bool(joint) and cursor.sees("and", joint - 1)
            cursor.at += joint
            items.append(self.choice())

    def choice(self) -> Description:
        items = [self.atom()]
        while not self.cursor.is_between_chains() and self._take_joint("or"):
            items.append(self.atom())
        return either(items)

    def atom(self) -> Description:
        cursor = self.cursor
        ahead = cursor.past_glue()
        if cursor.sees("open", ahead):
            cursor.at += ahead + 1
            opening = cursor.tokens[cursor.at - 1]
            self._descend(opening)
            item = Description(whole(self.options()))
            self.depth -= 1
            if not cursor.take("close"):
                raise (cursor.peek() or opening).error(
                    "expected a closing bracket" if cursor.peek() else "{} is not closed"
                )
            while cursor.slot(cursor.past_negation()[0]) in SETTINGS:
                item = Description(whole(item), (self._setting(),))
            return item
        terms = PhraseReader(cursor, self._inner).read()
        if not terms:
            culprit = cursor.peek(ahead)
            raise (
                culprit.error("{} makes no sense here")
                if culprit
                else cursor.tokens[-1].error("something has to follow {}")
            )
        return interpret(terms)

    def _setting(self) -> Condition:
        cursor = self.cursor
        ahead, negated = cursor.past_negation()
        condition: Condition = term_value(cursor.slot(ahead), cursor.tokens[cursor.at + ahead])
        cursor.at += ahead + 1
        return Not(condition) if negated else condition

    def _inner(self) -> Pattern:
        self._descend(self.cursor.tokens[self.cursor.at])
        pattern = whole(self.atom())
        self.depth -= 1
        return pattern

    def _descend(self, token: Token) -> None:
        self.depth += 1
        if self.depth > DEEPEST_NESTING:
            raise token.error(f"the query is nested more than {DEEPEST_NESTING} deep at {{}}")

    def _starts_atom(self, ahead: int) -> bool:
        return self.cursor.slot(ahead) in TERMS or self.cursor.sees("open", ahead)

    def _take_joint(self, kind: str) -> bool:
        cursor = self.cursor
        ahead = int(cursor.sees("comma"))
        found = cursor.sees(kind, ahead)
        cursor.at += found * (ahead + 1)
        return found
