"""The HTML page: what Python writes into it, and its own markup, style and scripts."""
