"""The error for options that cannot be followed."""


class UsageError(Exception):
    """An option's value is wrong, options do not go together, or a query is not understood."""
