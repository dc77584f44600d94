"""A phrase: the terms that describe one thing, in any order, such as "a staccato quaver D in the viola".

    phrase := (small-word* (term ("or" term)* | preposition phrase))+

It is the longest run of terms that one construct and the modifiers take. Another phrase is a term of it only
after a preposition that can introduce that kind of thing, so nothing becomes "during" by being left over.
"""

from collections.abc import Callable, Iterator
from itertools import product
from math import prod
from typing import Any, NamedTuple

from humcad.query import tree
from humcad.query.explain import explain
from humcad.query.parsing import terms as term
from humcad.query.parsing.cursor import Cursor, Lead
from humcad.query.parsing.errors import DEEPEST_NESTING, QueryError
from humcad.query.parsing.joining import whole
from humcad.query.parsing.meaning import Description, could_be_taken, meaning
from humcad.query.parsing.rules import Mismatch
from humcad.query.parsing.scanner import Token

_MOST_ALTERNATIVES = 64
# A note has one of each.
_SINGLE = (tree.Pitch, tree.Length, tree.Lyric)
# "And" offers a choice of these, as "or" does of anything.
_LISTED = term.Quality | term.Heading | term.Manner | term.Rank | term.Superlative | term.Setting
_NEGATABLE = term.Root | term.Test
# What lasts a while, and so can hold something else: "a G in the second phrase", "a trill at the cadence".
_STRETCHES = (
    tree.Section
    | tree.CadencePattern
    | tree.Harmony
    | tree.ChordPattern
    | tree.Run
    | tree.Device
    | tree.TexturePattern
    | tree.Imitation
    | tree.Words
    | tree.RootMotion
    | tree.Restatement
    | tree.Change
    | tree.Solo
)
_OF_ALL_PARTS = (
    tree.Section | tree.CadencePattern | tree.Harmony | tree.TexturePattern | tree.RootMotion | tree.Change
)
_FITS = {"from": "start", "ending": "end"}


class Term(NamedTuple):
    """`options` has several where the query offers a choice, and each option its possible readings."""

    options: tuple[tuple[object, ...], ...]
    token: Token
    lead: Lead
    end: int

    @property
    def value(self) -> Any:
        return self.options[0][0]


