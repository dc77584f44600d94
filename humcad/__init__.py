"""Humdrum filters that find what musicologists look for in a score.

From Python, `humcad.read("chorale.krn").harman().cadence().records`; see man/python.md.
"""

__version__ = "0.4.0"
__all__ = ["HumcadWarning", "InputError", "Pieces", "Record", "UsageError", "explain", "read"]

# Every command imports this module, so the API loads only when it is asked for.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from humcad.api import HumcadWarning, InputError, Pieces, Record, UsageError, explain, read
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'humcad' has no attribute {name!r}")
        from humcad import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
