"""Pitches, intervals, keys and modes, chords and numerals, cadence types. Knows no score."""