class PhraseReader:
    """`clause` reads what a phrase contains or happens during, which may be a whole list."""

    def __init__(self, cursor: Cursor, clause: Callable[[], Description]) -> None:
        self.cursor = cursor
        self._clause = clause
        self._depth = 0
        self._inner: dict[tuple[int, bool], tuple[Description | None, int]] = {}

    def read(self, bare: bool = False) -> Description | None:
        """The phrase that starts here, if any. A `bare` one leaves parts, bars and beats to its host."""
        cursor, start = self.cursor, self.cursor.at
        terms: list[Term] = []
        while found := self._next(terms, bare):
            terms = found
            cursor.at = terms[-1].end
        for size in range(self._without_next_adjectives(terms), 0, -1):
            if description := _interpret(terms[:size]):
                cursor.at = terms[size - 1].end
                return description
        cursor.at = start
        return None

    def nested(self, token: Token, read: Callable[[], Description | None]) -> Description | None:
        self._depth += 1
        if self._depth > DEEPEST_NESTING:
            raise token.error(f"the query is nested more than {DEEPEST_NESTING} deep at {{}}")
        try:
            return read()
        finally:
            self._depth -= 1

    def _next(self, terms: list[Term], bare: bool) -> list[Term] | None:
        """The terms with one more, or with one more option for the last."""
        if terms and (chosen := self._option(terms)):
            return chosen
        for more in self._candidates(terms, self._joint(terms)):
            if bare and not _stays_inside(more[0].value):
                continue
            values = [each.value for each in (*terms, *more)]
            if not _repeats(values) and could_be_taken(values):
                return [*terms, *more]
        return None

    def _candidates(self, terms: list[Term], joint: int) -> Iterator[list[Term]]:
        lead = self.cursor.lead(joint, "not|to|most" if terms else "not")
        if not lead.token:
            return
        at = self.cursor.at + joint + len(lead.words)
        plain = (
            _plain(lead, lead.preposition or _carried(terms, lead), at + 1)
            if terms
            else _opening(lead, at + 1)
        )
        is_inner = lead.token.kind in ("rank", "section", "pattern", "extreme") or (
            lead.has("during") and lead.token.kind != "dynamic"
        )
        if plain and not (is_inner and terms):
            yield [plain]
        if terms:
            yield from self._inner_phrases(terms, lead, at)
        if plain and is_inner and terms:
            yield [plain]

    def _inner_phrases(self, terms: list[Term], lead: Lead, at: int) -> Iterator[list[Term]]:
        """Another phrase as a term: what this one restates, holds, or lies in."""
        assert lead.token
        host = [each.value for each in terms]
        value: object
        if lead.preposition == "of" and any(isinstance(each, term.Transformation) for each in host):
            value = self._model(at)
        elif _holds_things(host) and (
            lead.has("with|link|not|from|ending|during|most") or lead.token.kind == "exactly"
        ):
            yield from self._content(lead, at)
            return
        elif lead.token.kind in ("edge_of", "between"):
            value = self._edge(lead.token, at + 1)
        elif lead.preposition in ("during", "within"):
            yield from self._during(lead, at)
            return
        elif lead.preposition in ("in", "on", "of", "at") or lead.has("link=does"):
            value = self._surroundings(at, lead.preposition)
        else:
            return
        if value and not (lead.has("not") and not isinstance(value, term.Qualifier)):
            yield [
                Term(
                    ((_negated(value) if lead.has("not") else value,),),
                    lead.token,
                    lead,
                    self._inner[at + (lead.token.kind in ("edge_of", "between")), True][1],
                )
            ]

    def _read_inner(self, at: int, bare: bool) -> Description | None:
        if (at, bare) not in self._inner and at < len(self.cursor.tokens):
            cursor, resume = self.cursor, self.cursor.at
            cursor.at = at
            starts = cursor.sees("open") or self.can_start(cursor.lead(0, "not"))
            read = (lambda: self.read(bare=True)) if bare and not cursor.sees("open") else self._clause
            self._inner[at, bare] = self.nested(cursor.tokens[at], read) if starts else None, cursor.at
            cursor.at = resume
        return self._inner.get((at, bare), (None, at))[0]

    def can_start(self, lead: Lead) -> bool:
        return bool(lead.token and (lead.token.kind == "open" or _opening(lead, 0)))

    def _model(self, at: int) -> term.Model | None:
        inner = self._read_inner(at, bare=True)
        if not inner:
            return None
        is_any = inner.pattern == tree.Run("melody") or inner.pattern == tree.AllMusic()
        return term.Model(tree.Device("opening motif") if is_any else whole(inner))

    def _edge(self, word: Token, at: int) -> term.Qualifier | None:
        if word.kind == "between":
            return self._surroundings(at)
        inner = self._read_inner(at, bare=True)
        return inner and term.Position(tree.Touching(whole(inner), word.value))

    def _surroundings(self, at: int, preposition: str = "") -> term.Qualifier | None:
        inner = self._read_inner(at, bare=True)
        if not inner:
            return None
        subject = tree.subject(inner.pattern)
        is_one_note = isinstance(subject, tree.Note) and not isinstance(
            getattr(inner.pattern, "item", None), tree.Repeat
        )
        if is_one_note and (
            preposition == "at" or (preposition == "on" and not isinstance(inner.pattern, tree.Note))
        ):
            return term.Position(tree.Touching(whole(inner), 1))
        if not (isinstance(subject, _STRETCHES) or isinstance(inner.pattern, tree.Ranked | tree.Each)):
            return None
        shares = not isinstance(subject, tree.Section), not isinstance(subject, _OF_ALL_PARTS)
        return term.When(tree.Inside(whole(inner), *shares))

    def _during(self, lead: Lead, at: int) -> Iterator[list[Term]]:
        """A part named after a cadence or a chord is the host's: "a trill during a cadence in the alto"."""
        if not (inner := self._read_inner(at, bare=False)):
            return
        places = inner.places if isinstance(tree.subject(inner.pattern), _OF_ALL_PARTS) else ()
        inside = term.When(tree.Inside(whole(inner._replace(places=inner.places[len(places) :]))))
        values = [_negated(inside) if lead.has("not") else inside, *map(term.Where, places)]
        yield self._terms(values, lead, at)

    def _content(self, lead: Lead, at: int) -> Iterator[list[Term]]:
        only = lead.token is not None and lead.token.kind == "exactly"
        if not (inner := self._read_inner(at + only, bare=False)):
            return
        most = lead.has("most")
        fit = most.value if most else "only" if only else _FITS.get(lead.preposition, "any")
        said = " ".join(word.text.lower() for word in lead.words)
        restrictive = any(cue in said for cue in ("that", "which", "with", "ing", "where"))
        content = term.Content(whole(inner._replace(times=())), fit, bool(lead.has("not")), restrictive)
        yield self._terms([content, *map(term.When, inner.times)], lead, at + only)

    def _terms(self, values: list[Any], lead: Lead, at: int) -> list[Term]:
        assert lead.token
        return [Term(((value,),), lead.token, lead, self._inner[at, False][1]) for value in values]

    def _joint(self, terms: list[Term]) -> int:
        """The tokens of a comma or "and" that stays within the phrase: "a minim, in bar 3"."""
        cursor, joint = self.cursor, self.cursor.joint()
        lead = cursor.lead(joint, "not")
        following = terms and joint and lead.token and _plain(lead, lead.preposition, 0)
        if not following:
            return joint if terms and lead.has("during") and not cursor.sees("and", joint - 1) else 0
        describes = isinstance(terms[-1].value, term.Adjective) and not (
            terms[-1].token.plural or following.token.plural
        )
        has_noun = not all(isinstance(each.value, term.Adjective | term.Setting) for each in terms)
        if lead.has("not") or (
            isinstance(following.value, term.Content) and _holds_things([each.value for each in terms])
        ):
            return joint
        if cursor.sees("and", joint - 1):
            both_describe = (
                describes and isinstance(following.value, term.Adjective) and (has_noun or not lead.words)
            )
            return joint if both_describe or isinstance(following.value, term.Origin | term.Goal) else 0
        qualifies = lead.has("in|with|on|link") or isinstance(
            following.value,
            term.Setting | term.Inversion | term.Extent | term.Again | term.AtInterval | tree.Gap,
        )
        return joint if qualifies or (describes and not has_noun) else 0

    def _option(self, terms: list[Term]) -> list[Term] | None:
        """Reads "or minor" in "major or minor third", and "and viola" in "in the violin and viola"."""
        cursor, last = self.cursor, terms[-1]
        joint = cursor.sees("or|and|comma") + (cursor.sees("comma") and cursor.sees("or|and", 1))
        lead = cursor.lead(joint)
        end = cursor.at + joint + len(lead.words) + 1
        other = (
            joint
            and lead.token
            and _plain(lead, lead.preposition or last.lead.preposition * bool(terms[1:]), end)
        )
        if not other:
            return None
        if last.lead.has("not") and isinstance(other.value, _NEGATABLE | term.Setting):
            return [*terms, other._replace(options=((_negated(other.value),),), lead=last.lead)]
        offers = cursor.sees("or", joint - 1) or (cursor.sees("comma") and cursor.sees("or", end - cursor.at))
        if not _are_options(last, other, offers) or self._starts_another(terms, other, offers):
            return None
        if isinstance(last.value, term.Setting):
            both = tree.AnyOf((*_options_of(last.value.condition), other.value.condition))
            value = last.value._replace(condition=both, joint="or" if offers else last.value.joint)
            return [*terms[:-1], last._replace(options=((value,),), end=end)]
        return [*terms[:-1], last._replace(options=last.options + other.options, end=end)]

    def _starts_another(self, terms: list[Term], other: Term, offers: bool) -> bool:
        """As the D does in "quaver C or D minim", and the E in "C then D or E then F"."""
        after = self.cursor.tokens[other.end : other.end + 1]
        beyond = [type(value) for token in after for value in term.readings_of(token, "")]
        if isinstance(other.value, term.Setting):
            return (
                bool(beyond)
                and any(not isinstance(each.value, term.Setting) for each in terms)
                and not issubclass(beyond[0], term.Setting | term.Spoken | term.InIntervals)
            )
        repeated = any(type(each.value) in beyond for each in terms[:-1])
        return repeated or (offers and self.cursor.is_between_chains())

    def _without_next_adjectives(self, terms: list[Term]) -> int:
        """How many terms are this phrase's: in "staccato C accented D", the accent is the D's."""
        size, token = len(terms), self.cursor.peek()
        following = term.readings_of(token, "") if token else ()
        if not following or not terms:
            return size
        nouns_lead = type(following[0]) is type(terms[0].value)
        while size > 1 and not terms[size - 1].lead.words:
            value = terms[size - 1].value
            if not (type(value) is tree.Count or (isinstance(value, term.Adjective) and not nouns_lead)):
                break
            size -= 1
        return size


