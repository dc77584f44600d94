"""The error that every layer raises for input that it cannot use."""


class InputError(Exception):
    """Bad input. `line` counts from 0 within the piece, or is None when no line is to blame."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line
