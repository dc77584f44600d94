"""An English query to a syntax tree, and the tree to passages."""
