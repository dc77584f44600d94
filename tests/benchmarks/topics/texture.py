"""`texture` by repertoire, against one labelled movement, and on invented passages."""

import random
import re
from collections import Counter, defaultdict

from commands import rows
from figures import Neutral
from support import table

from humcad.training.texture.invented import KINDS, kern
from humcad.training.texture.repertoires import REPERTOIRES, files

PAGE = "accuracy-texture.md"
METHODS = {"motion": "default", "paper": "--method paper"}
NAMES = dict(zip(KINDS, ("monophonic", "homophonic", "accompanied", "counterpoint"), strict=True))


def stretches(method, *paths, stdin=""):
    """Each piece's (start, end, label) in crotchets, with polyphonic counted as contrapuntal."""
    pieces = defaultdict(list)
    for row in rows("texture", "--table", "--method", method, *paths, stdin=stdin):
        label = row["texture"].replace("polyphonic", "contrapuntal")
        pieces[row["piece"]].append((float(row["start"]), float(row["end"]), label))
    return list(pieces.values())


def shares(pieces):
    found = Counter()
    for piece in pieces:
        for start, end, label in piece:
            found[label] += (end - start) / piece[-1][1] / len(pieces)
    return found


def by_repertoire(corpora):
    for name, (_, _, expected) in REPERTOIRES.items():
        pieces, published = (stretches(method, *files(corpora, name, fitted=False)) for method in METHODS)
        found = shares(pieces)
        figures = {NAMES[x]: (float if x == expected else Neutral)(found[x]) for x in NAMES}
        if expected:
            figures["--method paper"] = float(shares(published)[expected])
        length = sum(piece[-1][1] for piece in pieces) / sum(map(len, pieces))
        yield name, figures | {"pieces": len(pieces), "stretch": Neutral(length)}


def nearest_label(layers):
    """One of our labels for a description by layers, such as M1/HS1(S1/M1); None for a rest."""
    outer = re.findall(r"([MHS]+)([0-9]+)(o?)", re.sub(r"\(.*?\)", "", layers))
    if len(outer) > 1:
        tunes = sum("M" in roles for roles, _, _ in outer)
        return "contrapuntal" if tunes > 1 else "melody-with-accompaniment"
    if outer:
        return "monophonic" if outer[0][1] == "1" or outer[0][2] else "homophonic"
    return None


def against_k279(scores):
    bars = table((scores / "mozart-k279-1-texture.tsv").read_text())
    gold = {}
    for bar in bars:
        halves = bar["texture"].split(",")
        for beat in range(4):
            gold[int(bar["start_q"]) + beat] = nearest_label(halves[beat * len(halves) // 4])
    gold = {beat: label for beat, label in gold.items() if label}
    sizes = Counter(gold.values())
    yield "agreement", {'always "accompanied"': max(sizes.values()) / len(gold)}
    for method in METHODS:
        (found,) = stretches(method, scores / "mozart-piano-sonatas" / "sonata01-1.krn")
        right = Counter(
            x for beat, x in gold.items() for a, b, label in found if a <= beat < b and label == x
        )
        for label, name in NAMES.items():
            yield name, {"crotchets": sizes[label], METHODS[method]: right[label]}
        yield "agreement", {METHODS[method]: right.total() / len(gold)}


def invented_changes():
    rng = random.Random(2)
    texts, truths = [], []
    for _ in range(300):
        outer, inner = rng.sample(list(KINDS), 2)
        beats, labels = rng.choice((3, 4)), (outer, inner, outer)
        texts.append(kern([rng.choice(KINDS[label])(rng, beats, 8) for label in labels], beats))
        truths.append([(8 * beats * n, 8 * beats * (n + 1), label) for n, label in enumerate(labels)])
    for method in METHODS:
        pairs = list(zip(stretches(method, stdin="".join(texts)), truths, strict=True))
        labels = sum([x[2] for x in found] == [x[2] for x in truth] for found, truth in pairs)
        edges = sum(found == truth for found, truth in pairs)
        yield METHODS[method], {"labels right": labels / len(pairs), "edges too": edges / len(pairs)}


def measure(corpora, work):
    yield from by_repertoire(corpora)
    yield from against_k279(corpora / "scores")
    yield from invented_changes()
