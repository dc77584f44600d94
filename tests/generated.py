"""Seeded random inputs: scores with spine paths, and songs with known phrases."""

import random
from fractions import Fraction

VALUES = {"2": 2, "4.": Fraction(3, 2), "4": 1, "8": Fraction(1, 2), "12": Fraction(1, 3)}
RHYTHMS = (["2"], ["4", "4"], ["4.", "8"], ["8", "8", "4"], ["12", "12", "12", "4"])
PITCHES = {"C": 48, "G": 55, "B-": 58, "c": 60, "d": 62, "e": 64, "f#": 66, "g": 67, "cc": 72}


def score_with_paths(seed):
    """A score whose spines split, join, swap and begin, and its sorted (onset, duration, midi) notes."""
    chance = random.Random(seed)
    spines = [("kern", 0)]
    for track in range(1, chance.randint(1, 4)):
        spines.append((chance.choice(["kern", "kern", "text", "dynam"]), track))
    rows = [["**" + name for name, _ in spines], ["*M2/4" if name == "kern" else "*" for name, _ in spines]]
    notes = []
    for bar in range(chance.randint(1, 6)):
        rows.append([f"={bar + 1}"] * len(spines))
        for _ in range(chance.randint(0, 2)):
            _turn(chance, spines, rows)
        if chance.random() < 0.2:
            rows.append(chance.choice([["!! a comment"], ["!"] * len(spines)]))
        struck = {}
        for column, (name, _) in enumerate(spines):
            time = Fraction(2 * bar)
            for value in chance.choice(RHYTHMS) if name == "kern" else ():
                chord = chance.sample(sorted(PITCHES), chance.choice([0, 1, 1, 1, 2]))
                token = " ".join(value + pitch for pitch in chord) or value + "r"
                struck.setdefault(time, {})[column] = token
                notes += [(time, VALUES[value], PITCHES[pitch]) for pitch in chord]
                time += VALUES[value]
        fillers = {"kern": ["."], "text": [".", "zon", "ton", "la-", "-chen,"], "dynam": [".", ".", "p"]}
        for _, row in sorted(struck.items()):
            rows.append([row.get(n) or chance.choice(fillers[name]) for n, (name, _) in enumerate(spines)])
    rows += [["=="] * len(spines), ["*-"] * len(spines)]
    return "".join("\t".join(row) + "\n" for row in rows), sorted(notes)


def _turn(chance, spines, rows):
    column = chance.randrange(len(spines))
    row = ["*"] * len(spines)
    path = chance.choice(["*^", "*^", "*v", "*v", "*x", "*+"])
    if path == "*^" and spines[column][0] == "kern":
        row[column] = path
        spines.insert(column, spines[column])
        rows.append(row)
    elif path == "*+":
        row[column] = path
        spines.insert(column + 1, ("dynam", len(rows)))
        rows += [row, ["**dynam" if n == column + 1 else "*" for n in range(len(spines))]]
    elif column and (path == "*x" or (path == "*v" and spines[column - 1] == spines[column])):
        row[column - 1 : column + 1] = path, path
        pair = spines[column - 1 : column + 1]
        spines[column - 1 : column + 1] = pair[::-1] if path == "*x" else pair[:1]
        rows.append(row)


def song(seed, lines=4, marks=True):
    """A tune of two-bar phrases that end on a long note."""
    chance = random.Random(seed)
    tokens = ["**kern", "*C:", "*M4/4"]
    for line in range(lines):
        notes = ["4" + chance.choice("cdefga") for _ in range(6)]
        opening, closing = ("{", "}") if marks else ("", "")
        notes[0] = opening + notes[0]
        tokens += [f"={2 * line + 1}", *notes[:4], f"={2 * line + 2}", *notes[4:]]
        tokens.append("2" + chance.choice("cdeg") + closing)
    return "\n".join([*tokens, "==", "*-", ""])
