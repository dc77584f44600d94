"""Keys, chords and cadences of several voices."""
