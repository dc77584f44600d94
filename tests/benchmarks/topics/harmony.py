"""`harman` and `cadence` on held-out works. Only the networks that never saw them count."""

from collections import Counter

from commands import command, rows
from harmony_checks import checks

from humcad.analysis.cadences.network import MODEL as CADENCES
from humcad.analysis.harmony.network import MODEL as HARMONY
from humcad.training.harmony.recipe import measurable, write_split

PAGE = "accuracy-harmony.md"
TOLERANCE = 0.01
PARTS = {"validation": "AugmentedNet", "chorales": "Bach chorales", "dcml": "DCML"}
REPERTOIRES = {
    "validation": (
        *("Mozart and Beethoven variations", "songs", "Beethoven sonatas", "Beethoven quartets"),
        *("before 1650", "Bach preludes", "Haydn quartets"),
    ),
    "dcml": ("other Classical", "Baroque", "Romantic and later"),
}


def pieces(work, part):
    return (work / f"split/{part}.txt").read_text().splitlines()


def held_out_model(files, work):
    path = work / f"{files.task}.npz"
    files.save(path, measurable(files.load()).weights)
    return path


def numerals(work, model):
    for part, name in PARTS.items():
        options = ("--task", "harmony", "--groups", work / "split/repertoires.tsv", *pieces(work, part))
        groups = {row["group"]: row for row in rows("cadeval", "--model", model, *options)}
        published = rows("cadeval", "--method", "paper", *options)[-1]
        yield (name, "all"), {f"--method paper: {x}": float(published[x]) for x in ("numeral", "key")}
        yield (
            (name, "all"),
            {"chord": float(groups["all"]["chord"]), "six-four": float(groups["all"]["six_four"])},
        )
        for group in ("all", *REPERTOIRES.get(part, ())):
            row = groups[group]
            yield (
                (name, group),
                {"pieces": int(row["pieces"])} | {x: float(row[x]) for x in ("numeral", "key")},
            )


def cadence_rows(work, *arguments, stdin=""):
    found = rows(
        "cadeval", "--task", "cadences", "--groups", work / "split/repertoires.tsv", *arguments, stdin=stdin
    )
    return {(row["group"], row["chords"], row["cadence"]): row for row in found}


def cadences(work, model):
    """The held-out model's chords stand in for those that cadeval would find with the shipped one."""
    paths = pieces(work, "dcml")
    options = ("--model", held_out_model(CADENCES, work))
    found = cadence_rows(work, *options, stdin=command("harman", "--model", model, "--replace", *paths))
    given, published = cadence_rows(work, *options, *paths), cadence_rows(work, "--method", "paper", *paths)
    for kind in ("PAC", "HC", "IAC", "EC", "DC", "PC", "any"):
        row = found["all", "given", kind]
        yield kind, {"labelled": int(row["labelled"]), "F1": float(row["f1"])}
        yield kind, {x: float(row[x]) for x in ("precision", "recall")}
        yield kind, {"--method paper: F1": float(published["all", "harman", kind]["f1"])}
    for kind in ("PAC", "HC"):
        for group in ("Baroque", "other Classical", "Beethoven sonatas", "Romantic and later"):
            yield group, {f"{kind} F1": float(found[group, "given", kind]["f1"])}
        for row, table in (("the analyst's chords", given), ("those, with", published)):
            yield row, {f"{kind} F1": float(table["all", "given", kind]["f1"])}


def consistency(corpora):
    folders = ("scores/mozart-piano-sonatas", "scores/beethoven-quartets", "scores/chopin-mazurkas")
    paths = [
        path for folder in (*folders, "songs/chorales") for path in sorted(corpora.glob(folder + "/*.krn"))
    ]
    counts = Counter((check.rule, check.passed) for _, _, check in checks(paths))
    for rule in dict.fromkeys(rule for rule, _ in counts):
        applied = counts[rule, True] + counts[rule, False]
        yield rule, {"checked": applied, "share that passes": counts[rule, True] / applied}


def measure(corpora, work):
    write_split(corpora, work / "split")
    model = held_out_model(HARMONY, work)
    yield from numerals(work, model)
    yield from cadences(work, model)
    yield from consistency(corpora)
