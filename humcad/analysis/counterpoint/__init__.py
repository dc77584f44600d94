"""Voices as melodic lines, their imitations, and whether a piece is Renaissance polyphony."""
