"""Layer 6: options, files and messages."""
