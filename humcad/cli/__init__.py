"""Options, files and messages."""
