"""The options and the work of `cadence`."""
