"""cadtrain --task harmony and --task cadences: a network learned from an analyst's spines."""

from argparse import Namespace
from collections.abc import Iterator
from importlib.util import find_spec

import numpy as np

from humcad.analysis.harmony.weights import SHAPES, load_network, save_network
from humcad.cli.eval_harmony import labelled_scores
from humcad.cli.main import UsageError, say
from humcad.cli.sources import Sources
from humcad.evaluation.folds import piece_id
from humcad.humdrum.errors import InputError
from humcad.score.score import Score
from humcad.training.harmony.roles import Role, read_roles


def train(options: Namespace) -> int:
    if options.method:
        raise UsageError(f"the paper's method for {options.task} has nothing to learn")
    if not find_spec("torch"):
        raise InputError(
            f"--task {options.task} needs PyTorch: in humcad's folder, run pip install '.[train]'"
        )
    from humcad.training.harmony.descent import Plan, fresh_weights

    roles = read_roles(options.groups)
    if options.scratch:
        start = fresh_weights(SHAPES[options.task](), np.random.default_rng(options.seed))
    else:
        start = dict(load_network(options.task, options.model).weights)
    sources = Sources("cadtrain", options.files)
    used: list[str] = []

    def pieces() -> Iterator[tuple[Score, Role]]:
        for entry, score in labelled_scores(sources, options.task):
            role = roles.get(piece_id(entry.name), Role())
            if role.weight:
                used.append(entry.name)
                yield score, role
        if not used:
            raise InputError(f"{options.groups} gives every piece the weight 0")

    plan = Plan(options.epochs, options.scratch, options.seed)
    if options.task == "harmony":
        from humcad.training.harmony import chord_training

        weights = chord_training.fit(start, [chord_training.read_example(*piece) for piece in pieces()], plan)
    else:
        from humcad.training.harmony import cadence_training

        weights = cadence_training.fit(
            start, [cadence_training.read_example(*piece) for piece in pieces()], plan
        )
    save_network(options.task, options.output, weights)
    say("cadtrain", f"wrote {options.output} (pieces: {len(used):,})")
    return sources.status
