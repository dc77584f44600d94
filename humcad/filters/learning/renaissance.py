"""Renaissance cadences: learning from a table of lines or from `**cadence`, and agreement with them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from humcad.analysis.cadences.renaissance.choice import choose
from humcad.analysis.cadences.renaissance.trees import ClausulaModel, load_model
from humcad.evaluation.folds import FOLDS, fold_of
from humcad.evaluation.metrics import precision_recall_f1
from humcad.evaluation.renaissance import ANY_KIND, count_agreement
from humcad.filters.errors import UsageError
from humcad.filters.learning.corpus import LabelledCorpus
from humcad.filters.learning.options import EvaluateOptions, LearningOptions, TrainOptions
from humcad.humdrum.errors import InputError
from humcad.models.storage import save
from humcad.training.renaissance.fitting import LabelledPolyphony, fit
from humcad.training.renaissance.labels import LineTable, spine_labels

_COLUMNS = ("cadence", "labelled", "found", "precision", "recall", "f1", "kind", "cantizans", "tenorizans")


def train(options: TrainOptions, corpus: LabelledCorpus) -> str:
    pieces = [piece for fold, piece in _pieces(options, corpus, FOLDS) if fold not in options.hold_out]
    save(options.o, fit(pieces, options.seed).stored())
    cadences = sum(bool(label.name) for piece in pieces for label in piece.labels)
    return f"{len(pieces)} pieces with {cadences} cadences"


def evaluate(options: EvaluateOptions, corpus: LabelledCorpus) -> Iterator[Sequence[object]]:
    """With `--folds` each fold is scored by a model of the others."""
    if options.folds and options.model:
        raise UsageError("--folds trains Renaissance models from nothing, and does not go with --model")
    model = None if options.folds else load_model(options.model)
    pieces = _pieces(options, corpus, options.folds or FOLDS)
    folds = {fold for fold, piece in pieces if piece.has_cadences}
    counts: Counter[tuple[str, str]] = Counter()
    for fold in sorted(folds & set(options.fold or folds)):
        own = model or fit([piece for other, piece in pieces if other != fold], options.seed)
        for piece in (piece for other, piece in pieces if other == fold and piece.has_cadences):
            counts += _count(piece, own, options.threshold)
    if not counts:
        raise InputError("no piece to score has a labelled cadence")
    yield _COLUMNS
    for name in (*sorted({name for name, _ in counts} - {ANY_KIND}), ANY_KIND):
        yield _row(name, counts)


def _count(
    piece: LabelledPolyphony, model: ClausulaModel, threshold: float | None
) -> Counter[tuple[str, str]]:
    chosen = choose(piece.polyphony, piece.candidates, model.probabilities(piece.table).tolist(), threshold)
    return count_agreement([piece.clausulae[n] for n in chosen], piece.labels)


def _row(name: str, counts: Counter[tuple[str, str]]) -> Sequence[object]:
    """Pairs go by tone and place, so only the last row has a precision."""
    matched, found, labelled = (counts[name, what] for what in ("matched", "found", "labelled"))
    accuracy = precision_recall_f1(matched, found, labelled)
    shares = [
        counts[name, what] / counts[name, whole] if counts[name, whole] else None
        for what, whole in (("kind", "matched"), *((role, f"named {role}") for role in _COLUMNS[-2:]))
    ]
    overall = (found, *accuracy) if name == ANY_KIND else (None, None, accuracy.recall, None)
    return name, labelled, *overall, *shares


def _pieces(
    options: LearningOptions, corpus: LabelledCorpus, folds: int
) -> list[tuple[int, LabelledPolyphony]]:
    """Each with its fold."""
    if options.lines:
        table = LineTable(options.lines)
        scores = corpus.labelled(lambda score, _: score if score.noteheads else None, "notes")
        labelled = [(name, score, table.labels(name, score)) for name, score in scores]
        if unlisted := [name for name, _, labels in labelled if not labels]:
            if len(unlisted) == len(labelled):
                raise InputError(
                    f"{options.lines}: no row matches the name of a piece, such as {unlisted[0]}"
                )
            corpus.warn(f"left out {len(unlisted)} that are not in {options.lines}, such as {unlisted[0]}")
    else:
        read = corpus.labelled(
            lambda score, _: (score, labels) if score.noteheads and (labels := spine_labels(score)) else None,
            "notes and Renaissance cadences in **cadence",
        )
        labelled = [(name, score, labels) for name, (score, labels) in read]
    return [
        (fold_of(name, corpus.groups, folds), LabelledPolyphony.of(score, labels))
        for name, score, labels in labelled
        if labels
    ]
