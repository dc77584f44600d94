"""The poem of a part-song, whose voices sing words and lines more than once."""

import re
import unicodedata


def spelling_key(text: str) -> str:
    """What two spellings of a word share: no accents, doubled letters or signs."""
    letters = re.sub(r"[^a-z]", "", unicodedata.normalize("NFD", text)) or text
    return re.sub(r"(.)\1+", r"\1", letters.replace("y", "i").replace("z", "s"))
