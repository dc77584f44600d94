"""cadtrain: a model learned from annotated **kern."""

from collections.abc import Sequence

from humcad.cli.arguments import Command
from humcad.cli.sources import Sources
from humcad.filters.learning.options import TrainOptions

COMMAND = Command(
    "cadtrain",
    "Learn phrase ends, harmony or cadences from annotated **kern.",
    "cadtrain -o mine.npz marked/*.krn && cadence --model mine.npz song.krn",
    "-o MODEL [FILE...]",
)


def run(argv: Sequence[str]) -> int:
    options, files = COMMAND.parse(TrainOptions, argv)
    from humcad.filters.learning.tasks import train

    sources = Sources(COMMAND.name, files)
    learned = train(options, sources, sources.files(writes_at_end=True))
    sources.warn(f"wrote {options.o} ({learned})")
    return sources.status
