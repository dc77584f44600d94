"""What voices do with each other: textures, doubling, imitation and the return of a motif."""

from humcad.query import tree
from humcad.query.parsing.constructs.intervals import sized
from humcad.query.parsing.constructs.lines import OPENING_MOTIF
from humcad.query.parsing.rules import Rules
from humcad.query.parsing.terms import (
    AllParts,
    Alone,
    AtInterval,
    AtOnce,
    DoublingWord,
    FromPart,
    HandoverWord,
    Heading,
    ImitationWord,
    InIntervals,
    Manner,
    MelodyWord,
    Model,
    MotionKind,
    Only,
    PassageWord,
    Ready,
    Repeated,
    Size,
    TextureKind,
    ToPart,
    Transformation,
    VoiceCount,
    Where,
    conditions,
)
from humcad.query.tree import AllMusic, Count, Doubling, Pattern, TexturePattern

RELATIONS = Rules()
_UNISON = (1, 1)


@RELATIONS
def unison(
    interval: InIntervals | Size | DoublingWord,
    players: VoiceCount | AllParts | PassageWord | TextureKind,
    _nouns: list[PassageWord | AtOnce],
) -> Pattern | None:
    """Of a whole ensemble, unison and octaves are one texture."""
    sizes = (
        interval.sizes
        if isinstance(interval, InIntervals)
        else (8, 8)
        if isinstance(interval, str)
        else interval
    )
    if sizes != _UNISON and (sizes != (8, 8) or not isinstance(players, AllParts | VoiceCount)):
        return None
    found = TexturePattern("unison", Count(*players) if isinstance(players, VoiceCount) else None)
    return tree.Tutti(found) if isinstance(players, AllParts) else found


@RELATIONS
def doubling(
    word: DoublingWord | None,
    interval: InIntervals | AtInterval | None,
    heading: Heading | None,
    voices: VoiceCount | None,
    _nouns: list[PassageWord | MelodyWord | MotionKind | AtOnce],
) -> Pattern | None:
    if not (word or isinstance(interval, InIntervals)) or (voices and voices.least != 2):
        return None
    if any(isinstance(each, MotionKind) and each != "parallel" for each in _nouns):
        return None
    if isinstance(interval, InIntervals) and interval.sizes == (5, 5):  # two chords are enough for a fault
        return tree.Motion("parallel", sized(interval)._replace(direction=heading, octaves=True), whole=True)
    side = (
        (interval.direction or 0) * (-1 if word == "doubled" else 1)
        if isinstance(interval, AtInterval)
        else 0
    )
    return Doubling(
        interval and sized(interval)._replace(direction=heading, melodic=False), bool(word), side=side
    )


@RELATIONS
def texture(
    kind: TextureKind | None,
    voices: VoiceCount | None,
    noun: PassageWord | None,
    _words: list[MelodyWord | Only | AtOnce | Alone],
) -> Pattern | None:
    found = TexturePattern(kind, voices and Count(*voices))
    if voices and noun in ("texture", "writing"):  # a passing rest makes no new texture
        return tree.Lasting(found, tree.Gap(1, "bar"), 1)
    return found if kind or voices or noun == "texture" else None


@RELATIONS
def solo(
    word: Alone | Only, parts: list[Where], _nouns: list[PassageWord | AtOnce | Alone | MelodyWord]
) -> Pattern | None:
    if not parts:
        voices = {"duet": 2, "trio": 3}.get(word, 1)
        return TexturePattern(None, Count(voices, voices)) if isinstance(word, Alone) else None
    pairs = [tuple(each.condition) for each in parts if isinstance(each.condition, tree.Between)]
    return tree.Solo(pairs[0] if pairs else tuple(each for part in parts for each in listed_parts(part)))


def listed_parts(part: Where) -> tree.Conditions:
    several = isinstance(part.condition, tree.AnyOf) and part.joint != "or"
    return part.condition.options if several and isinstance(part.condition, tree.AnyOf) else (part.condition,)


