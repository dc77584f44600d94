"""The network that finds a home key."""
