"""tokern: MusicXML, MXL, ABC or MIDI in, **kern out."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence

from humcad.cli.main import FAILURE, describe, output, say
from humcad.cli.options import add_shared, new_parser
from humcad.filters.sources import piece_of_file
from humcad.humdrum.errors import InputError
from humcad.humdrum.piece import SEGMENT
from humcad.progress import Item, progress


def parser() -> ArgumentParser:
    parser = new_parser(
        "tokern",
        "Convert MusicXML, MXL, ABC or MIDI to **kern.\nWhat is left out is counted on standard error.",
        "tokern tunes.abc | cadence > tunes.krn",
    )
    parser.add_argument("-q", "--quiet", action="store_true", help="do not count what was left out")
    add_shared(parser, "files")
    return parser


def run(argv: Sequence[str]) -> int:
    options = parser().parse_intermixed_args(argv)
    paths = options.files or ["-"]
    converted = [_convert(path, len(paths) > 1, options.quiet) for path in _with_bar(paths, "file")]
    return 0 if all(converted) else FAILURE


def _with_bar(items: Sequence[Item], unit: str) -> Iterable[Item]:
    return progress(items, unit) if len(items) > 1 and not sys.stdout.isatty() else items


def _convert(path: str, among_others: bool, quiet: bool) -> bool:
    """Write a file's pieces, and say whether all could be converted."""
    from humcad.formats.convert import MOST_BYTES, conversions

    name = "<stdin>" if path == "-" else path
    try:
        with open(0 if path == "-" else path, "rb", closefd=path != "-") as file:
            pieces = conversions(file.read(MOST_BYTES + 1), name)
    except (OSError, InputError) as error:
        say("tokern", f"{name}: {error.strerror if isinstance(error, OSError) else error.cause}")
        return False
    complete = True
    for number, convert in enumerate(pieces if among_others else _with_bar(pieces, "piece"), 1):
        piece = piece_of_file(name, number)
        try:
            text, losses = convert()
        except Exception as error:
            line = error.line if isinstance(error, InputError) else None
            place = piece if line is None else f"{name}:{line + 1}"
            say("tokern", f"{place}: {describe(error)}")
            complete = False
            continue
        for loss in () if quiet else losses:
            say("tokern", f"{piece}: {loss}")
        segment = str(number) if path == "-" else piece_of_file(" ".join(path.splitlines()), number)
        output(f"{SEGMENT} {segment}\n" * (among_others or len(pieces) > 1) + text)
    return complete
