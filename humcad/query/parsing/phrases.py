"""A phrase: the terms that describe one thing, in any order, such as "a staccato quaver D in the viola".

    phrase := (small-word* (term ("or" term)* | preposition phrase))+

It is the longest run of terms that one construct and the modifiers take. Another phrase is a term of it only
after a preposition that can introduce that kind of thing, so nothing becomes "during" by being left over.
"""

from collections.abc import Callable, Iterator
from itertools import product
from math import prod

from humcad.query import tree
from humcad.query.parsing import terms as term
from humcad.query.parsing.conjunctions import inner_joint, with_option
from humcad.query.parsing.cursor import Cursor, Lead
from humcad.query.parsing.errors import DEEPEST_NESTING, QueryError
from humcad.query.parsing.inner_phrases import holds_things, inner_terms
from humcad.query.parsing.leads import Term, can_start, following_term, opening_term
from humcad.query.parsing.lexicon import phrases
from humcad.query.parsing.meaning import Description, could_be_taken, meaning
from humcad.query.parsing.rewriting import fits
from humcad.query.parsing.rules import Mismatch
from humcad.query.parsing.scanner import Token, is_possessive

_MOST_ALTERNATIVES = 64
_DESCRIBING = ("direction", "manner", "melody", "resolution", "repeated", "consecutive")
_DEFINITE = "article=the|article=each|article=every"
_MADE_OF_NOTES = "device|shape|direction|alone|mode|harmony|numeral|chord|quality|leap|size|width|named"
_NOUNS = tree.Device | tree.Section | tree.Harmony | term.ChordWord | term.Shape | term.CadenceKind
_OWNED = "chord|device|shape|pattern|rank|extreme|alone"
# A note has one of each.
_SINGLE = (tree.Pitch, tree.Length, tree.Lyric)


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
        while longer := (terms and with_option(cursor, terms)) or self._with_next(terms, bare):
            terms = longer
            cursor.at = terms[-1].end
        for size in range(_own_terms(terms, cursor.peek()), 0, -1):
            # An inner phrase may give several terms, which stand or fall together.
            is_whole = size == len(terms) or terms[size].end > terms[size - 1].end
            if is_whole and (found := _interpret(terms[:size])):
                cursor.at = terms[size - 1].end
                return found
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

    def _with_next(self, terms: list[Term], bare: bool) -> list[Term] | None:
        for more in self._candidates(terms):
            values = [each.value for each in (*terms, *more)]
            if (
                more
                and (not bare or _stays_inside(values[: len(terms) + 1]) or self._is_an_owner(more[0]))
                and not _repeats(values)
                and could_be_taken(values)
            ):
                return [*terms, *more]
        return None

    def _is_an_owner(self, part: Term) -> bool:
        """As "bass" is in "the last two bass notes"."""
        following = self.cursor.lead(part.end - self.cursor.at)
        return (
            isinstance(part.value, term.Where)
            and not (part.lead.preposition or following.words)
            and can_start(following)
        )

    def _candidates(self, terms: list[Term]) -> Iterator[list[Term]]:
        """The next token as a term of this phrase, and as the start of an inner one, the likelier first."""
        lead = self.cursor.lead(inner_joint(self.cursor, terms), "not|to|most" if terms else "not")
        if terms and isinstance(terms[-1].value, term.Rank) and lead.has("article") and not lead.preposition:
            return  # a rank stands before its noun
        if (
            terms
            and isinstance(terms[-1].value, term.NoteWord)
            and fits(lead.token, "count")
            and not lead.words
        ):
            return  # and so does a count
        plain = following_term(lead, terms[-1]) if terms else opening_term(lead)
        plain = None if plain and _is_an_object(terms, plain) else plain
        is_late = _starts_or_ends_the_piece(terms, lead) or (
            bool(terms) and self._starts_an_inner_phrase(terms, lead)
        )
        yield [plain] if plain and not is_late else []
        yield self._inner_terms(terms, lead)
        yield [plain] if plain and is_late and not self._names_a_second_thing(terms, lead) else []

    def _names_a_second_thing(self, terms: list[Term], lead: Lead) -> bool:
        """In "what word is the lowest note set to", the note is no part of the word, nor is its rank."""
        has_a_noun = any(isinstance(each.value, _NOUNS) for each in terms)
        ahead = lead.end - self.cursor.at
        is_ranked = fits(lead.token, "rank|extreme") and lead.has("article")
        return _is_a_whole(terms, lead) or bool(
            has_a_noun and is_ranked and self.cursor.sees("note|chord|device|section", ahead)
        )

    def _starts_an_inner_phrase(self, terms: list[Term], lead: Lead) -> bool:
        """As "the highest note" does in "the phrase with the highest note", where "the longest" would not."""
        kind = lead.token and lead.token.kind
        if kind == "extreme":
            after = self.cursor.lead(lead.end - self.cursor.at)
            return not after.words and can_start(after)
        if _is_a_whole(terms, lead):
            return True
        if lead.token and is_possessive(lead.token) and lead.preposition and _has_a_head(terms):
            return True
        if kind in ("player", "place") and lead.preposition in ("of", "at") and _has_a_head(terms):
            # In "the top of the right-hand chord", the hand is the chord's.
            return self.cursor.sees(_OWNED, lead.end - self.cursor.at)
        if kind == "count" and any(each.value in tree.SUNG for each in terms):  # "words set to two quavers"
            return not self.cursor.sees("note", lead.end - self.cursor.at)
        if kind in _DESCRIBING and lead.has("with|link") and holds_things([each.value for each in terms]):
            return True  # "the bar with a rising third" does not rise
        needs_one = any(_needs_an_object(each.value) for each in terms)
        is_during = lead.preposition == "during" and kind != "dynamic"
        return (
            kind in ("rank", "section", "pattern", "wholly")
            or is_during
            or (needs_one and lead.preposition == "of")
        )

    def _inner_terms(self, terms: list[Term], lead: Lead) -> list[Term]:
        ends = []

        def read(skipped: int, bare: bool) -> Description | None:
            found, end = self._read_inner(lead.end - 1 + skipped, bare)
            ends.append(end)
            return found

        values = inner_terms([each.value for each in terms], lead, read)
        return [Term(((value,),), lead.token, lead, ends[-1]) for value in values if lead.token]

    def _read_inner(self, at: int, bare: bool) -> tuple[Description | None, int]:
        """The phrase at a place, and its end. Each is read once, so that nesting stays cheap."""
        if (at, bare) not in self._inner:
            cursor, resume = self.cursor, self.cursor.at
            cursor.at = at
            read = (lambda: self.read(bare=True)) if bare and not cursor.sees("open") else self._clause
            found = self.nested(cursor.tokens[at], read) if can_start(cursor.lead(0, "not")) else None
            self._inner[at, bare] = found, cursor.at
            cursor.at = resume
        return self._inner[at, bare]


