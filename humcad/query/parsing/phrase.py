"""A phrase: the terms that describe one thing, in any order, such as "a staccato quaver D in the viola".

    phrase := (glue* term (("or" | "and") term)*)+

A phrase ends at a connective, or at a term that cannot belong to the same thing, such as a second length.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from humcad.query.parsing.music_terms import beyond
from humcad.query.parsing.rewriting import fits
from humcad.query.parsing.scanner import Token
from humcad.query.tree import AnyOf, Inside, Not, Pattern


def _slots(names: str) -> frozenset[str]:
    return frozenset(names.split())


_SLOTS = {"player": "place", "bars": "when", "degree": "pitch", "extreme": "test", "ordinal": "size"}
_SLOTS |= {"numeral": "harmony", "last": "nth", "opening": "nth"}
SETTINGS = _slots("place dynamic when tonality beats")
INTERVALS = _slots("size width interval short_interval leap step manner compound widest")
_HEADS = INTERVALS | _slots("chord harmony named cadence texture shape melody device motion")
# A phrase has at most one of each of these, but for a list of pitches.
_SINGLE = _HEADS | _slots("pitch pitches length dotted tuplet rest lyric quality mode direction inversion")
_SINGLE |= _slots("count again notes octaves voices span nth repeated bar")
TERMS = _SINGLE | SETTINGS | _slots("test note passage consecutive together progression solfa_word")
CONDITIONS = SETTINGS | _slots("pitch length test lyric")
_CHOICES = _slots("quality direction size inversion cadence manner mode")
_AFTER_IN = SETTINGS | _slots("length dotted tuplet inversion motion voices octaves solfa_word")
_ENDS = ("from", "to", "ending")
_PREPOSITIONS = "in|on|of|with|at|from|ending|during|within|lasting"
_GLUE = _PREPOSITIONS + "|article|link|either|mark_word|immediately"
# Before these, "second" or "third" picks one of them, and is no interval.
_RANKED = "pitch|degree|length|dotted|note|rest|chord|cadence|test|numeral|harmony|named|device"


class Term(NamedTuple):
    """`values` has several where the query offers a choice. `glue` is the kind of its preposition.

    `joint` says how a place's several parts were named: with `or`, `and` or `both`.
    """

    slot: str
    values: tuple[Any, ...]
    token: Token
    glue: str = ""
    joint: str = ""


class Cursor:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.at = 0

    def peek(self, ahead: int = 0) -> Token | None:
        at = self.at + ahead
        return self.tokens[at] if 0 <= at < len(self.tokens) else None

    def sees(self, element: str, ahead: int = 0) -> bool:
        return fits(self.peek(ahead), element)

    def take(self, element: str) -> Token | None:
        token = self.peek()
        if not token or not fits(token, element):
            return None
        self.at += 1
        return token

    def past_glue(self, ahead: int = 0) -> int:
        while self.sees(_GLUE, ahead):
            ahead += 1
        return ahead

    def past_negation(self) -> tuple[int, Token | None]:
        """As `past_glue`, but past a "not" as well, which the caller has to heed."""
        ahead = self.past_glue()
        return (self.past_glue(ahead + 1), self.peek(ahead)) if self.sees("not", ahead) else (ahead, None)

    def is_between_chains(self) -> bool:
        """Whether a "then" stands both before and after this place, within the same brackets."""
        before, after = self.tokens[: self.at][::-1], self.tokens[self.at :]
        return _has_link(before, "close", "open") and _has_link(after, "open", "close")

    def slot(self, ahead: int = 0) -> str:
        """The slot that the token would fill in a phrase."""
        token = self.peek(ahead)
        if (
            token
            and token.kind == "ordinal"
            and not self.sees("quality|manner|direction|compound|motion", ahead - 1)
        ):
            chord = self.sees("chord", ahead + 1) and token.value > 5
            if token.value == 1 or (self.sees(_RANKED, ahead + 1) and not chord and not token.plural):
                return "nth"
        return _SLOTS.get(token.kind, token.kind) if token else ""


class PhraseReader:
    """Collects one phrase's terms. `inner` reads a pattern that a phrase names as its setting."""

    def __init__(self, cursor: Cursor, inner: Callable[[], Pattern]) -> None:
        self.cursor = cursor
        self.inner = inner
        self.terms: list[Term] = []

    def read(self) -> list[Term]:
        while self._term() or self._choice() or self._list_goes_on() or self._limit():
            pass
        while (
            self.terms
            and self.cursor.sees("link|mark_word")
            and self.cursor.slot(self.cursor.past_glue()) not in TERMS
        ):
            self.cursor.at += 1
        return self.terms

    @property
    def _filled(self) -> set[str]:
        return {term.slot for term in self.terms} - SETTINGS - {"passage", "bar", "progression", "together"}

    def _term(self) -> bool:
        cursor = self.cursor
        ahead, negation = cursor.past_negation()
        words = cursor.tokens[cursor.at : cursor.at + ahead]
        glue = next((word for word in reversed(words) if fits(word, _PREPOSITIONS)), None)
        kind = "containing" if glue and glue.value == "containing" else glue.kind if glue else ""
        moves = self._filled & (INTERVALS | {"direction", "shape"}) or (
            self._filled == {"pitch"}
            and cursor.slot(ahead + 1) == "pitch"
            and cursor.slot(ahead + 2) in INTERVALS | {"direction", "quality"}
        )
        if cursor.sees("to", ahead) and moves:
            ahead, kind = cursor.past_glue(ahead + 1), "to"
            if cursor.slot(ahead) not in ("pitch", "length"):
                return False
        slot, token = cursor.slot(ahead), cursor.peek(ahead)
        if not token or slot not in TERMS:
            return False
        if not ahead and self.terms and {slot, self.terms[-1].slot} == {"pitch", "length"}:
            # In "starting on a minim C", the preposition holds for both words.
            kind = self.terms[-1].glue if self.terms[-1].glue in _ENDS else ""
        if self.terms and self._is_setting(slot, kind):
            cursor.at += ahead
            inside = Inside(self.inner())
            self.terms.append(Term("when", (Not(inside) if negation else inside,), token))
            return True
        if not negation and self._starts_another(slot, kind, words, ahead):
            return False
        cursor.at += ahead + 1
        value = term_value(slot, token)
        if negation:
            if slot not in CONDITIONS:
                raise negation.error(f'{{}} cannot go with "{token.text}"')
            slot, value = slot if slot in SETTINGS else "test", Not(value)
        said = " ".join(each.text for each in (*words, token)).lower().split()
        joint = "both" if "both" in said else "or" if "or" in said else "and"
        self.terms.append(Term(slot, (value,), token, kind, joint))
        return True

    def _is_setting(self, slot: str, glue: str) -> bool:
        """Whether what follows is a pattern during which this one happens: "a trill in a cadence"."""
        filled = self._filled
        if slot == "place" and glue == "during":
            return bool(filled)
        if slot in SETTINGS or not filled or (filled == {"voices"} and slot == "size"):
            return False
        if (
            glue in ("during", "within", "at")
            or (glue == "in" and slot not in _AFTER_IN)
            or (glue, slot) == ("on", "nth")
        ):
            return True
        over_chords = slot in ("harmony", "named", "cadence", "device")
        return glue == "on" and over_chords and bool(filled & {"pitch", "note"}) and not filled & _HEADS

    def _starts_another(self, slot: str, glue: str, words: list[Token], ahead: int) -> bool:
        filled = self._filled
        if not filled or slot in SETTINGS or slot == "together":
            return (
                slot == "together"
                and self.cursor.slot(self.cursor.past_glue(ahead + 1)) in _SINGLE
                and bool(filled)
            )
        previous = self.terms[-1]
        if glue == "with" and slot in _HEADS | {"pitch", "length", "count"}:
            return bool(filled & {"pitch", "harmony", "named", "cadence", slot}) or slot in _HEADS
        if (
            words
            and all(word.kind == "article" for word in words)
            and previous.slot not in ("direction", "leap")
        ):
            return True
        if (glue in _ENDS and slot in ("pitch", "length")) or (glue, slot) == ("containing", "pitch"):
            return False
        if slot == "pitch":
            if not glue and previous.slot == "harmony" and previous.values[0].root:
                return True
            return "rest" in filled or ("pitch" in filled and previous.slot != "pitch")
        if slot in ("length", "dotted") and "pitch" in filled and self.cursor.sees("rest", ahead + 1):
            return True
        if slot in ("length", "rest") and ("rest" in filled or (slot == "rest" and "pitch" in filled)):
            return not glue or slot in filled
        if slot == "test" and not words and previous.slot in ("pitch", "length", "rest"):
            leads = self.terms[0].slot not in ("pitch", "length") or "test" not in filled
            return leads and self.cursor.slot(ahead + 1) in filled - {"test"}
        if slot == "count" and not glue:
            return bool(filled - {"consecutive", "nth", "melody", "repeated", "test", "direction"})
        if slot in ("direction", "quality", "manner") and not words and "size" in filled:
            return self.cursor.slot(ahead + 1) in ("size", "quality")
        return slot in _SINGLE and slot in filled

    def _choice(self) -> bool:
        """Reads "or minor" in "major or minor third", and "and viola" in "in the violin and viola"."""
        cursor = self.cursor
        if not self.terms or not cursor.sees("or|and|comma"):
            return False
        previous, joint = self.terms[-1], 1 + (cursor.sees("comma") and cursor.sees("or|and", 1))
        ahead = cursor.past_glue(joint)
        token, slot, beyond_it = cursor.peek(ahead), cursor.slot(ahead), cursor.slot(ahead + 1)
        if (
            token
            and isinstance(previous.values[0], Not)
            and cursor.slot(ahead) in ("pitch", "length", "test")
        ):
            cursor.at += ahead + 1
            self.terms.append(Term("test", (Not(token.value),), token))
            return True
        if not token or slot != previous.slot or slot not in CONDITIONS | _CHOICES:
            return False
        if slot not in SETTINGS and cursor.sees("or", joint - 1) and cursor.is_between_chains():
            return False
        if beyond_it in (self._filled - {slot}) & _SINGLE:
            return False
        if slot in SETTINGS and beyond_it in _SINGLE and self._filled:
            return False
        offers = cursor.sees("or", joint - 1) or (cursor.sees("comma") and cursor.sees("or", ahead + 1))
        if not offers:
            describes = bool(self._filled - {"test"}) or beyond_it in (
                "note",
                "length",
                "dotted",
                "pitch",
                "chord",
            )
            if slot == "test" and not (token.plural or previous.token.plural) and describes:
                cursor.at += ahead
                return True
            alike = type(token.value) is type(previous.values[0])
            listed = slot in ("quality", "direction", "manner") or (
                slot in ("size", "cadence") and token.plural
            )
            if not (listed or (slot in SETTINGS and alike)):
                return False
        cursor.at += ahead + 1
        value = term_value(slot, token)
        if isinstance(previous.values[0], Not):
            self.terms.append(previous._replace(values=(Not(value),), token=token))
        else:
            self.terms[-1] = previous._replace(
                values=(*previous.values, value), joint="or" if offers else previous.joint
            )
        return True

    def _list_goes_on(self) -> bool:
        """Passes the comma in "quavers C, D, E" and "a minim, in bar 3", and the "and" in "chord C and E"."""
        cursor = self.cursor
        joint = cursor.sees("comma") + cursor.sees("and", cursor.sees("comma"))
        if not self.terms or not joint:
            return False
        ahead = cursor.past_glue(joint)
        slot, filled = cursor.slot(ahead), self._filled
        if slot == "not":
            cursor.at += joint
            return True
        if slot == "pitch" and self.terms[-1].slot == "pitch":
            if cursor.sees("pitch", -2) and any(
                term.slot == "chord" and term.token.plural for term in self.terms
            ):
                raise cursor.tokens[cursor.at + ahead].error(
                    'put "chord" before {}, where the next chord starts'
                )
            own_length = (
                cursor.slot(ahead + 1) in ("length", "dotted")
                and not cursor.tokens[cursor.at + ahead + 1].plural
            )
            listing = (
                sum(term.slot == "pitch" for term in self.terms) > 1
                or bool(filled & (_HEADS | {"length"}))
                or any(term.slot == "together" for term in self.terms)
            )
            goes_on = (listing or not cursor.sees("and", joint - 1)) and not (
                own_length and "chord" not in filled
            )
            goes_on = goes_on and not self.terms[-1].token.plural
            if goes_on:
                cursor.at += ahead
            return goes_on
        qualifies = slot in SETTINGS | {"inversion", "span", "again"} or (
            slot in TERMS and ahead > joint and cursor.sees("in|with|link", joint)
        )
        adjectives = (
            filled <= {"test", "direction", "count"}
            and not cursor.sees("and", joint - 1)
            and not self.terms[-1].token.plural
        )
        if cursor.sees("and") and not (qualifies and ahead > joint):
            return False
        if qualifies or (adjectives and slot in TERMS):
            cursor.at += joint
            return True
        return False

    def _limit(self) -> bool:
        """Reads "notes above C5", "a third above C" and "a fermata over a minim"."""
        cursor, filled = self.cursor, self._filled
        start = cursor.past_glue()
        side = cursor.peek(start)
        if not side or side.kind != "above":
            return False
        ahead = cursor.past_glue(start + 1)
        token, slot = cursor.peek(ahead), cursor.slot(ahead)
        if token and slot == "pitch" and filled & INTERVALS:
            self.terms.append(Term(slot, (token.value,), token, "above" if side.value > 0 else "below"))
        elif (
            token
            and token.kind == "pitch"
            and ahead == start + 1
            and filled <= {"note", "length", "test", "count", "nth"}
            and filled != {"test"}
        ):
            if cursor.slot(ahead + 1) in ("length", "device", "chord"):
                return False
            self.terms.append(Term("test", (beyond(token, side.value, False),), token))
        elif (
            filled == {"test"}
            and not isinstance(self.terms[-1].values[0], Inside)
            and slot in ("pitch", "length", "note", "rest", "chord", "count", "test")
        ) or slot == "octaves":
            cursor.at += ahead
            return True
        else:
            return False
        cursor.at += ahead + 1
        return True


def term_value(slot: str, token: Token) -> Any:
    if slot == "nth":
        return {"last": -1, "opening": 1}.get(token.kind, token.value)
    if slot == "beats":
        return AnyOf(token.value) if token.value[1:] else token.value[0]
    return token.value


def _has_link(tokens: list[Token], inwards: str, outwards: str) -> bool:
    depth = 0
    for token in tokens:
        depth += (token.kind == inwards) - (token.kind == outwards)
        if depth < 0:
            return False
        if not depth and token.kind in ("then", "after", "to"):
            return True
    return False
