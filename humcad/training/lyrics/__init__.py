"""Building the lexica and the learned parts of the lyrics analysis. See man/languages.md."""
