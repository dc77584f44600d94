"""The options of `cadindex` that shape its catalogue."""

from humcad.filters.options import Options, flag, option


def reference_keys(text: str) -> list[str]:
    """
    >>> reference_keys("OTL, !!!ARE:,OTL@@DE")
    ['OTL', 'ARE', 'OTL@@DE']
    """
    keys = [key.strip().strip("!:") for key in text.split(",")]
    if not all(key and key.isprintable() for key in keys):
        raise ValueError(f"{text!r} is not a list of reference keys such as OTL,ARE")
    return list(dict.fromkeys(keys))


class CatalogueOptions(Options):
    lines: bool = flag("a row for each line as it is sung")
    field: list[str] | None = option(
        reference_keys, "KEY,...", "add a column for each of these reference records", repeats=True
    )