def _opening(lead: Lead, end: int) -> Term | None:
    """The first term of a phrase, before which a preposition may be idle: "look for trills"."""
    if lead.token and lead.token.kind == "section" and lead.has("not"):
        return None
    idle = lead.preposition in ("in", "on", "of", "at", "with", "during")
    return (
        (
            _plain(lead, "", end)
            if idle and lead.token and lead.token.kind not in ("player", "place")
            else None
        )
        or _plain(lead, lead.preposition, end)
        or (_plain(lead, "", end) if idle else None)
    )


def _plain(lead: Lead, preposition: str, end: int) -> Term | None:
    if not lead.token or lead.has("most") or not (values := term.readings_of(lead.token, preposition)):
        return None
    if isinstance(values[0], term.Qualifier):
        said = " ".join(each.text for each in (*lead.words, lead.token)).lower().split()
        joint = "both" if "both" in said else "or" if "or" in said else "and"
        values = (values[0]._replace(preposition="by" if lead.has("link=by") else preposition, joint=joint),)
    if lead.has("not"):
        if not isinstance(values[0], _NEGATABLE | term.Setting):
            return None
        values = (_negated(values[0]),)
    return Term((values,), lead.token, lead, end)


def _carried(terms: list[Term], lead: Lead) -> str:
    """In "starting on a minim C", the preposition holds for both words."""
    last = terms[-1]
    pair = lead.token and {last.token.kind, lead.token.kind} == {"pitch", "length"}
    return (
        last.value.preposition
        if pair and not lead.words and isinstance(last.value, term.Origin | term.Goal)
        else ""
    )


