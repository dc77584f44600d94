"""`fromkern`: a piece and its analyses in another format."""
