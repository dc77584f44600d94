"""What cadtrain and cadeval share: their options, and reading melodies whose phrase ends are known."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, NamedTuple

from humcad.cli.filter import chosen_melody
from humcad.cli.main import UsageError, say
from humcad.cli.options import add_shared, positive
from humcad.cli.sources import Sources
from humcad.humdrum.errors import InputError
from humcad.score.melody import is_melody, read_melody

if TYPE_CHECKING:
    from humcad.training.phrases.examples import PhraseExample
    from humcad.training.phrases.models import Recipe

LOWER_VOICE_SHARE = 0.1


class Labelled(NamedTuple):
    examples: list["PhraseExample"]
    folds: list[int]
    status: int


def add_learning_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    tasks, labels = ["phrases", "harmony", "cadences"], ["marks", "plines", "fermatas"]
    add(
        "--task",
        choices=tasks,
        default="phrases",
        metavar="TASK",
        help="phrases (default), harmony or cadences",
    )
    add("--labels", choices=labels, metavar="KIND", help="phrases by marks ({ }), plines or fermatas")
    add("--method", choices=["paper"], metavar="paper", help="use the published method")
    add("--scratch", action="store_true", help="learn from nothing, not from the shipped model")
    add("--epochs", type=positive, metavar="N", help="go through the pieces N times")
    add("--seed", type=positive, default=1, metavar="N", help="seed the random numbers (default 1)")
    add("--groups", metavar="TSV", help="fold by this table's id and group columns")
    add_shared(parser, "-k", "--lang", "files")


def check_learning_options(options: Namespace) -> None:
    if options.method and (options.model or options.scratch or options.epochs):
        raise UsageError("--model, --scratch and --epochs do not go with --method paper")
    if options.model and options.scratch:
        raise UsageError("give --model or --scratch, not both")
    if options.task != "phrases" and (options.k or options.labels or options.lang):
        raise UsageError("-k, --labels and --lang are for --task phrases")


def read_labelled(command: str, options: Namespace, folds: int, lower_voices: bool = False) -> Labelled:
    """With `lower_voices`, the other labelled voices of a piece count too, for less than its tune."""
    from humcad.evaluation.folds import fold_of, group_of, piece_id, read_groups, read_weights
    from humcad.training.phrases.examples import read_example

    groups, weights = read_groups(options.groups), read_weights(options.groups)
    sources = Sources(command, options.files)
    examples: list[PhraseExample] = []
    names: list[str] = []
    unlabelled = []
    for entry, score in sources.scores():
        try:
            melody = chosen_melody(score, options.k)
        except InputError as error:
            sources.fail(entry, error)
            continue
        weight = weights.get(piece_id(entry.name), 1)
        voices = [(melody, weight)]
        if lower_voices and not options.k and not is_melody(score):
            others = (part for part in range(len(score.parts)) if part != melody.part)
            voices += [(read_melody(score, part), weight * LOWER_VOICE_SHARE) for part in others]
        found = [read_example(voice, options.labels, options.lang, share) for voice, share in voices]
        examples += filter(None, found)
        names += [entry.name for example in found if example]
        if not any(found):
            unlabelled.append(entry.name)
    if not examples:
        raise InputError(f"no melody has {options.labels or '{ }, *pline or fermatas'} to show its phrases")
    if unlabelled:
        say(command, f"left out {len(unlabelled)} without phrase labels, such as {unlabelled[0]}")
    ungrouped = [name for name in names if group_of(name, groups) is None]
    if options.groups and len(ungrouped) == len(names):
        raise InputError(f"{options.groups} lists none of the pieces, such as {ungrouped[0]}")
    if options.groups and ungrouped:
        say(command, f"{len(ungrouped)} not in {options.groups} are each a group, such as {ungrouped[0]}")
    return Labelled(examples, [fold_of(name, groups, folds) for name in names], sources.status)


def read_recipe(options: Namespace) -> "Recipe":
    from humcad.analysis.phrases.detect import chosen_model
    from humcad.analysis.phrases.network import Network
    from humcad.training.phrases.models import Recipe

    if options.method or options.scratch:
        return Recipe(options.method, None, options.epochs, seed=options.seed)
    start = chosen_model(options.model, options.method)
    if not isinstance(start, Network):
        raise InputError(f"{options.model}: a forest cannot learn more; grow a new one with --method paper")
    return Recipe(None, start, options.epochs, seed=options.seed)
