"""What parts are doing from moment to moment: playing or silent, holding a note or moving."""

from collections.abc import Iterator
from itertools import pairwise

from humcad.query import tree
from humcad.query.search.notes import select
from humcad.query.search.passages import Passage, merged
from humcad.query.search.scope import Scope, Slice
from humcad.query.search.sheet import Sheet

_MOVES = ("moving", "rising", "falling")
_BEATS_OF_A_HELD_NOTE = 2


def find_activity(scope: Scope, activity: tree.Activity) -> list[Passage]:
    """A passage of rising or falling starts with the notes that are left."""
    sheet = scope.sheet
    players = [(state.name, staves) for state in activity.states for staves in _players(scope, state.parts)]
    names = [state.name for state in activity.states]
    against_moves = any(name in _MOVES for name in names)
    spans = [
        (before.start if "rising" in names or "falling" in names else now.start, now.end)
        for before, now in pairwise(_with_silences(scope))
        if players
        and all(
            _is_in_state(sheet, name, _own(sheet, before, staves), _own(sheet, now, staves), against_moves)
            for name, staves in players
        )
    ]
    name = " against ".join(dict.fromkeys(names))
    named = {part for _, staves in players for part in staves}
    shown = Scope(sheet, [n for n in scope.pool if sheet.events.part[n] in named])
    return [
        shown.with_rests(*piece)._replace(name=name) for span in merged(spans) for piece in scope.clip(*span)
    ]


def _players(scope: Scope, parts: tree.Conditions) -> list[set[int]]:
    """The staves of each player, of whom a pianist has two."""
    sheet = scope.sheet
    players: dict[object, set[int]] = {}
    for part in sheet.parts_of(select(sheet, parts, scope.pool)):
        players.setdefault(sheet.staves[part].player, set()).add(part)
    return list(players.values())


def _with_silences(scope: Scope) -> Iterator[Slice]:
    """The slices and the gaps between them, after one of no length."""
    time = 0
    yield Slice(0, 0, ())
    for each in [*scope.slices, Slice(scope.sheet.score.end, 0, ())]:
        if each.start > time:
            yield Slice(time, each.start, ())
        if each.notes:
            yield each
        time = each.end


def _own(sheet: Sheet, at: Slice, staves: set[int]) -> Slice:
    return at._replace(notes=tuple(n for n in at.notes if sheet.events.part[n] in staves))


def _is_in_state(sheet: Sheet, name: str, before: Slice, now: Slice, against_moves: bool) -> bool:
    """Against parts that move, a note is held only once it has been struck."""
    if name in ("playing", "silent") or not now.notes:
        return bool(now.notes) != (name == "silent")
    if name == "holding":
        tones = [sheet.tone(sheet.heads.get(n, n)) for n in now.notes]
        long = sheet.ticks(_BEATS_OF_A_HELD_NOTE, "beat", now.start)
        is_long = any(each.end > now.end or each.end - each.start >= long for each in tones)
        return all(each.start < now.start for each in tones) or (is_long and not against_moves)
    old, new = ([sheet.events.midi[n] for n in each.notes] for each in (before, now))
    if name in ("staying", "moving") or not old:
        return (old == new) if name == "staying" else name == "moving" and old != new
    return new[-1] > old[-1] if name == "rising" else new[-1] < old[-1]
