"""The first productions: words that mean something else together, as in "does not resolve"."""