def _starts_or_ends_the_piece(terms: list[Term], lead: Lead) -> bool:
    """In "the piece opens with staccato thirds", all that follows the verb is what it opens with."""
    is_a_verb = lead.preposition in ("from", "ending") and not lead.has("from=from")
    return is_a_verb and all(isinstance(each.value, term.Setting) for each in terms)


def _is_a_whole(terms: list[Term], lead: Lead) -> bool:
    """ "The notes of the scale" are notes, where "a scale of eight notes" is a scale."""
    follows_notes = isinstance(terms[-1].value, term.NoteWord) and fits(lead.token, _MADE_OF_NOTES)
    return bool(
        follows_notes and lead.has(_DEFINITE) and (lead.preposition in ("of", "in") or lead.has("link=does"))
    )


def _is_an_object(terms: list[Term], following: Term) -> bool:
    """In "the trill ushers in the last chord", the verb stands between two things, and not within one."""
    words = following.lead.words
    has_a_verb = any(phrases().get(word.value, ("",))[0] == "verb" for word in words if word.kind == "link")
    has_a_subject = any(not isinstance(each.value, term.Setting | term.AllParts) for each in terms)
    is_a_thing = isinstance(following.value, _NOUNS | term.Rank | term.Superlative | term.Goal)
    if not has_a_subject:  # "the alto has no trills" is not about its other notes
        return bool(following.lead.has("link=has|link=have") and following.lead.has("not=no"))
    return has_a_verb and is_a_thing


