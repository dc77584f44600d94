"""Words, phonemes and rhyme."""
