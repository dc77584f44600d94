"""Reading a sentence by its form. What has no form is a list of phrases, which `questions.py` reads.

    sentence := (setting ",")? opener* form setting?

The first form whose slots all hold what they should, and whose rule does not decline, is the meaning.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from humcad.query.parsing.coherence import incoherence
from humcad.query.parsing.errors import QueryError
from humcad.query.parsing.questions import asked, read_query
from humcad.query.parsing.rewriting import fits
from humcad.query.parsing.scanner import Token, read_words, scan
from humcad.query.parsing.sentences.forms import Fillings, Form, Wording, forms, kind_of
from humcad.query.tree import Query

_OPENERS = (
    "frame|filler|every_time|comma|to|example|in|on|at|during=where|during=when|link=which|link=is|link=are"
)
_OPENERS += "|link=does|link=there_is|link=there_are|link=can|link=that"
# No question is longer, and the ways to fill a form grow with a power of the length.
_MOST_WORDS = 32
_LAST_RESORTS = ("not_moving_so", "instead", "set_in_time", "adorned", "apposition", "rewording")
_MOST_READINGS = 150
_REWORDINGS = ("paraphrase", "rewording")
# Fillers that start so can fill a slot or end a form: "the piece", "each other".
_NOT_IDLE = ("the", "this", "of", "each", "with", "throughout")


class SentenceReader:
    """`terms` gives the terms of a text, as the productions leave them."""

    def __init__(self, terms: Callable[[str], list[Token]]) -> None:
        self.terms = terms
        self._read: dict[tuple[str, bool], Query | None] = {}

    def read(self, text: str, names: bool = False) -> Query:
        """With `names`, it is read as if it followed "what"."""
        if query := self._by_form(text):
            return query
        try:
            query = read_query(self.terms(text), names)
            if cause := incoherence(query.pattern):
                raise QueryError(cause)
            return query
        except QueryError:
            if query := self._by_form(text, is_last_resort=True):
                return query
            raise

    def attempt(self, text: str, names: bool = False) -> Query | None:
        """None where it is not understood, or is already being read."""
        key = (" ".join(text.split()), names)
        if key not in self._read and len(self._read) < _MOST_READINGS:
            self._read[key] = None
            with suppress(QueryError):
                self._read[key] = self.read(*key)
        return self._read.get(key)

    def _by_form(self, text: str, is_last_resort: bool = False) -> Query | None:
        words = read_words(text)
        if len(words) > _MOST_WORDS:
            return None
        terminals = scan(text)
        sentence = _Sentence(self, text, _said(words, terminals))
        possible = [
            form
            for form in forms()
            if (form.rule in _LAST_RESORTS) == is_last_resort and sentence.wording.could_fill(form)
        ]
        for start, frames in _openings(terminals) if possible else ():
            for form in possible:
                if (query := sentence.meaning(form, start, frames)) and not incoherence(query.pattern):
                    return query
        return self._after_a_setting(text, terminals) if possible else None

    def _after_a_setting(self, text: str, terminals: Sequence[Token]) -> Query | None:
        """As in "in bar 3, which part has the most notes"."""
        from humcad.query.parsing.sentences.slots import setting

        comma = next((each for each in terminals if each.kind == "comma"), None)
        place = comma and setting(self, text[: comma.start])
        query = self._by_form(text[comma.end :]) if comma and place else None
        return query._replace(pattern=place(query.pattern)) if query and place else None


class _Sentence:
    def __init__(self, reader: SentenceReader, text: str, words: list[Token]) -> None:
        self.reader = reader
        self.text = text
        self.words = words
        self.wording = Wording(words)

    def meaning(self, form: Form, start: int, frames: set[str]) -> Query | None:
        first = sum(word.start < start for word in self.words)
        for fillings, stop in self.wording.fillings(form.elements, first):
            with suppress(_Unfit):
                if query := self._filled(form, fillings, first, stop, frames):
                    return query
        return None

    def _filled(
        self, form: Form, fillings: Fillings, first: int, stop: int, frames: set[str]
    ) -> Query | None:
        tail = self._text(stop, len(self.words))
        if tail and not self.wording.has(stop, "@preposition"):
            return None
        place = self._slot("setting", tail) if tail else None
        values = {name.removesuffix("'s"): self._value(form, name, fillings) for name in reversed(fillings)}
        reworded = " ".join(self._reworded(each, fillings) for each in form.paraphrase.split())
        if form.rule in _REWORDINGS:
            opener = "" if reworded.startswith(("is ", "how many ")) else self.text[: self.words[first].start]
            return self.reader.attempt(f"{opener} {reworded} {tail}")
        from humcad.query.parsing.sentences.rules import meaning_of

        pattern = meaning_of(form.rule, values | ({"claim": self._slot("any", reworded)} if reworded else {}))
        if not pattern:
            return None
        return asked(place(pattern) if place else pattern, frames | self._frames(first, stop))

    def _frames(self, first: int, stop: int) -> set[str]:
        """Those with which a form itself starts, as "in how many bars" does."""
        frames = {each.value for each in scan(self._text(first, stop))[:2] if each.kind == "frame"}
        return frames | {"what"} if self.wording.has(first, "@which") else frames

    def _value(self, form: Form, name: str, fillings: Fillings) -> Any:
        is_a_slot = f"{{{name}}}" in form.elements
        return (
            self._slot(kind_of(name), self._slot_text(name, fillings)) if is_a_slot else fillings[name].value
        )

    def _reworded(self, element: str, fillings: Fillings) -> str:
        return self._slot_text(element.strip("{}@"), fillings) if element[0] in "{@" else element

    def _slot(self, kind: str, text: str) -> Any:
        from humcad.query.parsing.sentences.slots import SLOTS

        if (value := SLOTS[kind](self.reader, text)) is None:
            raise _Unfit
        return value

    def _slot_text(self, name: str, fillings: Fillings) -> str:
        if name + "'s" in fillings:
            name += "'s"
        return self._text(*fillings[name][:2])[: -2 if name.endswith("'s") else None]

    def _text(self, start: int, stop: int) -> str:
        return self.text[self.words[start].start : self.words[stop - 1].end] if start < stop else ""


class _Unfit(Exception):
    """The words in a slot are not of its kind."""


def _said(words: list[Token], terminals: Sequence[Token]) -> list[Token]:
    """Without hyphens, and without words such as "please" and "ever"."""
    idle = [
        each for each in terminals if each.kind == "filler" and each.text.lower().split()[0] not in _NOT_IDLE
    ]
    said = [
        word
        for word in words
        if word.kind != "dash" and not any(each.start <= word.start < each.end for each in idle)
    ]
    return said[:-1] if said and said[-1].kind == "comma" else said


def _openings(terminals: Sequence[Token]) -> Iterator[tuple[int, set[str]]]:
    """Each place after words such as "tell me" and "where is", with the frames among those words."""
    frames: set[str] = set()
    for terminal in terminals:
        yield terminal.start, frames
        if not (fits(terminal, _OPENERS) or terminal.text.lower() == "do"):
            return
        if fits(terminal, "frame|link=which"):
            frames = frames | {"what" if terminal.kind == "link" else terminal.value}
