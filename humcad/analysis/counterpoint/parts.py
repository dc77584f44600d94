"""A name for each part, by which a table can tell it from the others."""

from humcad.score.score import Score
from humcad.score.staves import read_staves
from humcad.score.text import decode

_CODES = {
    "cant": "Cantus",
    "calto": "Altus",
    "soprn": "Soprano",
    "alto": "Alto",
    "tenor": "Tenor",
    "barit": "Baritone",
    "bass": "Bass",
}


def part_names(score: Score) -> list[str]:
    """Its name in the score, else that of its voice type, else `part N` as `-k` counts them.

    Parts of one name are numbered from the highest.
    """
    names = [
        staff.name or heading or _CODES.get(staff.code) or staff.abbreviation or f"part {part + 1}"
        for part, (staff, heading) in enumerate(zip(read_staves(score), _headings(score), strict=True))
    ]
    return [
        f"{name} {names[part:].count(name)}" if names.count(name) > 1 else name
        for part, name in enumerate(names)
    ]


def _headings(score: Score) -> list[str]:
    """Older files name their parts in a line of local comments, one in each spine, before the notes."""
    start = score.events.line[0] if score.events.line else 0
    comments = [dict(score.piece.tokens(track, "!")) for track in score.parts]
    for line in (line for line in (comments[0] if comments else ()) if line < start):
        names = [decode(own.get(line, "")).strip("! ") for own in comments]
        if all(name[:1].isalpha() and ":" not in name for name in names):
            return names
    return [""] * len(comments)
