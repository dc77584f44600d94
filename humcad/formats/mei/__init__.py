"""MEI, in and out."""
