"""Cadences in music of several voices."""