def _has_a_head(terms: list[Term]) -> bool:
    return any(isinstance(each.value, term.NoteWord | term.IntervalWord | tree.Fact) for each in terms)


def _needs_an_object(value: object) -> bool:
    """As "the third of" and "a repeat of" do."""
    return isinstance(value, term.Transformation) or (
        isinstance(value, tree.NoteRole) and "chord" in value.name
    )


def _own_terms(terms: list[Term], next_token: Token | None) -> int:
    """How many of the terms are this phrase's: in "staccato C accented D", the accent is the D's."""
    following = term.readings_of(next_token, "") if next_token and terms else ()
    nouns_lead = following and type(following[0]) is type(terms[0].value)

    def is_theirs(each: Term) -> bool:
        describes = isinstance(each.value, term.Adjective) and not nouns_lead
        return not each.lead.words and (describes or type(each.value) is tree.Count)

    size = len(terms)
    while following and size > 1 and is_theirs(terms[size - 1]):
        size -= 1
    return size


def _stays_inside(values: list[object]) -> bool:
    """Whether the last term is an inner phrase's own. "The last phrase" needs no more said of it."""
    value = values[-1]
    if isinstance(value, term.Content):
        return not any(isinstance(each, term.Rank | term.Ready) for each in values)
    if isinstance(value, term.When):
        return isinstance(value.condition, tree.Inside) and not isinstance(
            tree.subject(value.condition.pattern), tree.AllMusic
        )
    return not isinstance(
        value,
        term.Setting
        | term.Endpoint
        | term.Occasion
        | term.OwnEnd
        | term.Extent
        | term.InIntervals
        | term.AllParts,
    )


def _repeats(values: list[object]) -> bool:
    last = values[-1]
    return any(
        type(each) is type(last) and (isinstance(last, _SINGLE) or each == last) for each in values[:-1]
    )


def _interpret(terms: list[Term]) -> Description | None:
    """Options give alternatives, and of several readings only one may make sense."""
    terms = _counting_notes(terms)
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


def _counting_notes(terms: list[Term]) -> list[Term]:
    """In "four quavers rising by step" and "a melisma of three notes", it is the notes that are counted."""
    at = next((at for at, each in enumerate(terms) if type(each.value) is tree.Count), len(terms))
    noun = next(
        (
            each.value
            for each in terms[at + 1 :]
            if each.token.plural or isinstance(each.value, term.NoteWord)
        ),
        None,
    )
    is_a_line = any(
        isinstance(each.value, term.Stepwise | term.Shape | term.Leap | tree.Device) for each in terms
    )
    if not (is_a_line and isinstance(noun, tree.Length | term.NoteWord)) or any(
        isinstance(each.value, term.Rank) for each in terms[at - 1 : at]
    ):
        return terms
    return [*terms[:at], terms[at].meaning(term.NoteCount(*terms[at].value)), *terms[at + 1 :]]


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
        from humcad.query.explain import in_brackets

        token = next(each.token for each, values in zip(terms, options, strict=True) if values[1:])
        both = " or ".join(in_brackets(each.pattern) for each in readings)
        raise QueryError(f'"{token.text}" can mean {both}', token.start, token.end)
    return next(iter(readings), None)
