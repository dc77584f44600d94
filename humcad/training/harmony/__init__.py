"""Training and scoring of the harmony and cadence models."""