@RELATIONS
def imitation(
    words: list[ImitationWord],
    interval: AtInterval | InIntervals | None,
    lag: tree.Gap | None,
    parts: list[Where],
    leader: FromPart | None,
    voices: VoiceCount | None,
    _nouns: list[PassageWord | MelodyWord | Ready],
) -> Pattern | None:
    if not words or parts[2:] or (voices and voices.least != 2):
        return None
    if any(isinstance(each, Ready) and each.pattern != OPENING_MOTIF for each in _nouns):
        return None
    name = next((each for each in ("canon", "stretto", "entry") if each in words), "imitation")
    found = tree.Imitation(name, interval and sized(interval)._replace(melodic=None), lag)
    if parts and isinstance(parts[0].condition, tree.Between | tree.AnyOf):
        both = listed_parts(parts[0])
        return (
            None
            if parts[1:]
            else tree.Within(found, (tree.Between(*both),) if len(both) == 2 else conditions(parts))
        )
    leads = [part for at, part in enumerate(parts) if _leads(part, at, words[0])]
    follows = [part for part in parts if part not in leads]
    return found._replace(leader=conditions([*leads, *filter(None, [leader])]), follower=conditions(follows))


def _leads(part: Where, place: int, word: str) -> bool:
    """The bass leads in "imitation of the bass", "the bass is imitated", "the alto imitates the bass"."""
    if word == "imitated":
        return not place and part.preposition != "by"
    return bool(place) if word in ("imitates", "entry") else part.preposition == "of"


@RELATIONS
def motif_passed_on(
    word: HandoverWord, motif: Ready, parts: list[Where], taker: ToPart | None, _giver: FromPart | None
) -> Pattern:
    """As in "the violin takes up the opening theme"."""
    takers = conditions([taker] if taker else parts[:1])
    if takers:
        return tree.Within(tree.Restatement("return", motif.pattern), takers)
    return tree.Restatement("statement", motif.pattern)


@RELATIONS
def handover(
    word: HandoverWord | None,
    giver: FromPart | None,
    taker: ToPart | None,
    parts: list[Where],
    melody: MelodyWord | None,
) -> Pattern | None:
    """In "the melody passes", the melody is no part."""
    named = [
        part
        for part in parts
        if not (isinstance(part.condition, tree.Part) and part.condition.instrument == "top")
    ]
    if not (word or (giver and taker and (melody or parts))) or named[2:]:
        return None
    if named and isinstance(named[0].condition, tree.Between):
        return tree.Within(tree.Handover(), conditions(named))
    takers, givers = (named[:1], named[1:]) if word == "takes over" else (named[1:], named[:1])
    return tree.Handover(
        conditions([*givers, *filter(None, [giver])]), conditions([*takers, *filter(None, [taker])])
    )


@RELATIONS
def restatement(
    how: Transformation | Repeated | None,
    model: Model | Ready | MelodyWord,
    shift: AtInterval | None,
    melodic: Manner | None,
    _noun: tree.Section | None,
) -> Pattern | None:
    if not (how or shift) or model == Ready(tree.Device("final")):
        return None
    if isinstance(model, MelodyWord) and isinstance(how, Repeated) and not shift:
        return tree.Device("repeated figure")
    pattern = OPENING_MOTIF if isinstance(model, MelodyWord) else model.pattern
    if melodic:
        return tree.Restatement("pitches", pattern) if (melodic, how) == ("melodic", "repetition") else None
    return restatement_of(pattern, how if isinstance(how, Transformation) else "return", shift)


def restatement_of(model: Pattern, name: str, shift: AtInterval | None) -> Pattern:
    """What is repeated "a fifth higher" is transposed."""
    if not shift:
        return tree.Restatement(name, model)
    return tree.Restatement("return" if name == "repetition" else name, model, sized(shift))


@RELATIONS
def all_music(_noun: PassageWord | None) -> Pattern:
    """What is left to find where a phrase has only settings: "bars 3 to 5", "the apex of the tenor"."""
    return AllMusic()
