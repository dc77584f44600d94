"""The options and the work of `trigrams`."""
