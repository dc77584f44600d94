from humcad.filters.table import format_rows

__all__ = ["format_rows"]
