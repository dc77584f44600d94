"""Each command's work, with typed options. The command line and the Python API are fronts on it."""
