"""The command `cadfeat`."""

from collections.abc import Sequence

from humcad.cli.arguments import Command
from humcad.cli.runner import StreamArguments, run_filter
from humcad.filters.cadfeat.filter import FeatureFilter
from humcad.filters.cadfeat.options import FeatureOptions

COMMAND = Command(
    "cadfeat",
    "Add **cadfeat: the features of the trigram that ends on each note.",
    "cadfeat --group contour --feature range,rest3 song.krn",
)


class FeatureArguments(FeatureOptions, StreamArguments):
    pass


def run(argv: Sequence[str]) -> int:
    arguments, files = COMMAND.parse(FeatureArguments, argv)
    return run_filter(FeatureFilter(arguments), arguments, files)
