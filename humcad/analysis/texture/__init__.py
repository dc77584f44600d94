"""The texture of a score."""
