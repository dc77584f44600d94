from humcad.analysis.harmony.paper import analyse  # noqa: F401
