"""Layer 2: notes, bars, keys and syllables with exact time. The only reader of **kern tokens."""
