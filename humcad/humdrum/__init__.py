"""The stream, its pieces, spine paths and adding a spine. Knows no music."""
