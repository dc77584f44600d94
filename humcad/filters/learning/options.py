"""The options of cadtrain and cadeval, and which of them go together."""

from humcad.evaluation.folds import FOLDS
from humcad.filters.errors import UsageError
from humcad.filters.options import Options, flag, option
from humcad.filters.values import LANGUAGE, PART, between, input_file, numbers, one_of, positive

TASKS = ("phrases", "harmony", "cadences")
LABELS = ("marks", "plines", "spine", "fermatas")


class LearningOptions(Options):
    task: str = option(one_of(*TASKS), "TASK", "phrases (default), harmony or cadences", default="phrases")
    labels: str | None = option(one_of(*LABELS), "KIND", "phrases by marks ({ }), plines, spine or fermatas")
    method: str | None = option(one_of("paper"), "paper", "use the published method")
    scratch: bool = flag("learn from nothing, not from the shipped model")
    forget: bool = flag("go on freely, without keeping what the model knew")
    epochs: int | None = option(positive, "N", "go through the pieces N times")
    seed: int = option(positive, "N", "seed the random numbers (default 1)", default=1)
    groups: str | None = option(input_file, "TABLE", "fold by this table's id and group columns")
    k: int | None = PART
    lang: str | None = LANGUAGE
    model: str | None = option(input_file, "FILE", "use this model, or go on from it")

    def check(self) -> None:
        self.exclude("method", "model", "scratch", "forget", "epochs")
        self.exclude("scratch", "model", "forget")
        self.for_phrases("k", "labels", "lang", "forget")

    def for_phrases(self, *names: str) -> None:
        if self.task != "phrases" and (given := self.given(*names)):
            raise UsageError(f"{given[0]} is for --task phrases")


class TrainOptions(LearningOptions):
    o: str = option(str, "MODEL", "the model file to write", default="")
    hold_out: list[int] = option(numbers, "N,N", f"leave out these of {FOLDS} folds", default=[])
    leaves: int | None = option(positive, "N", "prune each tree of --method paper to N leaves")

    def check(self) -> None:
        super().check()
        self.for_phrases("method", "hold_out")
        if not self.o:
            raise UsageError("name the model to write with -o")
        if self.leaves and (not self.method or self.leaves < 2):
            raise UsageError("--leaves is for --method paper, and at least 2")
        if max(self.hold_out, default=0) > FOLDS:
            raise UsageError(f"--hold-out is at most {FOLDS}")


class EvaluateOptions(LearningOptions):
    folds: int | None = option(positive, "N", "cross-validate: train and score N times")
    fold: list[int] = option(numbers, "N,N", "score these folds only", default=[])
    threshold: float | None = option(between(0, 1), "P", "end a phrase at this probability or more")
    errors: bool = flag("list each song with its errors, worst first")
    paper_tables: list[int] = option(numbers, "N,N", "run the published experiments: 1,2,3", default=[])
    gold: str | None = option(input_file, "XML", "score C@merata answer files against these")

    def check(self) -> None:
        self.exclude("gold", *(name for name in self.declared if name != "gold"))
        super().check()
        self.for_phrases("folds", "fold", "threshold", "errors", "paper_tables", "scratch", "epochs", "seed")
        self.exclude("paper_tables", "model", "scratch", "forget", "epochs", "threshold", "errors")
        if not (self.folds or self.paper_tables) and (
            given := self.given("scratch", "forget", "epochs", "seed")
        ):
            raise UsageError(f"{given[0]} is for cross-validation; add --folds")
        if self.folds == 1 or max(self.fold, default=0) > (self.folds or FOLDS):
            raise UsageError("--folds is at least 2, and --fold at most the number of folds")
        if max(self.paper_tables, default=0) > 3:
            raise UsageError("--paper-tables has tables 1, 2 and 3")
