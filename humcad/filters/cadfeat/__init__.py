"""The options and the work of `cadfeat`."""
