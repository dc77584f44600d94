"""The options that mean the same in every command."""

import argparse
from typing import TYPE_CHECKING, Any

from humcad import __version__

if TYPE_CHECKING:
    from humcad.theory.keys import Key


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        # A fixed width spares every start the import of shutil.
        super().__init__(prog, max_help_position=22, width=80)


class _Parser(argparse.ArgumentParser):
    def parse_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        # Intermixed parsing forgets the `--` that lets a file's name start with a hyphen.
        parse = self.parse_args if "--" in args else super().parse_intermixed_args
        return parse(args, namespace)


def new_parser(
    command: str, purpose: str, example: str, operands: str = "[FILE...]"
) -> argparse.ArgumentParser:
    """A parser with `-h` and `--version`, whose help ends with the example."""
    parser = _Parser(
        prog=command,
        usage=f"{command} [OPTION...] {operands}",
        description=purpose,
        epilog="example:\n  " + example,
        formatter_class=_Formatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"{command} (humcad) {__version__}")
    return parser


def add_shared(parser: argparse.ArgumentParser, *names: str) -> None:
    """Add shared options by name, such as `-k` and `--lang`; `files` takes the operands."""
    for name in names:
        parser.add_argument(name, **_SHARED[name])


def positive(text: str) -> int:
    if not text.isascii() or not text.isdigit() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1")
    return int(text)


def numbers(text: str) -> list[int]:
    return list(dict.fromkeys(map(positive, text.split(","))))


def probability(text: str) -> float:
    number = float(text)
    if not 0 <= number <= 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 1")
    return number


def language(text: str) -> str:
    from humcad.analysis.lyrics.language import codes
    from humcad.analysis.lyrics.languages import code_of

    code = code_of(text)
    if not code:
        raise argparse.ArgumentTypeError(f"humcad has no language {text!r}; it has {', '.join(codes())}")
    return code


def key(text: str) -> "Key":
    """A key as `G`, `f#`, `Bb`, `b-`, `d:dor`, `*G:` or `E minor`."""
    from humcad.theory.keys import read_key

    tonic, _, mode = text.strip().lstrip("*").replace(" ", ":").partition(":")
    tonic = tonic[:1] + tonic[1:].replace("b", "-").replace("♭", "-").replace("♯", "#")
    mode = mode.lower()[:3]
    if mode in ("maj", "min"):
        tonic, mode = tonic.upper() if mode == "maj" else tonic.lower(), ""
    found = read_key(f"*{tonic}:{mode}")
    if not found:
        raise argparse.ArgumentTypeError(f"{text!r} is not a key such as G, f#, Bb or d:dor")
    return found


_SHARED: dict[str, dict[str, Any]] = {
    "files": {"nargs": "*", "help": argparse.SUPPRESS},
    "-k": {"type": positive, "metavar": "N", "help": "use the Nth **kern spine from the left"},
    "--lang": {"type": language, "metavar": "CODE", "help": "the language of the lyrics, such as nl"},
    "--key": {"type": key, "help": "analyse in this key: G, f#, Bb"},
    "--model": {"metavar": "FILE", "help": "use a model made by cadtrain"},
    "--mark": {"action": "store_true", "help": "colour the notes found, through !!!RDF"},
    "--cdata": {"action": "store_true", "help": "name the spine so that Verovio draws it"},
    "--table": {"action": "store_true", "help": "write a TSV table instead of Humdrum"},
    "--replace": {"action": "store_true", "help": "overwrite a spine of this name that is there"},
}
