"""A phrase as a term of another. Each rule says after which words it stands, and what it may be."""

from collections.abc import Callable, Sequence
from types import UnionType

from humcad.query import tree
from humcad.query.parsing import terms as term
from humcad.query.parsing.constructs.lines import OPENING_MOTIF, STATEMENTS
from humcad.query.parsing.cursor import Lead
from humcad.query.parsing.joining import whole
from humcad.query.parsing.leads import negated
from humcad.query.parsing.meaning import Description
from humcad.query.parsing.rewriting import fits

# Reads the inner phrase after skipping so many tokens. A bare one leaves parts, bars and beats to its host.
Read = Callable[[int, bool], Description | None]
Host = Sequence[object]
# What lasts a while, and so can hold something else: "a G in the second phrase", "a trill at the cadence".
_STRETCHES = (
    tree.OfAllParts
    | tree.Run
    | tree.Device
    | tree.Imitation
    | tree.WordsPattern
    | tree.Restatement
    | tree.Solo
)

_NOTE = term.NoteWord | term.Root | tree.Length
_OF_ONE_STATEMENT = term.NoteWord | term.IntervalWord | tree.Fact | term.Superlative | term.Rank
_FITS = {"from": "start", "ending": "end"}


def inner_terms(host: Host, lead: Lead, read: Read) -> list[object]:
    """The terms that the phrase after these words gives to its host; none where it can be no part of it."""
    rules = (_model, _content, _edge, _during, _between_notes, _surroundings)
    return next((found for rule in rules if (found := rule(host, lead, read)) is not None), [])


def _model(host: Host, lead: Lead, read: Read) -> list[object] | None:
    """As in "an inversion of the opening motif"."""
    if lead.preposition != "of" or not any(isinstance(each, term.Transformation) for each in host):
        return None
    if not (inner := read(0, not fits(lead.token, "bars"))) or lead.has("not"):
        return []
    return [term.Model(OPENING_MOTIF if whole(inner) in (tree.Run("melody"), STATEMENTS) else whole(inner))]


def _content(host: Host, lead: Lead, read: Read) -> list[object] | None:
    """As in "bars with no rests" and "the piece ends with a trill"."""
    only = bool(lead.token and lead.token.kind == "wholly")
    is_piece = lead.preposition in _FITS and all(isinstance(each, term.Setting) for each in host)
    is_piece &= not lead.has("from=from")
    is_sung = any(each in tree.SUNG for each in host) and (
        lead.has("with|link=has|link=have|link=get|most") or lead.has("link") and fits(lead.token, "count")
    )
    holds = holds_things(host) and (only or lead.has("with|link|not|from|ending|during|most"))
    is_a_verb = holds_things(host) and fits(lead.token, "device=modulation") and not lead.words
    if not (is_piece or is_sung or holds or is_a_verb):
        return None
    if not (inner := read(0, False)):
        return []
    most = lead.has("most")
    fit = most.value if most else _FITS.get(lead.preposition, "any")
    if isinstance(inner.pattern, tree.Having) and inner.pattern.fit == "only":
        inner, fit = inner._replace(pattern=inner.pattern.content), "only"
    if ends := [
        each for each in inner.times if isinstance(each, tree.Bars) and each.reached and not is_piece
    ]:
        # In "lines with a rest at the end", the end is the line's.
        inner, fit = inner._replace(times=()), "end" if ends[0].ranges[0][0] < 0 else "start"
    said = " ".join(word.text.lower() for word in lead.words)
    restrictive = said.startswith("with") or any(
        cue in said for cue in ("that", "which", "ing", "where", "whose")
    )
    times = () if inner.pattern == tree.AllMusic() else inner.times
    pattern = whole(inner._replace(times=inner.times[len(times) :]))
    if inner.is_all and fit in ("start", "end") and lead.token and not inner.plural:
        raise lead.token.error('nothing starts or ends with two things; say "then" after {}, or "or"')
    lacking = bool(lead.has("not"))
    is_each = inner.is_all and fit == "any" and not lacking and isinstance(inner.pattern, tree.Either)
    options = inner.pattern.items if is_each and isinstance(inner.pattern, tree.Either) else ()
    contents = [whole(inner._replace(pattern=each, times=())) for each in options] or [pattern]
    return [*(term.Content(each, fit, lacking, restrictive) for each in contents), *map(term.When, times)]


def holds_things(host: Host) -> bool:
    subjects = (tree.subject(each.pattern) if isinstance(each, term.Ready) else each for each in host)
    return any(isinstance(each, tree.Section) for each in subjects)


def _edge(host: Host, lead: Lead, read: Read) -> list[object] | None:
    """As in "a rest at the end of the second phrase"."""
    if not (lead.token and lead.token.kind == "edge_of"):
        return None
    inner = read(1, True)
    return [_heeding(lead, term.Position(tree.Touching(whole(inner), lead.token.value)))] if inner else []


