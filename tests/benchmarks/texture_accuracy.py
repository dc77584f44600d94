"""Measure texture, through the command: python texture_accuracy.py CORPORA"""

import csv
import random
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

from texture_corpora import REPERTOIRES, files

sys.path.append(str(Path(__file__).parent.parent))
from invented_textures import KINDS, kern
from support import run, table

METHODS = ("motion", "paper")
LABELS = (*KINDS, "none")


def stretches(method, *paths, stdin=""):
    """Each piece's (start, end, label) in crotchets, with polyphonic counted as contrapuntal."""
    pieces = defaultdict(list)
    for row in table(run("texture", "--table", "--method", method, *paths, stdin=stdin).out):
        label = row["texture"].replace("polyphonic", "contrapuntal")
        pieces[row["piece"]].append((float(row["start"]), float(row["end"]), label))
    return list(pieces.values())


def by_repertoire(corpora):
    print("repertoire", "pieces", "method", *LABELS, "crotchets a stretch", sep="\t")
    for name in REPERTOIRES:
        for method in METHODS:
            pieces = stretches(method, *files(corpora, name, fitted=False))
            shares = Counter()
            for piece in pieces:
                for start, end, label in piece:
                    shares[label] += (end - start) / piece[-1][1] / len(pieces)
            length = sum(piece[-1][1] for piece in pieces) / sum(map(len, pieces))
            print(name, len(pieces), method, *(f"{shares[x]:.2f}" for x in LABELS), f"{length:.0f}", sep="\t")


def nearest_label(layers):
    """One of our labels for a description by layers, such as M1/HS1(S1/M1); None for a rest."""
    outer = re.findall(r"([MHS]+)([0-9]+)(o?)", re.sub(r"\(.*?\)", "", layers))
    if len(outer) > 1:
        tunes = sum("M" in roles for roles, _, _ in outer)
        return "contrapuntal" if tunes > 1 else "melody-with-accompaniment"
    if outer:
        return "monophonic" if outer[0][1] == "1" or outer[0][2] else "homophonic"
    return None


def against_k279(corpora):
    scores = Path(corpora, "scores")
    with open(scores / "mozart-k279-1-texture.tsv") as file:
        bars = list(csv.DictReader(file, dialect="excel-tab"))
    gold = {}
    for bar in bars:
        halves = bar["texture"].split(",")
        for beat in range(4):
            gold[int(bar["start_q"]) + beat] = nearest_label(halves[beat * len(halves) // 4])
    gold = {beat: label for beat, label in gold.items() if label}
    print("\nK. 279/i", dict(Counter(gold.values())))
    for method in METHODS:
        (found,) = stretches(method, scores / "mozart-piano-sonatas" / "sonata01-1.krn")
        right = Counter(
            x for beat, x in gold.items() for a, b, label in found if a <= beat < b and label == x
        )
        print(method, f"{right.total() / len(gold):.2f}", dict(right), len(found), "stretches")


def invented_changes():
    rng = random.Random(2)
    texts, truths = [], []
    for _ in range(300):
        outer, inner = rng.sample(list(KINDS), 2)
        beats, labels = rng.choice((3, 4)), (outer, inner, outer)
        texts.append(kern([rng.choice(KINDS[label])(rng, beats, 8) for label in labels], beats))
        truths.append([(8 * beats * n, 8 * beats * (n + 1), label) for n, label in enumerate(labels)])
    print("\nthree invented passages of eight bars: labels right, and edges too")
    for method in METHODS:
        pairs = list(zip(stretches(method, stdin="".join(texts)), truths, strict=True))
        labels = sum([x[2] for x in found] == [x[2] for x in truth] for found, truth in pairs)
        print(method, f"{labels / len(pairs):.2f}", f"{sum(a == b for a, b in pairs) / len(pairs):.2f}")


if __name__ == "__main__":
    by_repertoire(sys.argv[1])
    against_k279(sys.argv[1])
    invented_changes()
