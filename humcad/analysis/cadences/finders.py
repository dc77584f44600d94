from humcad.analysis.finders import cadence_finder, cadences_of  # noqa: F401
