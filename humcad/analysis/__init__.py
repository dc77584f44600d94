"""Functions from a score to plain results."""
