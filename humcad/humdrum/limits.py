"""Sizes far above real use, past which a piece is refused before it can exhaust the machine."""

LINE_LENGTH = 100_000
SPINES = 1_000
LINES = 1_000_000
TOKENS = 10_000_000
PIECE_BYTES = 64 << 20
