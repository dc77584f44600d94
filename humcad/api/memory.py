"""Scores are kept from one step to the next, as far as a fixed amount of memory goes."""

import weakref

from humcad.score.score import Score

# In the text of all kept scores. With its analysis, a score takes some 40 times the room of its text.
MOST_KEPT_CHARACTERS = 3 << 20

_sizes: dict[weakref.ref[Score], int] = {}
_kept_characters = 0


def keep(score: Score, characters: int) -> Score | None:
    """The score, if there is room for it. The room is free again once nothing holds the score."""
    global _kept_characters
    if weakref.ref(score) not in _sizes:
        if _kept_characters + characters > MOST_KEPT_CHARACTERS:
            return None
        _sizes[weakref.ref(score, _release)] = characters
        _kept_characters += characters
    return score


def _release(reference: weakref.ref[Score]) -> None:
    global _kept_characters
    _kept_characters -= _sizes.pop(reference)
