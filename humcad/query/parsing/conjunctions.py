"""The commas, "and"s and "or"s that stay within one phrase."""

from humcad.query import tree
from humcad.query.parsing import terms as term
from humcad.query.parsing.cursor import Cursor
from humcad.query.parsing.leads import NEGATABLE, Term, negated, plain_term

# "And" offers a choice of these, as "or" does of anything.
_LISTED = term.Quality | term.Heading | term.Manner | term.Rank | term.Superlative
_LISTED_IN_THE_PLURAL = term.Size | term.CadenceKind | term.InIntervals
_ALIKE = ({tree.Pitch, tree.Degree}, {term.Size, term.Semitones}, {tree.Mark, tree.NoteRole})
_AFTER_A_COMMA = term.Setting | term.Inversion | term.Extent | term.Again | term.AtInterval | tree.Gap


def inner_joint(cursor: Cursor, terms: list[Term]) -> int:
    """The tokens of a comma or "and" after which the phrase goes on: "a minim, in bar 3"."""
    joint = cursor.joint() if terms else 0
    lead = cursor.lead(joint, "not")
    following = plain_term(lead, lead.preposition) if joint else None
    if joint and cursor.sees("and", joint - 1):
        return joint if (_goes_on_after_and(terms, following) if following else lead.has("not")) else 0
    if lead.has("in|with|on|link|during|not") or (following and isinstance(following.value, _AFTER_A_COMMA)):
        return joint
    return joint if following and _describes(terms[-1], following) and not _has_noun(terms) else 0


def _goes_on_after_and(terms: list[Term], following: Term) -> bool:
    """As in "staccato and accented notes" and "C with a trill and a pause", but not "a trill and a turn"."""
    if following.lead.has("not") or isinstance(following.value, term.Origin | term.Goal):
        return True
    both = _describes(terms[-1], following) and isinstance(following.value, term.Adjective | term.Loudness)
    return both and (_has_noun(terms) or not following.lead.words)


def _describes(one: Term, following: Term) -> bool:
    return isinstance(one.value, term.Adjective) and not (one.token.plural or following.token.plural)


def _has_noun(terms: list[Term]) -> bool:
    return not all(isinstance(each.value, term.Adjective | term.Setting) for each in terms)


def with_option(cursor: Cursor, terms: list[Term]) -> list[Term] | None:
    """Reads "or minor" in "major or minor third", and "and viola" in "in the violin and viola"."""
    *earlier, last = terms
    joint = cursor.sees("or|and|comma") + (cursor.sees("comma") and cursor.sees("or|and", 1))
    lead = cursor.lead(joint)
    other = plain_term(lead, lead.preposition or last.lead.preposition * bool(earlier)) if joint else None
    if not other:
        return None
    if last.lead.has("not") and isinstance(other.value, NEGATABLE):
        return [*terms, other.meaning(negated(other.value))._replace(lead=last.lead)]
    offers = cursor.sees("or", joint - 1) or _or_follows(cursor, other)
    if not _are_options(last, other, offers, cursor.sees("comma", joint - 1)) or _starts_another(
        cursor, terms, other, offers
    ):
        return None
    merged = (
        _either_setting(last, other, offers)
        if isinstance(last.value, term.Setting)
        else last._replace(options=last.options + other.options)
    )
    return [*earlier, merged._replace(end=other.end)]


def _or_follows(cursor: Cursor, other: Term) -> bool:
    return cursor.sees("comma") and cursor.sees("or", other.end - cursor.at)


def _either_setting(one: Term, other: Term, offers: bool) -> Term:
    first = one.value.condition
    options = (*(first.options if isinstance(first, tree.AnyOf) else [first]), other.value.condition)
    return one.meaning(
        one.value._replace(condition=tree.AnyOf(options), joint="or" if offers else one.value.joint)
    )


def _are_options(one: Term, other: Term, offers: bool, after_a_comma: bool) -> bool:
    kinds = {type(one.value), type(other.value)}
    if len(kinds) > 1:
        return offers and kinds in _ALIKE
    if isinstance(one.value, term.Setting):
        named = {type(tree.core(each.value.condition)) for each in (one, other)}
        # In "at the end, in bar 7", the one only says the other again.
        is_restated = len({getattr(each.value.condition, "counted", False) for each in (one, other)}) > 1
        return (
            offers
            or (len(named) == 1 and not (is_restated and after_a_comma))
            or named == {tree.Part, tree.Hand}
        )
    return (
        offers
        or isinstance(one.value, _LISTED)
        or (other.token.plural and isinstance(one.value, _LISTED_IN_THE_PLURAL))
    )


def _starts_another(cursor: Cursor, terms: list[Term], other: Term, offers: bool) -> bool:
    """As the D does in "quaver C or D minim", and the E in "C then D or E then F"."""
    ahead = cursor.lead(other.end - cursor.at)
    beyond = plain_term(ahead, "") if not ahead.preposition else None
    if isinstance(other.value, term.Setting):
        has_its_own = beyond and isinstance(
            beyond.value, term.Root | term.Test | term.Heading | term.Rest | tree.Count
        )
        return bool(has_its_own) and any(not isinstance(each.value, term.Setting) for each in terms)
    repeated = (
        beyond and not ahead.words and any(type(each.value) is type(beyond.value) for each in terms[:-1])
    )
    return bool(repeated) or (offers and cursor.is_between_chains())
