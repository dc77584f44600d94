"""From a command line to typed options. This is the only user of argparse."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from humcad import __version__
from humcad.cli.sources import protect_inputs
from humcad.filters.errors import UsageError
from humcad.filters.options import Option, Options, spelling
from humcad.filters.values import input_file

if TYPE_CHECKING:
    from argparse import ArgumentParser

Arguments = TypeVar("Arguments", bound=Options)
_SCREEN_LINES = 24


class Command:
    """What `-h` says of a command, besides its options."""

    def __init__(self, name: str, purpose: str, example: str, operands: str = "[FILE...]") -> None:
        self.name, self.purpose, self.example, self.operands = name, purpose, example, operands

    def parse(self, kind: type[Arguments], argv: Sequence[str]) -> tuple[Arguments, list[str]]:
        """The options, and the files named."""
        if not any(word.startswith("-") for word in argv):
            # Loading argparse is a tenth of a run on one song.
            operands = sum(declared.is_operand for declared in kind.declared.values())
            return kind(*argv[:operands]), list(argv[operands:])
        import argparse
        import signal

        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # for the help, which argparse writes itself

        class Formatter(argparse.RawDescriptionHelpFormatter):
            def format_help(self) -> str:
                text = super().format_help()
                is_long = text.count("\n") > _SCREEN_LINES
                return text.replace("\n\n", "\n").replace("\noptions:", "") if is_long else text

        parser = argparse.ArgumentParser(
            prog=self.name,
            usage=f"{self.name} [OPTION...] {self.operands} | -h | --version",
            description=self.purpose,
            epilog="example:\n  " + self.example,
            # A fixed width spares the import of shutil.
            formatter_class=partial(Formatter, max_help_position=22, width=80),
            allow_abbrev=False,
            add_help=False,
        )
        # These stand in the usage line, as the help must fit a screen.
        parser.add_argument("-h", "--help", action="help", help=argparse.SUPPRESS)
        version = f"{self.name} (humcad) {__version__}"
        parser.add_argument("--version", action="version", version=version, help=argparse.SUPPRESS)
        for name, declared in kind.declared.items():
            _add(parser, name, declared)
        parser.add_argument("files", nargs="*", help=argparse.SUPPRESS)
        # Intermixed parsing forgets the `--` that lets a file's name start with a hyphen.
        values = vars(parser.parse_args(argv) if "--" in argv else parser.parse_intermixed_args(argv))
        files = values.pop("files")
        for name, declared in kind.declared.items():
            if declared.read and values[name] and not declared.repeats:
                values[name], *others = dict.fromkeys(values[name])
                if others:
                    raise UsageError(f"{spelling(name)} is given twice, and takes one value")
                if declared.read is input_file:
                    protect_inputs([values[name]])
        return kind(**values), files


def _add(parser: "ArgumentParser", name: str, declared: Option) -> None:
    if declared.is_operand:
        parser.add_argument(name, nargs="?", metavar=name.upper(), help=declared.help)
        return
    how: dict[str, Any] = {"action": "store_true"}
    if declared.read:
        how = {"action": "append", "metavar": declared.metavar}
    parser.add_argument(*filter(None, (declared.short, spelling(name))), help=declared.help, **how)
