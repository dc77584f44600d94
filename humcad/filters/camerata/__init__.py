"""The options and the work of `camerata`."""
