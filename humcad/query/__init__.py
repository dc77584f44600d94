"""Layer 4: an English query to a syntax tree, and the tree to passages."""