def _negated(value: Any) -> object:
    return (
        value._replace(condition=tree.Not(value.condition))
        if isinstance(value, term.Qualifier)
        else tree.Not(value)
    )


def _options_of(condition: tree.Condition) -> tree.Conditions:
    return condition.options if isinstance(condition, tree.AnyOf) else (condition,)


def _are_options(one: Term, other: Term, offers: bool) -> bool:
    kinds = {type(one.value), type(other.value)}
    if len(kinds) > 1:
        return offers and kinds in (
            {tree.Pitch, tree.Degree},
            {term.Size, term.Semitones},
            {tree.Mark, tree.NoteRole},
        )
    if isinstance(one.value, term.Setting):
        return offers or type(tree.core(one.value.condition)) is type(tree.core(other.value.condition))
    plural = other.token.plural and isinstance(one.value, term.Size | term.CadenceKind | term.InIntervals)
    return offers or plural or isinstance(one.value, _LISTED)


def _holds_things(values: list[object]) -> bool:
    subjects = (tree.subject(each.pattern) if isinstance(each, term.Ready) else each for each in values)
    return any(isinstance(each, tree.Section) for each in subjects)


def _stays_inside(value: object) -> bool:
    if isinstance(value, term.When):
        return isinstance(value.condition, tree.Inside) and not isinstance(
            tree.subject(value.condition.pattern), tree.AllMusic
        )
    return not isinstance(
        value, term.Setting | term.Endpoint | term.Extent | term.InIntervals | term.AllParts
    )


def _repeats(values: list[object]) -> bool:
    last = values[-1]
    return any(
        type(each) is type(last) and (isinstance(last, _SINGLE) or each == last) for each in values[:-1]
    )


def _interpret(terms: list[Term]) -> Description | None:
    """Options give alternatives, and of several readings only one may make sense."""
    if prod(len(each.options) for each in terms) > _MOST_ALTERNATIVES:
        raise terms[-1].token.error("too many alternatives before {}")
    items = [_one_reading(terms, options) for options in product(*(each.options for each in terms))]
    found = [item for item in items if item]
    if len(found) < len(items):
        return None
    plural = any(each.token.plural for each in terms if not isinstance(each.value, term.Setting))
    pattern = tree.Either(tuple(item.pattern for item in found)) if found[1:] else found[0].pattern
    return found[0]._replace(
        pattern=pattern, plural=plural and not any(type(each.value) is tree.Count for each in terms)
    )


def _one_reading(terms: list[Term], options: tuple[tuple[object, ...], ...]) -> Description | None:
    try:
        readings = list(filter(None, map(meaning, product(*options))))
    except Mismatch as mismatch:
        culprits = (
            each
            for each, values in zip(terms, options, strict=True)
            if any(value is mismatch.culprit for value in values)
        )
        raise next(culprits, terms[-1]).token.error(str(mismatch)) from None
    if readings[1:]:
        token = next(each.token for each, values in zip(terms, options, strict=True) if values[1:])
        both = " or ".join(f"[{' '.join(explain(each.pattern).split())}]" for each in readings)
        raise QueryError(f'"{token.text}" can mean {both}', token.start, token.end)
    return next(iter(readings), None)
