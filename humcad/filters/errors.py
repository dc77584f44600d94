"""The error for options that cannot be followed, and the wording of every error."""

import os

from humcad.humdrum.errors import InputError


class UsageError(Exception):
    """An option's value is wrong, options do not go together, or a query is not understood."""


def describe(error: Exception) -> str:
    """An error's cause in one line. With HUMCAD_DEBUG set, a fault of humcad's own is raised instead."""
    if isinstance(error, InputError):
        return error.cause
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
    if isinstance(error, MemoryError):
        return "out of memory"
    if os.environ.get("HUMCAD_DEBUG"):
        raise error
    return f"internal error ({type(error).__name__}: {error})"
