"""What the learned analyses share: model files and prediction from plain arrays."""
