"""The options of cadtrain and cadeval, and which of them go together."""

from humcad.evaluation.folds import FOLDS
from humcad.filters.cadindex.options import TIGHTNESS, TUNE_ONLY
from humcad.filters.errors import UsageError
from humcad.filters.options import Options, flag, option
from humcad.filters.values import LANGUAGE, PART, between, input_file, numbers, one_of, positive

# Each task has a file here, and takes these options besides --task, --groups, --model, --seed and -o.
_FOLDING = {"hold_out", "folds", "fold", "threshold"}
_NETWORK = {"method", "scratch", "epochs"}
TASKS = {
    "phrases": {"k", "lang", "labels", "leaves", "forget", "errors", "paper_tables", *_FOLDING, *_NETWORK},
    "harmony": _NETWORK,
    "cadences": _NETWORK,
    "families": {"k", "tightness", "tune_only"},
    "renaissance": {"lines", *_FOLDING},
}
LABELS = ("marks", "plines", "spine", "fermatas")


class LearningOptions(Options):
    task: str = option(
        one_of(*TASKS),
        "TASK",
        "phrases, harmony, cadences, renaissance or families",
        default="phrases",
    )
    labels: str | None = option(one_of(*LABELS), "KIND", "phrases by marks ({ }), plines, spine or fermatas")
    method: str | None = option(one_of("paper"), "paper", "use the published method")
    scratch: bool = flag("learn from nothing, not from the shipped model")
    forget: bool = flag("go on freely, without keeping what the model knew")
    epochs: int | None = option(positive, "N", "go through the pieces N times")
    seed: int = option(positive, "N", "seed the random numbers (default 1)", default=1)
    groups: str | None = option(input_file, "TABLE", "fold by this table's id and group columns")
    lines: str | None = option(
        input_file, "TABLE", "take Renaissance cadences from this table of verse lines"
    )
    k: int | None = PART
    lang: str | None = LANGUAGE
    model: str | None = option(input_file, "FILE", "use this model, or go on from it")

    def check(self) -> None:
        self.exclude("method", "model", "scratch", "forget", "epochs")
        self.exclude("scratch", "model", "forget")
        for name in sorted(set().union(*TASKS.values()) - TASKS[self.task]):
            if given := self.given(name):
                tasks = " or ".join(task for task, names in TASKS.items() if name in names)
                raise UsageError(f"{given[0]} is for --task {tasks}")


class TrainOptions(LearningOptions):
    o: str = option(str, "MODEL", "the model file to write", default="")
    hold_out: list[int] = option(numbers, "N,N", f"leave out these of {FOLDS} folds", default=[])
    leaves: int | None = option(positive, "N", "prune each tree of --method paper to N leaves")

    def check(self) -> None:
        super().check()
        if self.method and self.task != "phrases":
            raise UsageError(f"--method paper has nothing to learn for --task {self.task}")
        if self.model and self.task == "renaissance":
            raise UsageError("--task renaissance cannot go on from a --model")
        if self.task == "families":
            raise UsageError("--task families is for cadeval")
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
    tightness: float | None = TIGHTNESS
    tune_only: bool = TUNE_ONLY
    gold: str | None = option(input_file, "XML", "score C@merata answer files against these")

    def check(self) -> None:
        self.exclude("gold", *(name for name in self.declared if name != "gold"))
        super().check()
        self.exclude("paper_tables", "model", "scratch", "forget", "epochs", "threshold", "errors")
        if self.task == "families" and (self.model or not self.groups):
            raise UsageError("--task families needs the known families in --groups, and takes no --model")
        training = self.given("scratch", "forget", "epochs", "seed")
        if training and not (self.folds or self.paper_tables):
            raise UsageError(f"{training[0]} is for cross-validation, with --folds")
        if self.folds == 1 or max(self.fold, default=0) > (self.folds or FOLDS):
            raise UsageError("--folds is at least 2, and --fold at most the number of folds")
        if max(self.paper_tables, default=0) > 3:
            raise UsageError("--paper-tables has tables 1, 2 and 3")
