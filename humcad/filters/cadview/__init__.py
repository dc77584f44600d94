"""The options and the work of `cadview`."""
