"""ABC 2.1. music21 drops its lyrics, inline fields and notes under a fermata, so humcad reads the text."""
