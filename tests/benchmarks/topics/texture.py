"""`texture` on marked madrigals, by repertoire, against one labelled movement, and on invented passages."""

import random
import re
from collections import Counter, defaultdict
from unittest.mock import patch

from commands import rows
from figures import Neutral
from support import table

from humcad.analysis.texture import part_writing
from humcad.analysis.texture.find import find_textures
from humcad.evaluation.texture import prevailing_label
from humcad.score.score import Score
from humcad.training.corpora import read_score
from humcad.training.texture.cue_recipe import fit, josquin_windows, windows_of
from humcad.training.texture.invented import KINDS, kern
from humcad.training.texture.repertoires import REPERTOIRES, files
from humcad.training.texture.spans import marked_spans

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


def mean_recall(spans_and_stretches):
    counts = Counter()
    for spans, found in spans_and_stretches:
        counts.update((span.label, prevailing_label(span, found) == span.label) for span in spans)
    recalls = [counts[x, True] / (counts[x, True] + counts[x, False]) for x in ("homophonic", "polyphonic")]
    return dict(zip(("homorhythm", "counterpoint", "mean"), (*recalls, sum(recalls) / 2), strict=True))


def madrigals(corpora):
    """The command takes no other weights, so those fitted without each piece go to the function behind it."""
    paths = sorted(corpora.glob("renaissance/madrigals/*.krn"))
    scores = list(map(read_score, paths))
    spans = list(map(marked_spans, scores))
    in_ticks = [
        [(start * score.resolution, end * score.resolution, label) for start, end, label in found]
        for score, found in zip(scores, stretches("motion", *paths), strict=True)
    ]
    yield "shipped weights", mean_recall(zip(spans, in_ticks, strict=True))
    windows = [list(windows_of(*pair)) for pair in zip(scores, spans, strict=True)]
    josquin = josquin_windows(corpora)
    for row, with_words in (("each piece left out", True), ("the same, without", False)):
        found = []
        for number, score in enumerate(scores):
            others = [window for n, own in enumerate(windows) if n != number for window in own]
            fitted = {"WITH_WORDS": fit(others, josquin, True), "WITHOUT_WORDS": fit(others, josquin, False)}
            sung = (
                score
                if with_words
                else Score.from_text(paths[number].read_text(errors="replace").replace("**text", "**other"))
            )
            with patch.multiple(part_writing, **fitted):
                found.append([each[:3] for each in find_textures(sung)])
        yield row, mean_recall(zip(spans, found, strict=True))


def measure(corpora, work):
    yield from madrigals(corpora)
    yield from by_repertoire(corpora)
    yield from against_k279(corpora / "scores")
    yield from invented_changes()
