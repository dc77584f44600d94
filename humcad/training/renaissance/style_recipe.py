"""Fit the weights of the style test, and write them as a Python module.

A logistic regression on the habits of every other singable piece of each repertoire. Each piece also gives
its outer voices and its upper pair alone, so that duos are judged fairly.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from sklearn.linear_model import LogisticRegression

from humcad.analysis.counterpoint.habits import habits_of
from humcad.analysis.counterpoint.lines import pulse_of
from humcad.analysis.counterpoint.style import singable_lines
from humcad.formats.convert import conversions
from humcad.score.score import Score
from humcad.training.corpora import read_score, recipe_paths, write_weights

# Files, and whether they are Renaissance polyphony.
REPERTOIRES = {
    "scores/josquin-sample/*.krn": True,
    "renaissance/chansons/*.krn": True,
    "renaissance/madrigals/*.krn": True,
    "songs/chorales/*.krn": False,
    "hymns/*.abc": False,
    "harmony/dcml/*.krn": False,
}
BETWEEN_THE_STYLES = re.compile("frescobaldi|monteverdi|peri_|sweelinck|kleine_geistliche")
_DUO_WEIGHT = 0.15


def _examples(paths: list[Path]) -> Iterator[tuple[dict[str, float], float]]:
    for path in paths:
        if path.suffix == ".krn":
            score = read_score(path)
        else:
            score = Score.from_text(conversions(path.read_bytes(), path.name)[0]().text)
        if lines := singable_lines(score):
            for some, weight in ((lines, 1), ([lines[0], lines[-1]], _DUO_WEIGHT), (lines[-2:], _DUO_WEIGHT)):
                yield habits_of(score, some, pulse_of(score)), weight


def main(corpora: Path, module: Path) -> None:
    rows, labels, weights = [], [], []
    for pattern, is_old in REPERTOIRES.items():
        paths = [path for path in sorted(corpora.glob(pattern)) if not BETWEEN_THE_STYLES.search(path.name)]
        examples = list(_examples(paths[::2]))
        rows += [habits for habits, _ in examples]
        labels += [is_old] * len(examples)
        weights += [weight * 300 / len(examples) for _, weight in examples]
    model = LogisticRegression(C=30, max_iter=2000).fit([list(row.values()) for row in rows], labels, weights)
    table = {f'"{name}"': f"{weight:.1f}" for name, weight in zip(rows[0], model.coef_[0], strict=True)}
    purpose = "The log odds of Renaissance polyphony that each habit adds."
    write_weights(
        module, purpose, "renaissance.style_recipe", {"BIAS": f"{model.intercept_[0]:.1f}", "WEIGHTS": table}
    )


if __name__ == "__main__":
    main(*recipe_paths(__doc__, "module"))
