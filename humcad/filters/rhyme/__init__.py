"""The options and the work of `rhyme`."""
