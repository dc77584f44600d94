"""RomanText, in and out."""