def _during(host: Host, lead: Lead, read: Read) -> list[object] | None:
    """A part named after a cadence or a chord is the host's: "a trill during a cadence in the alto"."""
    if not host or lead.preposition not in ("during", "within"):
        return None
    if not (inner := read(0, False)):
        return []
    if lead.has("during=when") and (
        isinstance(inner.pattern, tree.Ranked) or tree.is_an_entry(inner.pattern)
    ):
        return [_heeding(lead, term.Position(tree.Touching(whole(inner), 0)))]
    is_of_all = isinstance(tree.subject(inner.pattern), tree.OfAllParts) and lead.has("during=during|within")
    places = inner.places if is_of_all else ()
    inside = tree.Inside(whole(inner._replace(places=inner.places[len(places) :])))
    return [_heeding(lead, term.When(inside)), *map(term.Where, places)]


def _between_notes(host: Host, lead: Lead, read: Read) -> list[object] | None:
    """As in "the interval between the first two notes"."""
    if not (host and fits(lead.token, "between")):
        return None
    inner = read(1, True)
    is_a_pair = inner and tree.holds(inner.pattern, tree.Repeat) and tree.holds(inner.pattern, tree.Ranked)
    if not (inner and is_a_pair and isinstance(tree.subject(inner.pattern), tree.Note)):
        return []
    is_open = term.IntervalWord("interval") in host and not _has(host, term.Manner)
    return [term.When(tree.Inside(whole(inner), True, True, owns=True)), *[term.Manner("melodic")] * is_open]


def _surroundings(host: Host, lead: Lead, read: Read) -> list[object] | None:
    """As in "a G in the second phrase" and "the chord at the fermata"."""
    if not (host and (preposition := _relation(host, lead))):
        return None
    # "In first inversion" is said of a chord and names none, nor does "of G minor".
    is_said_of_it = fits(lead.token, "inversion") or (fits(lead.token, "named") and not lead.has("article"))
    if is_said_of_it or not (inner := read(0, True)):
        return []
    pattern, subject = whole(inner), tree.subject(inner.pattern)
    if preposition == "is" and not any(each in tree.SUNG for each in (*host, subject)):
        return []
    is_struck = _is_any_note(host) or any(each in tree.SUNG for each in host)
    if preposition == "at" and is_struck and isinstance(subject, tree.CadencePattern):
        return [_heeding(lead, term.Position(tree.Touching(pattern, 0)))]
    is_each = lead.has("article=each|article=every") or inner.plural and not tree.holds(pattern, tree.Ranked)
    if is_each and _has(host, term.Rank | term.Superlative) and isinstance(subject, _STRETCHES):
        return [term.Holder(pattern)]
    if pattern == STATEMENTS and _has(host, _OF_ONE_STATEMENT):
        return [_heeding(lead, term.When(tree.Inside(tree.Ranked(STATEMENTS), owns=True)))]
    if preposition == "in" and isinstance(subject, tree.Run | tree.Device) and _has(host, _NOTE):
        preposition = "of"  # the notes in a scale are not those beside it
    is_a_sign = all(isinstance(each, tree.Mark) for each in host)
    is_an_extreme = isinstance(inner.pattern, tree.Ranked) and inner.pattern.by != "order"
    if preposition == "on" and is_a_sign and is_an_extreme and isinstance(subject, tree.Note):
        preposition = "of"  # the accent on the highest note is not that of a note beneath it
    qualifier = _around(pattern, "on" if preposition == "is" else preposition)
    return [_heeding(lead, qualifier)] if qualifier else []


def _relation(host: Host, lead: Lead) -> str | None:
    """The preposition, or what a verb says in its place, as in "how many notes does the scale have"."""
    if lead.preposition in ("in", "on", "of", "at"):
        return lead.preposition
    if lead.has("link=does"):
        return "of"
    is_of_a_note = lead.has("link=is") and lead.has("article=the") and _is_any_note(host)
    is_of_a_word = (
        lead.has("link") and fits(lead.token, "rank|extreme") and any(each in tree.SUNG for each in host)
    )
    return "is" if is_of_a_note or is_of_a_word else None


def _has(host: Host, kinds: type | UnionType) -> bool:
    return any(isinstance(each, kinds) for each in host)


def _is_any_note(host: Host) -> bool:
    """The note at a cadence is that on which it arrives, where a trill may be anywhere in it."""
    return _has(host, term.NoteWord) and not _has(host, term.Test)


def _around(pattern: tree.Pattern, preposition: str) -> term.Qualifier | None:
    subject, is_picked = (
        tree.subject(pattern),
        tree.holds(pattern, tree.Ranked) or isinstance(pattern, tree.Each),
    )
    is_one_note = isinstance(subject, tree.Note) and not tree.holds(pattern, tree.Repeat)
    if is_one_note and (preposition == "at" or (preposition == "on" and is_picked)):
        return term.Position(tree.Touching(pattern, 0))
    is_its_own = preposition == "of" and isinstance(subject, tree.IntervalPattern)
    if not (isinstance(subject, _STRETCHES) or is_picked or is_its_own):
        return None
    is_of_all = isinstance(subject, tree.OfAllParts)
    owns = preposition == "of" and isinstance(subject, tree.Run | tree.Restatement | tree.Note | tree.Device)
    owns |= preposition == "of" and isinstance(subject, tree.ChordPattern | tree.Harmony)
    owns |= is_its_own or isinstance(subject, tree.Imitation) and subject.name == "entry"
    return term.When(tree.Inside(pattern, not isinstance(subject, tree.Section), not is_of_all, owns))


def _heeding(lead: Lead, qualifier: term.Qualifier) -> object:
    return negated(qualifier) if lead.has("not") else qualifier
