"""The grammar above the phrase.

    query     := (setting ",")* options
    options   := chain ("or" chain)*                      where both sides are chains
    chain     := together ("not"? ("then" | "after") gap? together gap?)*
    together  := series (("against" | "with" | "above") series)*
    series    := choice (("," | "and")? choice)*          without a joint, only notes, intervals or chords
    choice    := atom ("or" atom)* ("except" phrase)?
    atom      := "(" options ")" setting* | phrase

A part or a range of bars that ends a list holds for all of it, unless an earlier item names its own.
"""

from humcad.query import tree
from humcad.query.parsing import terms
from humcad.query.parsing.cursor import Cursor, Lead
from humcad.query.parsing.errors import QueryError
from humcad.query.parsing.joining import chain, either, listed, simultaneous, whole, without
from humcad.query.parsing.leads import can_start
from humcad.query.parsing.meaning import Description
from humcad.query.parsing.phrases import PhraseReader
from humcad.query.parsing.rewriting import fits
from humcad.query.parsing.scanner import Token
from humcad.query.tree import Gap, Link, Pattern

_LISTABLE = (tree.Note, tree.IntervalPattern, tree.Harmony | tree.ChordPattern)
_IN_TURN = (*_LISTABLE, tree.WordsPattern, tree.Section)


