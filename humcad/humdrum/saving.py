"""Replacing a file so that a failure leaves the old one as it was."""

import os
from contextlib import suppress


def replace_file(path: str | os.PathLike[str], content: bytes) -> None:
    """Whole or not at all, and with the old file's permissions. A link is replaced, not followed."""
    partial = os.path.join(os.path.dirname(path), f".{os.getpid()}.partial")
    try:
        with open(partial, "wb") as file:
            if os.path.isfile(path):
                os.fchmod(file.fileno(), os.stat(path).st_mode)
            file.write(content)
            file.flush()
            if os.path.lexists(path):  # a new file has nothing to lose in a crash
                os.fsync(file.fileno())
        os.replace(partial, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with suppress(OSError):
            os.remove(partial)
