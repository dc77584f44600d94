"""Keys and chords of several voices."""
