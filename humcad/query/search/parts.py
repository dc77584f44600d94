"""Which staves a name means: "Horn" finds "E♭ Horn", and "second oboe" the lower of two called "Oboe"."""

import re
from collections.abc import Sequence

from humcad.humdrum.errors import InputError
from humcad.query.parsing.lexicon import CARDINALS, ORDINALS, fold, instruments, longest_phrase, singular
from humcad.query.parsing.symbols import ROMAN
from humcad.query.search.sheet import hands_named
from humcad.query.tree import Part
from humcad.score.staves import Staff

_CHOIR = ("soprano", "alto", "tenor", "bass")
_VOICES = frozenset((*_CHOIR, "treble", "mezzo-soprano", "baritone", "voice"))
_KEYBOARDS = frozenset(("piano", "harpsichord", "organ", "keyboard", "continuo"))
_FAMILIES = {
    "strings": {"violin", "viola", "cello", "double bass", "viol"},
    "woodwind": {
        "flute",
        "piccolo",
        "recorder",
        "oboe",
        "cor anglais",
        "clarinet",
        "bass clarinet",
        "bassoon",
        "contrabassoon",
        "saxophone",
    },
    "brass": {"horn", "trumpet", "cornet", "trombone", "tuba"},
    "percussion": {"timpani"},
    "bass": {"double bass"},
    "double bass": {"bass"},
    "treble": {"soprano"},
    "soprano": {"treble"},
}
_STAFF_WORDS = frozenset(("part", "line", "instrument", "player", "voice", "staff", "stave"))
_INITIALS = {name[0]: name for name in _CHOIR}
_NUMBERS = ROMAN | CARDINALS | ORDINALS | {"primo": 1, "primus": 1, "secondo": 2, "secundus": 2}


class MissingPart(InputError):
    """`guessed` says that the name was an unknown word, and so may be no name at all."""

    def __init__(self, name: str, staves: Sequence[Staff], guessed: bool = False) -> None:
        names = [f'"{label}"' for label in dict.fromkeys(reversed(labels_of(staves))) if label]
        unnamed = f"its {len(staves)} staves have no names" if staves[1:] else "its one staff has no name"
        has = f"its parts are {', '.join(names)}" if names else unnamed if staves else "it has no **kern"
        super().__init__(f'the score has no part "{name}"; {has}')
        self.guessed = guessed


def labels_of(staves: Sequence[Staff]) -> list[str]:
    """What to call each staff. Those that would be called alike are numbered from the top."""
    labels = list(map(_label, staves))
    return [
        f"{label} {labels[at:].count(label)}" if label and labels.count(label) > 1 else label
        for at, label in enumerate(labels)
    ]


def _label(staff: Staff) -> str:
    name = (
        staff.name
        if any(map(str.isalpha, staff.name))
        else next(iter(_instruments_in([staff.code])), staff.code)
    )
    return f"{name} {staff.hand} hand".strip() if staff.hand and not hands_named(name) else name


def words_of(name: str) -> list[str]:
    """A name in one spelling, with digits for its numbers."""
    spelt = fold(name.replace("♭", "b").replace("♯", "#"))
    words = re.findall(
        r"[^\W\d]+#?|\d+",
        re.sub(r"(?<=\d)(st|nd|rd|th)\b|(?<=\b[a-g])[ -]flat", lambda m: "" if m[1] else "b", spelt),
    )
    return [str(_NUMBERS.get(word, singular(word))) for word in words if word != "in"]


def staves_of(part: Part, staves: Sequence[Staff]) -> list[int]:
    """The staves of a part, or MissingPart."""
    words = words_of(part.text)
    named = _by_name(words, staves)
    exact = [n for n, staff in enumerate(staves) if fold(staff.name) == fold(part.text)]
    if exact:
        found = exact
    elif part.instrument:
        found = _numbered(_by_instrument(part.instrument, staves), part.number, staves)
        if "solo" in words and named:
            found = named
    elif named:
        found = named
    elif part.number and _STAFF_WORDS.issuperset(_without_numbers(words)):
        found = _from_the_top(
            list(range(len(staves))), part.number, staves if {"staff", "stave"}.isdisjoint(words) else ()
        )
    else:
        kinds = _instruments_in(words) if len(_without_numbers(words)) == 1 else []
        found = _numbered(_by_instrument(kinds[0], staves), _number_in(words), staves) if kinds else []
    if not found:
        raise MissingPart(part.text, staves, part.guessed)
    return found


