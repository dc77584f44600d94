"""Each construct against a slow, plain search of generated scores, which shares no code with the real one."""

import random
from fractions import Fraction
from itertools import combinations, product
from typing import NamedTuple

import pytest

from humcad.query.parsing.parser import parse
from humcad.query.search.evaluate import search
from humcad.score.score import Score

# From the left: name, part number, clef, and the steps above C0 between which it wanders.
STAVES = (
    ("Piano", 3, "F4", 21, 28),
    ("Piano", 3, "G2", 25, 32),
    ("Oboe", 2, "G2", 28, 35),
    ("Voice", 1, "G2", 28, 35),
)
LEFT, RIGHT, OBOE, VOICE = range(4)
BARS = [4] * 8 + [3] * 8
RHYTHMS = ([1], [1], [0.5, 0.5], [0.5] * 4, [2], [1.5, 0.5], [0.25] * 4, [Fraction(1, 3)] * 3)
RECIP = {2: "2", 1.5: "4.", 1: "4", 0.5: "8", 0.25: "16", Fraction(1, 3): "12"}
LETTERS = "CDEFGAB"


class Note(NamedTuple):
    """A rest has no step. The chord's other notes are separate, and not `top`."""

    staff: int
    bar: int
    start: Fraction
    end: Fraction
    step: int | None
    sharp: bool = False
    sign: str = ""
    word: str = ""
    top: bool = True

    @property
    def length(self):
        return self.end - self.start

    @property
    def name(self):
        return "rest" if self.step is None else LETTERS[self.step % 7] + "#" * self.sharp

    @property
    def full_name(self):
        return self.name + str((self.step or 0) // 7)

    @property
    def semitone(self):
        return 12 * (self.step // 7) + (0, 2, 4, 5, 7, 9, 11)[self.step % 7] + self.sharp

    def token(self):
        if self.step is None:
            return RECIP[self.length] + "r"
        letter, octave = LETTERS[self.step % 7], self.step // 7
        pitch = letter.lower() * (octave - 3) if octave > 3 else letter * (4 - octave)
        return RECIP[self.length] + pitch + "#" * self.sharp + self.sign


def compose(seed):
    chance = random.Random(seed)
    notes = []
    for staff, (_, _, _, low, high) in enumerate(STAVES):
        time, step, move = Fraction(0), low, 1
        for bar, beats in enumerate(BARS, 1):
            end = time + beats
            while time < end:
                for length in chance.choice([each for each in RHYTHMS if sum(each) <= end - time]):
                    move = move if chance.random() < 0.6 else chance.choice((-4, -2, -1, -1, 0, 1, 1, 2, 3))
                    step = step + move if low <= step + move <= high else chance.randint(low, high)
                    note = Note(staff, bar, time, time + Fraction(length), None)
                    if chance.random() > 0.1:
                        sign, word = (
                            chance.choice(["", "", "", "'", "'", ";", "t"]),
                            chance.choice(["la", "Herz,"]),
                        )
                        sharp = step % 7 == 3 and chance.random() < 0.5
                        note = note._replace(step=step, sharp=sharp, sign=sign, word=word * (staff == VOICE))
                        if staff == RIGHT and sign != "t" and chance.random() < 0.3:
                            notes += [note._replace(step=step - n, sharp=False, top=False) for n in (4, 2)]
                    notes.append(note)
                    time = note.end
    return notes


def engrave(notes):
    rows = [
        ["**kern"] * 4 + ["**text"],
        [f"*part{staff[1]}" for staff in STAVES] + ["*"],
        [f'*I"{staff[0]}' for staff in STAVES] + ["*"],
        [f"*clef{staff[2]}" for staff in STAVES] + ["*"],
        ["*C:"] * 4 + ["*"],
    ]
    for bar, beats in enumerate(BARS, 1):
        rows += [[f"={bar}"] * 5, [f"*M{beats}/4"] * 4 + ["*"]]
        for time in sorted({note.start for note in notes if note.bar == bar}):
            now = [note for note in notes if note.start == time]
            row = [" ".join(note.token() for note in now if note.staff == staff) or "." for staff in range(4)]
            rows.append([*row, "".join(note.word for note in now) or "."])
    return "".join("\t".join(row) + "\n" for row in [*rows, ["*-"] * 5])


def sounds(note):
    return note.step is not None


def one(test):
    return lambda notes: [(note.start, note.end) for note in notes if test(note)]


def chains(notes, *tests):
    found = [[note] for note in notes if tests[0](note)]
    for test in tests[1:]:
        passing = list(filter(test, notes))
        found = [
            [*chain, n]
            for chain in found
            for n in passing
            if n.staff == chain[-1].staff and n.start == chain[-1].end
        ]
    return found


def row(*tests, where=lambda chain: True):
    return lambda notes: [(chain[0].start, chain[-1].end) for chain in chains(notes, *tests) if where(chain)]


def named(name, length=None, staff=None):
    return lambda n: name in (n.name, n.full_name) and length in (None, n.length) and staff in (None, n.staff)


def lasts(length, staff=None):
    return lambda n: sounds(n) and n.length == length and staff in (None, n.staff)


def tune(staff):
    return lambda n: sounds(n) and n.staff == staff


def moves(chain):
    return [b.step - a.step for a, b in zip(chain, chain[1:], strict=False)]


def at_once(size, test):
    def find(notes):
        for time in {note.start for note in notes}:
            heard = [note for note in notes if sounds(note) and note.start <= time < note.end]
            for group in combinations(sorted(heard, key=lambda note: (note.step, note.sharp)), size):
                if max(note.start for note in group) == time and test(*group):
                    yield time, min(note.end for note in group)

    return find


def apart(steps, semitones=None):
    return lambda a, b: b.step - a.step == steps and semitones in (None, b.semitone - a.semitone)


def then(first, second):
    return lambda notes: [(a[0], b[1]) for a, b in product(first(notes), list(second(notes))) if a[1] == b[0]]


def against(many, single):
    return lambda notes: [a for a, b in product(many(notes), single(notes)) if b[0] <= a[0] and a[1] <= b[1]]


def outermost(find):
    def kept(notes):
        spans = set(find(notes))
        return [a for a in spans if not any(a != b and b[0] <= a[0] and a[1] <= b[1] for b in spans)]

    return kept


def between_rests(staff, test):
    def find(notes):
        run = []
        for note in [*(n for n in notes if n.staff == staff), Note(staff, 0, 0, 0, None)]:
            if sounds(note):
                run.append(note)
                continue
            if run[1:] and test(run):
                yield run[0].start, run[-1].end
            run = []

    return find


def is_parallel(notes):
    for (a, b), (c, d) in product(
        chains(notes, tune(OBOE), tune(OBOE)), chains(notes, tune(LEFT), tune(LEFT))
    ):
        if b.start == d.start and (b.semitone - a.semitone) * (d.semitone - c.semitone) > 0:  # noqa: SIM102
            if abs(a.step - c.step) % 7 == abs(b.step - d.step) % 7 == 2:
                yield max(a.start, c.start), min(b.end, d.end)


def later(notes):
    ends = [note for note in notes if named("G", staff=OBOE)(note)]
    return [
        (a.start, b.end)
        for a in filter(named("E", staff=OBOE), notes)
        for b in ends
        if b.start == a.start + 2
    ]


def highest(notes):
    chosen = [note for note in notes if tune(LEFT)(note) and note.bar <= 4]
    return [(note.start, note.end) for note in chosen if note.semitone == max(n.semitone for n in chosen)]


CASES = {
    "G": one(named("G")),
    "F": one(named("F")),
    "F#4": one(named("F#4")),
    "dotted quarter note E": one(named("E", 1.5)),
    "eighth note rest": one(named("rest", 0.5)),
    "semiquaver": one(lasts(0.25)),
    "triplet quaver": one(lasts(Fraction(1, 3))),
    "staccato crotchet": one(lambda n: n.sign == "'" and n.length == 1),
    "trill on a minim": one(lambda n: n.sign == "t" and n.length == 2),
    "C without a fermata": one(lambda n: n.name == "C" and n.sign != ";"),
    'quaver on the word "herz"': one(lambda n: n.word == "Herz," and n.length == 0.5),
    "D in the oboe": one(named("D", staff=OBOE)),
    "D in the bass clef": one(named("D", staff=LEFT)),
    "D in the treble clef in the piano": one(named("D", staff=RIGHT)),
    "minim in the right hand": one(lasts(2, RIGHT)),
    "A in measures 3 to 9": one(lambda n: n.name == "A" and 3 <= n.bar <= 9),
    "A in 3/4 time": one(lambda n: n.name == "A" and n.bar > 8),
    "B on beat 2 in 4/4": one(lambda n: n.name == "B" and n.bar < 9 and n.start % 4 == 1),
    "C or D in the voice": one(lambda n: n.name in "CD" and n.staff == VOICE),
    "notes above A4": one(lambda n: sounds(n) and n.step > 33),
    "highest note in the left hand in bars 1-4": highest,
    "E followed by D": row(named("E"), named("D")),
    "D after E": row(named("E"), named("D")),
    "melody C4 D4 E4": row(named("C4"), named("D4"), named("E4")),
    "crotchet, quaver rest, quaver": row(lasts(1), named("rest", 0.5), lasts(0.5)),
    "D E in quavers": row(named("D", 0.5), named("E", 0.5)),
    "Mi Re Do": row(named("E"), named("D"), named("C")),
    "five quavers": row(*[lasts(0.5)] * 5),
    "two staccato quavers": row(*[lambda n: n.sign == "'" and n.length == 0.5] * 2),
    "6 quaver triplets": row(*[lasts(Fraction(1, 3))] * 6),
    "E in the oboe followed two crotchets later by a G": later,
    "six note melody in the oboe": between_rests(OBOE, lambda run: len(run) == 6),
    "melody lasting 3 crotchet beats in the voice": between_rests(
        VOICE, lambda run: run[-1].end - run[0].start == 3
    ),
    "rising third in the oboe": row(tune(OBOE), tune(OBOE), where=lambda chain: moves(chain) == [2]),
    "fifth leap in the voice": row(tune(VOICE), tune(VOICE), where=lambda chain: moves(chain) in ([4], [-4])),
    "falling minor third in the left hand": row(
        tune(LEFT), tune(LEFT), where=lambda chain: apart(2, 3)(*chain[::-1])
    ),
    "two rising seconds then a falling third in the oboe": row(
        *[tune(OBOE)] * 4, where=lambda c: moves(c) == [1, 1, -2]
    ),
    "rising 4-note scale in the voice": row(*[tune(VOICE)] * 4, where=lambda chain: moves(chain) == [1] * 3),
    "descending 4-note scale of C major in the oboe": row(
        *[tune(OBOE)] * 4, where=lambda chain: moves(chain) == [-1] * 3 and not any(n.sharp for n in chain)
    ),
    "rising 3-note C major arpeggio in the oboe": row(
        *[tune(OBOE)] * 3,
        where=lambda chain: (
            {n.name for n in chain} == set("CEG") and all(0 < move < 6 for move in moves(chain))
        ),
    ),
    "harmonic major sixth": at_once(2, apart(5, 9)),
    "tenth": at_once(2, apart(9)),
    "harmonic third in the piano": at_once(2, lambda a, b: apart(2)(a, b) and max(a.staff, b.staff) <= RIGHT),
    "fifth between the oboe and the left hand": at_once(
        2, lambda a, b: apart(4)(a, b) and {a.staff, b.staff} == {OBOE, LEFT}
    ),
    "quaver harmonic octave G": at_once(
        2,
        lambda a, b: (
            apart(7)(a, b)
            and a.name == "G"
            and 0.5 in (a.length, b.length)
            and (a.length == b.length or min(a.end, b.end) - max(a.start, b.start) == 0.5)
        ),
    ),
    "parallel thirds between the oboe and the left hand": is_parallel,
    "chord C4 E4 G4 in the right hand": outermost(
        at_once(
            3,
            lambda *chord: (
                [(n.full_name, n.staff) for n in chord] == [(p, RIGHT) for p in ("C4", "E4", "G4")]
            ),
        )
    ),
    "minim chord in the right hand": one(lambda n: not n.top and n.length == 2),
    "two quavers in the oboe followed by a G in the voice": then(
        row(*[lasts(0.5, OBOE)] * 2), one(named("G", staff=VOICE))
    ),
    "three quavers in the oboe against a minim in the bass clef": against(
        row(*[lasts(0.5, OBOE)] * 3), one(lasts(2, LEFT))
    ),
    "C in the oboe against E in the voice": at_once(
        2, lambda *pair: {(n.name, n.staff) for n in pair} == {("C", OBOE), ("E", VOICE)}
    ),
}


@pytest.fixture(scope="module")
def scores():
    return [(notes, Score.from_text(engrave(notes))) for notes in map(compose, range(8))]


@pytest.mark.parametrize("query", CASES)
def test_the_search_agrees_with_a_plain_one(query, scores):
    pattern = parse(query).pattern
    total = 0
    for notes, score in scores:
        found = [
            tuple(Fraction(tick, score.resolution) for tick in each[:2]) for each in search(score, pattern)
        ]
        assert found == sorted(set(CASES[query](notes)))
        total += len(found)
    assert total
