"""Readings that can match nothing in any score. They come from a misreading, so they are no answer."""

from itertools import chain, combinations

from humcad.query import tree

# These names take in other parts, or say which staff is meant.
_GROUPS = frozenset(
    ("strings", "woodwind", "brass", "accompaniment", "voice", "solo", "any", "continuo", "keyboard")
)
_PLACINGS = ("top", "bottom", "inner", "outer", "treble", "bass")


def incoherence(pattern: tree.Pattern) -> str | None:
    """Why a pattern makes no sense, if it makes none."""
    steps = [item for each in _selected(pattern) if isinstance(each, tree.Succession) for item in each.items]
    if tree.Section("bar") in steps and len(set(steps)) > 1:
        return 'a bar is no event; say "the bar before" or "the bar after" something'
    if any(map(_is_only_a_setting, steps)) and not all(
        tree.subject(each) == tree.AllMusic() for each in steps
    ):
        return "a part or some bars are no event, so nothing comes straight before or after them"
    if any(tree.holds(each, tree.Measured) for each in steps):
        return "a length or a name is no event, so nothing comes before or after it"
    options = [item for each in _selected(pattern) if isinstance(each, tree.Either) for item in each.items]
    if tree.Note() in options and not any(getattr(each, "rest", False) for each in options):
        return "one of the things joined could be any note; ask for one thing at a time"
    if tree.is_an_entry(pattern) and tree.holds(pattern, tree.Repeat):
        return 'entries do not come in a row; ask for "the first entry in each part"'
    if tree.Together((tree.AllMusic(), tree.AllMusic())) in _selected(pattern):
        return "say what it is that happens together"
    if any(
        isinstance(each, tree.Inside) and each.pattern == tree.Note() for each in tree.conditions_of(pattern)
    ):
        return (
            'anything is during some note; say which part\'s note is meant, as in "the cello note during ..."'
        )
    is_in_any_word = any(
        isinstance(each, tree.Inside) and each.pattern in tree.SUNG for each in tree.conditions_of(pattern)
    )
    if is_in_any_word and tree.holds(pattern, tree.Repeat):
        return 'notes are not counted so; say "syllables of two or more notes"'
    found, conditions = tree.subject(pattern), tree.conditions_of(pattern)
    for tests in (found.origin, found.goal) if isinstance(found, tree.IntervalPattern | tree.Run) else ():
        if sum(isinstance(test, tree.Pitch) for test in tests) > 1:
            return 'a note has one pitch; list the notes in turn, as in "F G C"'
    parts = [each for each in conditions if isinstance(tree.core(each), tree.Part)]
    if found == tree.AllMusic() and len({isinstance(each, tree.Not) for each in parts}) > 1:
        return 'a part is not left out of another; say that one plays "while" the other rests'
    inner = (node.conditions for node in tree.nodes(pattern) if isinstance(node, tree.Within))
    pairs = (combinations(filter(None, map(_instruments, each)), 2) for each in (conditions, *inner))
    for ones, others in chain.from_iterable(pairs):
        if not any(_may_be_one(one, other) for one in ones for other in others):
            return f'nothing is in both "{ones[0].text}" and "{others[0].text}"; say how they belong together'
    return None


def _selected(pattern: tree.Pattern) -> list[tree.Pattern]:
    return [pattern, *(_selected(pattern.item) if isinstance(pattern, tree.Selection) else ())]


def _is_only_a_setting(pattern: tree.Pattern) -> bool:
    is_marked = any(isinstance(each, tree.Dynamic | tree.Direction) for each in tree.conditions_of(pattern))
    return tree.subject(pattern) == tree.AllMusic() and not is_marked


def _instruments(condition: tree.Condition) -> list[tree.Part]:
    """The single instruments of which it offers a choice, if it is about nothing else."""
    options = condition.options if isinstance(condition, tree.AnyOf) else (condition,)
    parts = [each for each in options if isinstance(each, tree.Part) and each.instrument not in _GROUPS]
    parts = [each for each in parts if each.instrument and not each.instrument.startswith(_PLACINGS)]
    return parts if len(parts) == len(options) else []


def _may_be_one(one: tree.Part, other: tree.Part) -> bool:
    return one.instrument == other.instrument and (
        one.number == other.number or None in (one.number, other.number)
    )
