"""Layer 5: training and evaluation."""
