"""Layer 1: the stream, its pieces, spine paths and adding a spine. Knows no music."""
