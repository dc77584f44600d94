"""The readers that still go through music21."""
