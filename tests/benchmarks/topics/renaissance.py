"""Renaissance cadences, cross-validated over the chansons; and what is found where nothing is labelled."""

import re
from collections import Counter, defaultdict

from commands import music21_corpus, rows, trained
from figures import Neutral
from polyphony import halved

from humcad.analysis.cadences.renaissance.clausula import ROLES, Clausula, Role
from humcad.analysis.counterpoint.parts import part_names
from humcad.evaluation.folds import fold_of
from humcad.evaluation.metrics import precision_recall_f1
from humcad.evaluation.renaissance import ANY_KIND, count_agreement
from humcad.theory.pitch import pitch_class_name
from humcad.training.corpora import read_score
from humcad.training.groups import GroupTable
from humcad.training.renaissance.labels import LineTable
from humcad.training.renaissance.pairing import pair

PAGE = "accuracy-renaissance.md"
TOLERANCE = 0.02
FOLDS = [(1, 2), (3, 4), (5, 6), (7, 8), (9, 10)]
FIFTHS = {pitch_class_name(fifths): fifths for fifths in range(-15, 20)}
EDITIONS = {
    "as edited": lambda text: text,
    "without words": lambda text: text.replace("**text", "**other"),
    "without editorial accidentals": lambda text: re.sub(
        r"(?m)(?<![^\t\n])(\[?[0-9.%]+\w+?)[-#n]i", r"\1", text
    ),
    "note values halved": halved,
}
BANDS = {"below 0.50": (0, 0.5), "0.50 to 0.69": (0.5, 0.7), "0.70 to 0.79": (0.7, 0.8), "0.80": (0.8, 2)}


def by_piece(*arguments, **options):
    pieces = defaultdict(list)
    for row in rows("cadence", "--table", *arguments, **options):
        pieces[row["piece"]].append(row)
    return pieces


def as_clausula(score, row):
    """At the start of its bar, since the labels go by bars."""
    start = next(bar.start for bar in score.bars if bar.number == int(row["bar"]))
    roles = (Role(part_names(score).index(row[role]), ()) if row[role] else None for role in ROLES)
    return Clausula(start, 0, row["cadence"], float(row["probability"]), FIFTHS[row["tone"]], *roles)


def cross_validated(folder, work):
    """For each edition, every labelled chanson's cadences and labels."""
    paths, table = sorted(folder.glob("chansons/*.krn")), LineTable(folder / "chansons.tsv")
    results = defaultdict(list)
    for folds in FOLDS:
        options = ("--task", "renaissance", "--lines", folder / "chansons.tsv")
        held = ",".join(map(str, folds))
        model = trained(work / f"renaissance-{folds[0]}.npz", *options, "--hold-out", held, *paths)
        scores = {path: read_score(path) for path in paths if fold_of(path.name, GroupTable()) in folds}
        labels = {path: table.labels(path.name, score) for path, score in scores.items()}
        unseen = [path for path in scores if any(label.name for label in labels[path])]
        for edition, change in EDITIONS.items():
            stream = "".join(f"!!!!SEGMENT: {path.name}\n{change(path.read_text())}" for path in unseen)
            found = by_piece("--model", model, stdin=stream)
            for path in unseen:
                results[edition].append(
                    ([as_clausula(scores[path], r) for r in found[path.name]], labels[path])
                )
    return results


def accuracy(pieces):
    counts = sum((count_agreement(*piece) for piece in pieces), Counter())
    overall = precision_recall_f1(*(counts[ANY_KIND, what] for what in ("matched", "found", "labelled")))
    return dict(zip(("precision", "recall", "F1"), overall, strict=True)) | {
        "Phrygian found": counts["Phrygian", "kind"] / counts["Phrygian", "labelled"],
        "kind": counts[ANY_KIND, "kind"] / counts[ANY_KIND, "matched"],
        **{role: counts[ANY_KIND, role] / counts[ANY_KIND, f"named {role}"] for role in ROLES[:2]},
    }


def calibration(pieces):
    """A cadence that matches no label may still end a line for which the table gives none."""
    outcomes = []
    for found, labels in pieces:
        pairs = pair(found, labels)
        for n, cadence in enumerate(found):
            ends_line = any(not label.name and cadence.tick in label.likeliest for label in labels)
            outcomes.append((cadence.probability, n in pairs, ends_line and n not in pairs))
    for band, (low, high) in BANDS.items():
        inside = [outcome for outcome in outcomes if low <= outcome[0] < high]
        means = [Neutral(sum(column) / len(inside)) for column in zip(*inside, strict=True)]
        names = ("mean probability", "match a label", "end an unlabelled line")
        yield band, {"cadences": len(inside)} | dict(zip(names, means, strict=True))


def unlabelled(name, paths):
    pieces = [own for own in by_piece(*paths).values() if own[0]["cadence"].isalpha()]
    kinds = Counter(row["cadence"] for own in pieces for row in own)
    shares = {kind: Neutral(kinds[kind] / kinds.total()) for kind in ("AC", "CV", "PHR", "PC", "EC")}
    return name, {"pieces": len(pieces), "found": kinds.total()} | shares


def measure(corpora, work):
    results = cross_validated(corpora / "renaissance", work)
    for edition, pieces in results.items():
        yield edition, accuracy(pieces)
    yield from calibration(results["as edited"])
    yield unlabelled("Josquin, ", sorted(corpora.glob("scores/josquin-sample/*.krn")))
    yield unlabelled("Palestrina, ", sorted(music21_corpus().glob("palestrina/*.krn"))[::10])
    yield unlabelled("madrigals, ", sorted(corpora.glob("renaissance/madrigals/*.krn")))
