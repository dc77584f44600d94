"""The Python API: the filters of the commands, on pieces in memory."""

from humcad.api.pieces import Pieces, explain, read
from humcad.api.reading import HumcadWarning
from humcad.api.records import Record
from humcad.filters.errors import UsageError
from humcad.humdrum.errors import InputError

__all__ = ["HumcadWarning", "InputError", "Pieces", "Record", "UsageError", "explain", "read"]
