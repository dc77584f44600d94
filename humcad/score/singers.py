"""Which parts are sung, going by their names and instrument codes."""

import re

KEYBOARD = "(?i)piano|klav|clav|cemba|harpsi|org|keyb|forte|harp|celest"
_SURELY_A_VOICE = (
    r"""(?i)\*I(?:Cvox|["']? *(?:vo[xci]|soprn|(?:mezzo\W?)?soprano?[\W\dI]*$|contralto[\W\dI]*$))"""
)
_PERHAPS_A_VOICE = (
    r"""(?i)\*I["']? *(?:sopr|mezzo|c?alt[ou]?s?\b|[ct]?tenor|bar[iy]ton|bass[ou]?s?\b|treble$|"""
    r"cant[ou]|superius|discant|contra(?:lto|tenor)?\b|quint[ou]|vagans|triplum|motetus|cho[ir])"
    r"""|\*I"[SATB][\W\d]*$"""
)


def instrument_records(records: list[tuple[int, str]]) -> list[str]:
    """A part's instrument names, abbreviations, codes and classes."""
    return [token for _, token in records if token[1] == "I" and token[3:] and not token.startswith("*ITr")]


def named_as_voices(records: list[list[tuple[int, str]]]) -> set[int]:
    """A name such as Bass or Alto is a voice's only where most of the named parts have such names."""
    names = {part: tokens for part, own in enumerate(records) if (tokens := instrument_records(own))}

    def matching(pattern: str) -> set[int]:
        return {part for part, tokens in names.items() if any(re.match(pattern, token) for token in tokens)}

    sure = matching(_SURELY_A_VOICE)
    likely = sure | matching(_PERHAPS_A_VOICE)
    return likely if 2 * len(likely) > len(names) else sure
