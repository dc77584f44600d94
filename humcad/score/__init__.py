"""Notes, bars, keys and syllables with exact time. The only reader of **kern tokens."""
