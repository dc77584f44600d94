"""The command `texture`."""

from collections.abc import Sequence

from humcad.cli.arguments import Command
from humcad.cli.runner import StreamArguments, run_filter
from humcad.filters.texture.filter import TextureFilter
from humcad.filters.texture.options import TextureOptions

COMMAND = Command(
    "texture",
    "Add **texture where each texture begins: monophonic, homophonic,\n"
    "melody-with-accompaniment, polyphonic (sung) or contrapuntal (played).",
    "texture --table sonata.krn",
)


class TextureArguments(TextureOptions, StreamArguments):
    pass


def run(argv: Sequence[str]) -> int:
    arguments, files = COMMAND.parse(TextureArguments, argv)
    return run_filter(TextureFilter(arguments), arguments, files)
