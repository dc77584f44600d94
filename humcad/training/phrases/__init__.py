"""Training and scoring of the phrase models."""
