"""Humdrum filters that find what musicologists look for in a score."""

__version__ = "0.1.0"
