"""`cadindex --families`, on the families that nothing was fitted to."""

import random
from collections import Counter
from statistics import fmean

from commands import command, rows
from figures import Neutral
from support import table
from topics.likeness import stream

from humcad.training.likeness.recipe import families, is_assigned, is_fitted, quarter

PAGE = "accuracy-index.md"
RUNS = {
    "default": [],
    "--tune-only": ["--tune-only"],
    "--tightness 0.2": ["--tightness", 0.2],
    "--tightness 0.8": ["--tightness", 0.8],
}
FIRMNESS = {"0.9 or more": (0.9, 2), "0.6 to 0.9": (0.6, 0.9), "less than 0.6": (0, 0.6)}


def scored(grouping, corpora):
    (row,) = rows("cadeval", "--task", "families", "--groups", corpora / "songs/groups.tsv", stdin=grouping)
    return {
        "precision": float(row["precision"]),
        "recall": float(row["recall"]),
        "B-cubed F": float(row["f1"]),
    }


def by_firmness(found, family):
    """A song's own precision and recall."""
    shared = Counter((row["family"], family[row["piece"]]) for row in found)
    sizes = Counter(family[row["piece"]] for row in found)
    for name, (least, most) in FIRMNESS.items():
        chosen = [row for row in found if least <= float(row["firmness"]) < most]
        pairs = [(shared[row["family"], family[row["piece"]]], row) for row in chosen]
        yield (
            name,
            {
                "share of songs": Neutral(len(chosen) / len(found)),
                "their precision": fmean(count / int(row["members"]) for count, row in pairs),
                "their recall": fmean(count / sizes[family[row["piece"]]] for count, row in pairs),
            },
        )


def proposals(paths, family, work):
    """A random half of the songs is known."""
    known = set(random.Random(0).sample([path.stem for path in paths], len(paths) // 2))
    (work / "known.tsv").write_text("id\tgroup\n" + "".join(f"{name}\t{family[name]}\n" for name in known))
    found = rows("cadindex", "--families", "--known", work / "known.tsv", stdin=stream(paths))
    names = {family[name] for name in known}
    for name, is_there in (("its family is known", True), ("its family is not", False)):
        asked = [
            row for row in found if row["basis"] != "known" and (family[row["piece"]] in names) == is_there
        ]
        right = [
            row["family"] == family[row["piece"]] if is_there else row["basis"] == "new" for row in asked
        ]
        none = fmean(row["basis"] == "new" for row in asked)
        yield (
            name,
            {"songs": len(asked), "answered rightly": fmean(right), "no family proposed": Neutral(none)},
        )


def measure(corpora, work):
    by_path = families(corpora)
    family = {path.stem: group for path, group in by_path.items()}
    unseen = [path for path, group in by_path.items() if is_assigned(group) and not is_fitted(group)]
    halves = [[path for path in unseen if quarter(by_path[path]) == n] for n in (0, 1)]
    for name, options in RUNS.items():
        grouping = command("cadindex", "--families", *options, stdin=stream(halves[0]))
        yield ("first quarter", name), {"songs": len(halves[0])} | scored(grouping, corpora)
        if not options:
            yield from by_firmness(table(grouping), family)
    grouping = command("cadindex", "--families", stdin=stream(halves[1]))
    yield "second quarter", {"songs": len(halves[1])} | scored(grouping, corpora)
    yield from proposals(halves[0], family, work)
