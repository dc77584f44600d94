"""What a conversion must keep: notes, lyrics, the order of performance and part names."""

from fractions import Fraction

from humcad.score.score import Score
from humcad.score.staves import read_staves


def facts(text):
    score = Score.from_text(text)
    notes = score.note_table

    def crotchets(*ticks):
        return [Fraction(tick, score.resolution) for tick in ticks]

    return (
        sorted(
            zip(
                crotchets(*notes.onset),
                crotchets(*notes.end),
                notes.part,
                notes.midi,
                notes.fifths,
                strict=True,
            )
        ),
        [(verse.part, verse.texts) for verse in score.verses if verse.texts],
        [crotchets(*passage) for passage in score.performance],
        [staff.name for staff in read_staves(score)],
    )
