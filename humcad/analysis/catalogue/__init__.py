"""A folk-song catalogue: each song's phrases, cadence tones and form, and the likeness of songs."""
