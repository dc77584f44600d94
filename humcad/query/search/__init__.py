"""From a syntax tree to the passages of a score that match it."""
