"""The options and the work of `texture`."""