class ClauseReader:
    def __init__(self, tokens: list[Token]) -> None:
        self.cursor = Cursor(tokens)
        self.phrases = PhraseReader(self.cursor, self.chain)
        self._previous = 0

    def query(self) -> Pattern:
        cursor = self.cursor
        while cursor.take("comma|to"):
            pass
        fronted = self._fronted()
        found = self.options()
        lead = cursor.lead()
        if lead.token:
            raise self._refusal(lead)
        if lead.words and not cursor.sees("link|in|on|at|mark_word", len(lead.words) - 1):
            raise lead.words[-1].error("something has to follow {}")
        return whole(Description(whole(found), fronted))

    def _fronted(self) -> tree.Conditions:
        """The settings that open a query and end in a comma: "in bar 3, a trill"."""
        cursor = self.cursor
        size = next((at for at, token in enumerate(cursor.tokens[cursor.at :]) if token.kind == "comma"), 0)
        if not size or cursor.sees("player", size - 1) and cursor.sees("player", size + 1):
            return ()
        head = ClauseReader(cursor.tokens[cursor.at : cursor.at + size])
        found = head.phrases.read()
        settings = _as_settings(found, cursor.tokens[cursor.at]) if found and not head.cursor.peek() else ()
        if not settings or size + 1 == len(cursor.tokens) - cursor.at:
            return ()
        cursor.at += size + 1
        return settings + self._fronted()

    def options(self) -> Description:
        items = [self.chain()]
        while self._take_or():
            items.append(self.chain())
        return either(items)

    def chain(self) -> Description:
        """ "After" turns the order round, so the item named last may come first."""
        items = [self.together()]
        links: list[Link] = []
        backwards = False
        while step := self._step():
            word, negated, link, item = step
            if links and backwards != (word.kind == "after") and (not backwards or len(items) > 2):
                raise word.error("{} turns the order round; put the items in the order in which they come")
            if negated:
                subject = chain(items, links, named_last=0 if backwards else -1)
                items, links, backwards = [without(subject, item, link, word.kind == "after")], [], False
                continue
            _check_events([item, *items], word)
            if not links and (earlier := _all_on_one_side(items[0], word, item)):
                items = [earlier]
                continue
            backwards = word.kind == "after"
            if word.text.lower() in ("to", "through", "until", "till") and not _can_lead_to(items[-1], item):
                raise word.error("{} cannot lead to this; say 'followed by' for one thing after another")
            if not (links or link.gap) and (nearest := _nearest(items[0], word)):
                found = tree.Nearest(whole(nearest), whole(item), 1 if backwards else -1)
                items, backwards = [Description(found)], False
                continue
            items, links = ([item, *items], [link, *links]) if backwards else ([*items, item], [*links, link])
        return chain(items, links, named_last=0 if backwards else -1)

    def _step(self) -> tuple[Token, bool, Link, Description] | None:
        """The word that leads on, whether it is negated, how it leads, and to what."""
        cursor, start = self.cursor, self.cursor.at
        cursor.at += cursor.joint()
        gap = self._gap()
        lead = cursor.lead(0, "not|resolution=1")
        cursor.at += len(lead.words)
        word = cursor.take("then|after|to") or (gap and cursor.peek(-1))
        if not word:
            cursor.at = start
            return None
        gap = gap or self._gap()
        side, turn = self._relation(), self._turn()
        item = self.together()
        link = Link(
            gap or self._gap(last=True), tied=word.value == "tied", slurred=word.value == "slurred", turn=turn
        )
        if side is not None:
            link = link._replace(
                direction=(-side if word.kind == "after" else side) or None, same_pitch=not side
            )
        return word, bool(lead.has("not")), link, item

    def _relation(self) -> int | None:
        """Reads "a higher note" (1), "the same note" (0) or "a lower note" (-1), and leaves a plain note."""
        cursor = self.cursor
        words, token, _ = cursor.lead()
        if cursor.sees("repeated=same", len(words)) and cursor.sees("note", len(words) + 1):
            cursor.at += len(words) + 1
            return 0
        if not token or token.kind != "relation":
            return None
        cursor.tokens[cursor.at + len(words)] = token._replace(kind="note", value="note")
        side: int = token.value
        return side

    def _turn(self) -> int:
        """Takes "in the opposite direction" out of the next item, since it is said of the link."""
        tokens = self.cursor.tokens
        places = (at for at in range(self.cursor.at, len(tokens)) if fits(tokens[at], "turn|then|after"))
        at = next(places, None)
        return int(tokens.pop(at).value) if at is not None and tokens[at].kind == "turn" else 0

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
            if not word or word.kind not in ("against", "with", "above", "together"):
                return simultaneous(items, order)
            cursor.at += ahead + 1
            order = order or (word.value if word.kind == "above" else 0)
            items.append(self.series())
            _check_events(items, word)
            if items[-1].pattern == tree.AllMusic() and not items[-1].places:
                raise word.error("{} needs a note, a chord or a part after it")
            is_far_off = items[-1].pattern == tree.Device("final") or isinstance(
                items[-1].pattern, tree.Ranked
            )
            if order and is_far_off and isinstance(tree.subject(items[0].pattern), tree.IntervalPattern):
                raise word.error('{} cannot measure from another note; name a pitch, as in "notes above D5"')
            if (
                order
                and isinstance(tree.subject(items[-1].pattern), tree.IntervalPattern)
                and not items[-1].plural
            ):
                raise word.error("{} needs a note, a chord or a part after it, and not an interval")

    def series(self) -> Description:
        cursor = self.cursor
        start = cursor.at
        items = [self.choice()]
        joined_by_and = False
        while True:
            joint = cursor.joint()
            lead = cursor.lead(joint)
            if not can_start(lead) or lead.preposition or cursor.sees("together", joint):
                return listed(items, joined_by_and)
            joined_by_and |= bool(joint) and cursor.sees("and", joint - 1)
            verb = cursor.tokens[cursor.at + joint]
            if (
                joint
                and verb.kind == "direction"
                and verb.plural
                and (items[-1].places or not items[-1].plural)
            ):
                raise verb.error('{} starts a second statement; use "then", or ask for one thing at a time')
            cursor.at += joint
            if not joint and not self._goes_on_with(items[-1], lead):
                raise self._refusal(lead)
            comma, second = cursor.tokens[cursor.at - 1], cursor.at
            items.append(self.choice())
            if comma.kind == "and" and not items[2:] and all(map(_is_one_move, items)):
                raise comma.error('{} can mean "then" or "or"')
            if (
                comma.kind == "comma"
                and not items[2:]
                and not cursor.sees("and|comma|then")
                and _is_a_gloss(items, cursor.tokens[start:second], cursor.tokens[second])
            ):
                raise comma.error('{} may join two things or name one twice; use "then" for two')
            if (
                comma.kind == "comma"
                and not cursor.sees("and|comma")
                and not all(map(_is_list_item, items[-2:]))
            ):
                raise comma.error('{} does not say how these belong together; use "and", "or" or "then"')

    def _goes_on_with(self, item: Description, lead: Lead) -> bool:
        """Whether what comes next, with no word between, can be the next item of a list."""
        cursor, start = self.cursor, self.cursor.at
        following = self.phrases.read()
        cursor.at = start
        if (
            not following
            or lead.has("link")
            or (lead.has("article") and not isinstance(tree.subject(item.pattern), tree.Note))
            or isinstance(following.pattern, tree.Ranked | tree.Each)
            or (isinstance(item.pattern, tree.Ranked | tree.Each) and not cursor.sees("numeral"))
        ):
            return cursor.sees("open")
        return _are_listable(item, following)

    def choice(self) -> Description:
        items = [self.atom()]
        while self.cursor.sees("or|comma") and not self.cursor.is_between_chains() and self._take_or():
            items.append(self.atom())
        return self._excepting(either(items))

    def _excepting(self, item: Description) -> Description:
        """Reads "except half cadences"."""
        cursor, start = self.cursor, self.cursor.at
        lead = cursor.lead(cursor.sees("comma"), "not")
        if lead.has("not") and not lead.preposition:
            cursor.at = lead.end - 1
            other = self.phrases.read()
            if (
                other
                and isinstance(tree.subject(other.pattern), tree.Harmony)
                and item.pattern == tree.ChordPattern()
            ):
                item = item._replace(pattern=tree.Harmony())
            if other and type(tree.subject(other.pattern)) is type(tree.subject(item.pattern)):
                while cursor.take("and|or|comma"):  # "other than I and V" excepts both
                    more = self.phrases.read()
                    other = either([other, more]) if more else other
                # "Chords other than V in bar 1" are those of that bar.
                times, other = item.times or other.times, other if item.times else other._replace(times=())
                return item._replace(
                    pattern=tree.Having(item.pattern, whole(other), lacking=True), times=times
                )
        cursor.at = start
        return item

    def atom(self) -> Description:
        cursor, start = self.cursor, self.cursor.at
        words, token, _ = lead = cursor.lead()
        if token and token.kind == "open":
            cursor.at += len(words) + 1
            return self._bracketed(token)
        found = self.phrases.read()
        self._previous = start
        if found:
            return found
        if not token:
            raise cursor.tokens[-1].error("something has to follow {}")
        raise token.error("{} is not enough to search for" if can_start(lead) else "{} makes no sense here")

    def _bracketed(self, opening: Token) -> Description:
        cursor = self.cursor
        inner = self.phrases.nested(opening, self.options)
        assert inner
        if not cursor.take("close"):
            raise (cursor.peek() or opening).error(
                "expected a closing bracket" if cursor.peek() else "{} is not closed"
            )
        item = Description(whole(inner))
        while (setting := self._setting()) is not None:
            item = Description(whole(item), (setting,))
        return item

    def _setting(self) -> tree.Condition | None:
        lead = self.cursor.lead(0, "not")
        value = next(iter(terms.readings_of(lead.token, lead.preposition)), None) if lead.token else None
        if not isinstance(value, terms.Setting):
            return None
        self.cursor.at += len(lead.words) + 1
        return tree.Not(value.condition) if lead.has("not") else value.condition

    def _take_or(self) -> bool:
        cursor = self.cursor
        ahead = int(cursor.sees("comma"))
        found = cursor.sees("or", ahead)
        cursor.at += found * (ahead + 1)
        return found

    def _refusal(self, lead: Lead) -> QueryError:
        """For a qualifier that nothing takes."""
        assert lead.token
        cursor = self.cursor
        first = next((word for word in lead.words if word.kind != "article"), lead.token)
        said = [*lead.words[lead.words.index(first) :], lead.token] if first is not lead.token else [first]
        host = " ".join(token.text for token in cursor.tokens[self._previous : cursor.at])
        return QueryError(
            f'"{" ".join(each.text for each in said)}" does not go with "{host}"', first.start, lead.token.end
        )


