"""The kinds of value that options take, and the options that mean the same in every command."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from humcad.filters.options import Options, flag, option

if TYPE_CHECKING:
    from humcad.theory.keys import Key

File: TypeAlias = "str | os.PathLike[str]"


def positive(text: str) -> int:
    if not text.isascii() or not text.isdigit() or not int(text):
        raise ValueError(f"{text!r} is not a whole number from 1")
    return int(text)


def numbers(text: str) -> list[int]:
    return list(dict.fromkeys(map(positive, text.split(","))))


def between(least: float, most: float) -> Callable[[str], float]:
    """A reader of decimals and fractions.

    >>> between(0, 1)("1/4")
    0.25
    """

    def number(text: str) -> float:
        numerator, _, denominator = text.partition("/")
        try:
            if least <= (value := float(numerator) / float(denominator or 1)) <= most:
                return value
        except (ValueError, ZeroDivisionError):
            pass
        raise ValueError(f"{text!r} is not a number from {least:g} to {most:g}")

    return number


def one_of(*choices: str) -> Callable[[str], str]:
    def choice(text: str) -> str:
        if text not in choices:
            raise ValueError(f"invalid choice {text!r}; choose from {', '.join(choices)}")
        return text

    return choice


def input_file(text: str) -> str:
    """A file that is read. The command line refuses to write its output there."""
    if not text:
        raise ValueError("the file's name is empty")
    return text


def path_text(file: "File | None") -> str | None:
    return None if file is None else os.fspath(file)


def language(text: str) -> str:
    from humcad.analysis.lyrics.language import codes
    from humcad.analysis.lyrics.languages import code_of

    code = code_of(text)
    if not code:
        raise ValueError(f"humcad has no language {text!r}; it has {', '.join(codes())}")
    return code


def typed_key(text: str | None) -> "Key | None":
    """A key as `G`, `f#`, `Bb`, `b-`, `d:dor`, `*G:` or `E minor`."""
    from humcad.theory.keys import read_key

    if text is None:
        return None
    tonic, _, mode = text.strip().lstrip("*").replace(" ", ":").partition(":")
    tonic = tonic[:1] + tonic[1:].replace("b", "-").replace("♭", "-").replace("♯", "#")
    mode = mode.lower()[:3]
    if mode in ("maj", "min"):
        tonic, mode = tonic.upper() if mode == "maj" else tonic.lower(), ""
    return read_key(f"*{tonic}:{mode}")


def _key_name(text: str) -> str:
    if not typed_key(text):
        raise ValueError(f"{text!r} is not a key such as G, f#, Bb or d:dor")
    return text


PART = option(positive, "N", "use the Nth **kern spine from the left")
LANGUAGE = option(language, "CODE", "the language of the lyrics, such as nl")
KEY = option(_key_name, "KEY", "analyse in this key: G, f#, Bb")
MODEL = option(input_file, "FILE", "use a model made by cadtrain")
MARK = flag("colour the notes found, through !!!RDF", edits=True)


class SpineOptions(Options):
    """What every filter that adds a spine has."""

    cdata: bool = flag("name the spine so that Verovio draws it", edits=True)
    replace: bool = flag("overwrite a spine of this name that is there", edits=True)
