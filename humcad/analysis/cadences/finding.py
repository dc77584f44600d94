from humcad.analysis.cadences.learned import find_cadences  # noqa: F401