def _nearest(item: Description, word: Token) -> Description | None:
    """In "the first note after the rest" and "the last chord before it", the rank says "the nearest"."""
    ranked, wanted = item.pattern, 1 if word.kind == "after" else -1 if word.value == "before" else 0
    is_nearest = isinstance(ranked, tree.Ranked) and ranked[1:] == (wanted, "order", 1)
    return item._replace(pattern=ranked.item) if is_nearest and isinstance(ranked, tree.Ranked) else None


def _is_a_gloss(items: list[Description], first: list[Token], second: Token) -> bool:
    """As in "the flat seventh, F natural" and "the secondary dominant, V of V"."""
    if (
        fits(first[-2], "pattern")
        or any(fits(each, "article=the") for each in first)
        and (fits(second, "article=the") or fits(first[-2], "harmony"))
    ):
        return True
    notes = [each.pattern for each in items if isinstance(each.pattern, tree.Note)]
    return {type(each.tests[0]) for each in notes if each.tests} == {tree.Degree, tree.Pitch}


def _is_one_move(item: Description) -> bool:
    return isinstance(item.pattern, tree.IntervalPattern) and bool(item.pattern.melodic) and not item.plural


def _is_list_item(item: Description) -> bool:
    """A comma alone lists notes, intervals and chords, or things in the plural."""
    is_simple = isinstance(tree.subject(item.pattern), (*_LISTABLE, tree.Run)) and not tree.holds(
        item.pattern, tree.Ranked
    )
    return is_simple or item.plural


