"""Training of the phrase models."""
