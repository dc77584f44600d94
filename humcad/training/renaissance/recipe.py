"""Build the shipped model of Renaissance cadences from the Du Chemin chansons and their table of lines."""

from humcad.models.storage import save
from humcad.training.corpora import read_score, recipe_paths
from humcad.training.renaissance.fitting import LabelledPolyphony, fit
from humcad.training.renaissance.labels import LineTable


def main() -> None:
    corpora, model = recipe_paths(__doc__, "model")
    table = LineTable(corpora / "renaissance" / "chansons.tsv")
    scores = {path.name: read_score(path) for path in sorted(corpora.glob("renaissance/chansons/*.krn"))}
    pieces = [LabelledPolyphony.of(score, table.labels(name, score)) for name, score in scores.items()]
    save(str(model), fit(pieces).stored())


if __name__ == "__main__":
    main()
