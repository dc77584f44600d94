"""The C@merata questions, by the task's own metric."""

from xml.etree import ElementTree

from commands import command, rows

PAGE = "accuracy-camerata.md"
SETS = {"2014": ("2014/questions.xml", "2014/gold.xml"), "samples": ("training/training_v1.xml",) * 2}
CATEGORIES = {
    "simple_pitch": "pitch",
    "simple_length": "length",
    "pitch_and_length": "pitch and length",
    "perf_spec": "performance mark",
    "stave_spec": "part, clef or hand",
    "word_spec": "lyric",
    "followed_by": "followed by",
    "melodic_interval": "melodic interval",
    "harmonic_interval": "harmonic interval",
    "triad_spec": "triad",
    "cadence_spec": "cadence",
    "texture_spec": "texture",
}
COLUMNS = {"beat P": "beat_precision", "beat R": "beat_recall", "beat F": "beat_f", "measure F": "measure_f"}


def measure(corpora, work):
    folder = corpora / "camerata"
    for habits, options in (("with", []), ("without", ["--no-habits"])):
        for name, (questions, gold) in SETS.items():
            answers = command("camerata", *options, "--questions", folder / questions, check=False)
            total, *categories = rows("cadeval", "--gold", folder / gold, stdin=answers)
            yield (name, habits), {title: float(total[column]) for title, column in COLUMNS.items()}
            for row in categories if name == "2014" else ():
                sizes = {"questions": int(row["questions"]), "gold passages": int(row["gold"])}
                yield CATEGORIES[row["category"]], sizes | {f"{habits} habits": float(row["beat_f"])}
        answers = command("camerata", *options, "--questions", folder / "2015/questions.xml", check=False)
        found = sum(each.find("answer/passage") is not None for each in ElementTree.fromstring(answers))
        yield "find a passage", {f"{habits} habits": float(found)}
