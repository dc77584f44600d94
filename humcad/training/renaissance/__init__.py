"""Learning which candidates are Renaissance cadences."""
