"""A phrase's terms as a store from which its meaning takes them, so that none can be passed over."""

from typing import Any

from humcad.query.parsing.phrase import Term
from humcad.query.tree import (
    AnyOf,
    Condition,
    Conditions,
    Length,
    Mark,
)

# Alone these are things to find; beside a note they describe it.
NOUNS = {Mark("slur"): "slurred", Mark("tie"): "tied"}


class Terms:
    """The terms that are still unused."""

    def __init__(self, terms: list[Term]) -> None:
        self.left = terms
        self.all = terms.copy()

    def has(self, *slots: str) -> bool:
        return any(term.slot in slots for term in self.left)

    def take_all(self, slot: str, *glues: str) -> tuple[Any, ...]:
        taken = [term for term in self.left if term.slot == slot and (not glues or term.glue in glues)]
        self.left = [term for term in self.left if not any(term is each for each in taken)]
        return tuple(term.values[0] for term in taken)

    def peek(self, slot: str) -> Any:
        return next((term.values[0] for term in self.left if term.slot == slot), None)

    def take(self, slot: str) -> Any:
        for at, term in enumerate(self.left):
            if term.slot == slot:
                return self.left.pop(at).values[0]
        return None

    def counts_notes(self) -> bool:
        """Whether the plural is that of "four quavers rising by step", and not of "four quaver leaps"."""
        return any(term.slot in ("note", "length") and term.token.plural for term in self.all)

    def one_note(self, *glues: str) -> Conditions:
        """What follows "starting on" or the like, and so describes a single note."""
        return (
            self.take_all("pitch", *glues) + self.take_all("length", *glues) + self.take_all("test", *glues)
        )

    def tests(self) -> Conditions:
        """What is asked of each note, apart from its pitch."""
        for term in self.left:
            if term.glue in ("from", "ending") and term.slot in ("length", "test"):
                raise term.token.error("only a melody, scale, arpeggio or interval can start or end with {}")
        length, dots, tuplet = self.take("length"), self.take("dotted"), self.take("tuplet")
        lengths: list[Condition] = []
        for each in (
            length.options
            if isinstance(length, AnyOf)
            else [length] * bool(length or dots is not None or tuplet)
        ):
            base = each if isinstance(each, Length) else Length(None, None)
            lengths.append(base._replace(dots=base.dots if dots is None else dots, tuplet=tuplet or 0))
        marks = [
            Mark(NOUNS[test]) if isinstance(test, Mark) and test in NOUNS else test
            for test in self.take_all("test")
        ]
        return (*([AnyOf(tuple(lengths))] if lengths[1:] else lengths), *marks, *self.take_all("lyric"))

    def refuse(self, slot: str, cause: str) -> Exception:
        return next((term for term in self.all if term.slot == slot), self.all[-1]).token.error(cause)
