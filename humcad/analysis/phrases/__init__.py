"""Trigrams, features and phrase ends of a melody."""
