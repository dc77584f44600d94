"""MIDI holds a performance, so rhythm, spelling and voices are worked out before it can be written."""
