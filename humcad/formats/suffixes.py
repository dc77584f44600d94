"""The names of files that need converting. Kept apart, since every command asks at its start."""

FOREIGN_SUFFIXES = (".xml", ".musicxml", ".mxl", ".mei", ".abc", ".mid", ".midi", ".kar", ".rmi", ".smf")