def _check_events(items: list[Description], word: Token) -> None:
    if any(isinstance(tree.subject(item.pattern), tree.Fact) for item in items):
        raise word.error("a key, a meter or a range is no event, so {} cannot join it to one")


def _can_lead_to(one: Description, other: Description) -> bool:
    """As in "C to D", "V to I" and "forte to piano", but not "rises to an octave"."""
    first = tree.subject(one.pattern)
    if isinstance(first, tree.IntervalPattern) and not (first.sizes or first.semitones or first.quality):
        return False
    return _are_listable(one, other) or all(
        tree.subject(each.pattern) == tree.AllMusic() for each in (one, other)
    )


def _all_on_one_side(items: Description, word: Token, event: Description) -> Description | None:
    """ "Rests before the first entry" are all the earlier ones, and not just the last."""
    is_one_event = isinstance(event.pattern, tree.Ranked) or tree.is_an_entry(event.pattern)
    is_one_event |= event.pattern in tree.BARLINES
    is_far = items.plural or not isinstance(tree.subject(items.pattern), _IN_TURN)
    if not (is_far and is_one_event and word.value in ("before", "after")):
        return None
    side = tree.Inside(whole(event), shares_places=not event.places, side=1 if word.value == "after" else -1)
    return items._replace(times=(*items.times, side))


def _are_listable(one: Description, other: Description) -> bool:
    subjects = [tree.subject(each.pattern) for each in (one, other)]
    if tree.Note() in subjects:
        return False
    names_a_chord = any(isinstance(each, tree.Harmony) for each in subjects) and all(
        isinstance(each, tree.Harmony)
        or (isinstance(each, tree.Note) and len(each.tests) == 1 and isinstance(each.tests[0], terms.Root))
        for each in subjects
    )
    return names_a_chord or any(all(isinstance(each, kind) for each in subjects) for kind in _LISTABLE)


def _as_settings(found: Description, first: Token) -> tree.Conditions:
    """What a phrase at the head of a query says of the rest; nothing where it is the first of a list."""
    pattern, named = found.pattern, found.places + found.times
    if pattern == tree.AllMusic():
        return named
    if isinstance(pattern, tree.Within) and pattern.item in (tree.Note(), tree.AllMusic()):
        return named + pattern.conditions
    is_introduced = first.kind in ("in", "at", "during", "within", "on")
    return (
        (tree.Inside(whole(found)),)
        if is_introduced and not isinstance(pattern, tree.IntervalPattern)
        else ()
    )
