"""The error that every layer raises for input that it cannot use."""


class InputError(Exception):
    """Bad input. `line` counts from 0 within the piece, or is None when no line is to blame.

    As a warning, `skipped` says that a token or line was left out of the reading.
    """

    def __init__(self, cause: str, line: int | None = None, skipped: bool = False) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line
        self.skipped = skipped
