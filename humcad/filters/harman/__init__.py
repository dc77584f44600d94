"""The options and the work of `harman`."""