def _by_name(words: list[str], staves: Sequence[Staff]) -> list[int]:
    names = [words_of(staff.name) for staff in staves]
    return (
        [n for n, name in enumerate(names) if name == words]
        or [n for n, staff in enumerate(staves) if words_of(staff.abbreviation) == words]
        or [n for n, staff in enumerate(staves) if set(words) <= {*names[n], *words_of(_label(staff))}]
        if words
        else []
    )


def _by_instrument(wanted: str, staves: Sequence[Staff]) -> list[int]:
    every = list(range(len(staves)))
    kinds = [set(_instruments_in(words_of(staff.name)) or _instruments_in([staff.code])) for staff in staves]
    sung = [n for n in every if staves[n].sung]
    if wanted == "voice":
        return [n for n in every if wanted in kinds[n] and staves[n].name] or sung
    if found := (
        [n for n in every if wanted in kinds[n]]
        or [n for n in every if kinds[n] & _FAMILIES.get(wanted, set())]
        or _by_name([wanted], staves)
    ):
        return found
    keyboard = [n for n in every if staves[n].hand or kinds[n] & _KEYBOARDS]
    others = [n for n in every if n not in keyboard]
    if wanted in _KEYBOARDS:
        return keyboard
    if wanted in _CHOIR and len(staves) == len(_CHOIR) and not any(kind - {"voice"} for kind in kinds):
        return [len(_CHOIR) - 1 - _CHOIR.index(wanted)]
    anonymous = not any(kind - _KEYBOARDS - {"voice"} for kind in kinds)
    return {
        "any": every,
        "top": every[-1:],
        "treble": every[-1:],
        "soprano": every[-1:] if anonymous else [],
        "top half": every[len(every) // 2 :],
        "bottom half": every[: (len(every) + 1) // 2],
        "top 2": every[-2:],
        "top 3": every[-3:],
        "bottom 2": every[:2],
        "bottom 3": every[:3],
        "bottom": every[:1],
        "bass": every[:1] if every[1:] else [],
        "inner": every[1:-1],
        "outer": [every[0], every[-1]] if every[1:] else [],
        "solo": others if keyboard else [],
        "accompaniment": keyboard if others and keyboard else every[:-1],
    }.get(wanted, [])


def _numbered(candidates: list[int], number: int | None, staves: Sequence[Staff]) -> list[int]:
    """Those that bear a number, else the one at that place."""
    if not number:
        return candidates
    numbered = [n for n in candidates if _number_in(words_of(staves[n].name)) == number]
    return numbered or _from_the_top(candidates, number, staves)


def _from_the_top(candidates: list[int], number: int, staves: Sequence[Staff]) -> list[int]:
    """Counts instruments where `staves` tells several apart, else staves."""
    players = list(dict.fromkeys(staves[n].player for n in reversed(candidates))) if staves else []
    if players[1:]:
        return [n for n in candidates if players[number - 1 : number] == [staves[n].player]]
    return candidates[::-1][number - 1 : number]


def _instruments_in(words: list[str]) -> list[str]:
    """The instruments that a name has in it. In "alto trombone", the voice only gives the size."""
    named = _without_numbers(words)
    if len(named) == 1 and named[0] in _INITIALS:
        return [_INITIALS[named[0]]]
    found = []
    at = 0
    while at < len(words):
        size, entry = longest_phrase(words[at:], instruments())
        found += [entry[1]] if entry else []
        at += size or 1
    return [name for name in found if name not in _VOICES and name != "solo"] or found


def _without_numbers(words: list[str]) -> list[str]:
    return [word for word in words if not word.isdecimal()]


def _number_in(words: list[str]) -> int | None:
    return next((int(word[:9]) for word in words if word.isdecimal()), None)
