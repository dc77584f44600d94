"""A melody that one voice takes up from another: imitation, canon and stretto."""

from collections.abc import Iterator

from humcad.analysis.counterpoint.imitation import ImitativeEntry, find_entries
from humcad.query import tree
from humcad.query.search.intervals import width_test
from humcad.query.search.naming import crotchets_name
from humcad.query.search.notes import select
from humcad.query.search.passages import Passage
from humcad.query.search.scope import Scope
from humcad.query.search.sheet import Sheet
from humcad.theory.intervals import number_name

# A canon goes on well after the follower has come in.
_FEWEST_NOTES_IN_A_CANON = 8
_MOST_LEADERS = 5


def find_imitations(scope: Scope, wanted: tree.Imitation) -> list[Passage]:
    """From the leader's first note to the follower's last. It lies in the bar where the follower enters."""
    sheet = scope.sheet
    event = sheet.score.note_table.event
    leaders, followers = (set(select(sheet, side, scope.notes)) for side in (wanted.leader, wanted.follower))
    entries = list(_with_earlier_leaders(find_entries(sheet.score)))
    found, answered = [], _back_at_the_octave(entries, wanted)
    for entry in entries:
        model, answer = (scope.melody([event[row] for row in rows]) for rows in entry[5:7])
        if entry.follower_notes[0] in answered:
            continue
        if not (
            model.first[0] in leaders
            and answer.first[0] in followers
            and scope.spans_sides(model.first[0], answer.first[0])
        ):
            continue
        if _is_kind(wanted.name, entry, model, answer) and _is_at(sheet, wanted, entry, model.start):
            answered.add(entry.follower_notes[0])
            both = answer._replace(start=model.start, first=model.first, notes=(model.notes, answer.notes))
            found.append(
                (answer if wanted.name == "entry" else both)._replace(
                    closes=answer.start, name=_name(sheet, entry)
                )
            )
    return found


def _with_earlier_leaders(entries: list[ImitativeEntry]) -> Iterator[ImitativeEntry]:
    """Each entry, and then the same as an answer to what its leader answered, and so on back."""
    by_follower = {entry.follower_notes[0]: entry for entry in entries}
    for entry in entries:
        yield entry
        for _ in range(_MOST_LEADERS):
            if not (earlier := by_follower.get(entry.leader_notes[0])):
                break
            size = min(len(entry.leader_notes), len(earlier.leader_notes))
            entry = entry._replace(
                leader=earlier.leader,
                steps=earlier.steps + entry.steps,
                semitones=earlier.semitones + entry.semitones,
                lag=earlier.lag + entry.lag,
                leader_notes=earlier.leader_notes[:size],
                follower_notes=entry.follower_notes[:size],
            )
            if entry.leader != entry.follower:
                yield entry


def _back_at_the_octave(entries: list[ImitativeEntry], wanted: tree.Imitation) -> set[int]:
    """A voice that has the first one's notes again is not "at the fifth", unless its leader is named."""
    interval = wanted.interval
    if not (interval and interval.sizes) or interval.direction or wanted.leader or interval.sizes[0] % 7 == 1:
        return set()
    earliest = {entry.follower_notes[0]: entry.steps for entry in entries}
    return {note for note, steps in earliest.items() if not steps % 7}


def _is_kind(name: str, entry: ImitativeEntry, model: Passage, answer: Passage) -> bool:
    overlaps = answer.start < model.end
    if name == "canon":
        return (
            overlaps
            and len(entry.leader_notes) >= _FEWEST_NOTES_IN_A_CANON
            and model.end - model.start >= 2 * entry.lag
        )
    return answer.start < model.closes or name != "stretto"  # a last note that only leads on is no overlap


def _is_at(sheet: Sheet, wanted: tree.Imitation, entry: ImitativeEntry, start: int) -> bool:
    """Imitation at the twelfth is at the fifth too, but that at the octave is not at the unison."""
    if wanted.lag and entry.lag != sheet.ticks(wanted.lag.amount or 0, wanted.lag.unit, start):
        return False
    if not wanted.interval:
        return True
    fits = width_test(wanted.interval._replace(octaves=True), melodic=False)
    return (
        fits(abs(entry.steps), abs(entry.semitones)) and (wanted.interval.direction or 0) * entry.steps >= 0
    )


def _name(sheet: Sheet, entry: ImitativeEntry) -> str:
    side = " above" if entry.steps > 0 else " below" if entry.steps else ""
    return f"at the {number_name(abs(entry.steps) + 1)}{side}, after {crotchets_name(sheet, entry.lag)}"
