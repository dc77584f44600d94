"""From English to a syntax tree: words, then terms, then phrases, then the whole query."""
