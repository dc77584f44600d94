from humcad.analysis.finders import chord_finder, chords_of  # noqa: F401
