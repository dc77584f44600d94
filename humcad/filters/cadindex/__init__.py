"""The options and the work of `cadindex`."""
