"""The error for a query that is not understood, and the limits on a query."""

LONGEST_QUERY = 2_000
DEEPEST_NESTING = 20
HIGHEST_COUNT = 1_000
_SHOWN = 70


class QueryError(Exception):
    """`start` and `end` are the characters to blame. `suggestion` is a known word to put there."""

    def __init__(self, cause: str, start: int = 0, end: int = 0, suggestion: str | None = None) -> None:
        super().__init__(cause + (f'; did you mean "{suggestion}"?' if suggestion else ""))
        self.start = start
        self.end = end
        self.suggestion = suggestion

    def pointing(self, query: str) -> str:
        """The message, then the query with the culprit underlined."""
        if self.end <= self.start:
            return str(self)
        first = max(self.start - _SHOWN, 0)
        shown = "".join(each if each.isprintable() else " " for each in query[first : self.end + _SHOWN])
        return f"{self}\n  {shown}\n  {' ' * (self.start - first)}{'^' * (self.end - self.start)}"
