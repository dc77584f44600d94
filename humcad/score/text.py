"""Lyrics and titles as Unicode, from the encodings and accent codes that corpora use."""

import re

_ACCENTS = {"1": "\u0301", "2": "\u0300", "3": "\u0308", "5": "\u0327", "6": "\u0302", "7": "\u0303"}
_ACCENT_SIGNS = {"/": "\u0301", "\\": "\u0300", "^": "\u0302", "2": "\u0308", "5": "\u0327", "7": "\u0303"}
_BACKSLASH_CODE = r"\\([A-Za-z])([123567])"
# A digit beside another is a number. A slash that ends a word is an accent only where it is no virgule.
_SIGN_AFTER_LETTER = r"(?<=[aeiouyAEIOUY])(?:/(?=-?[a-z]|-)|[\\^]|2(?![0-9]))|(?<=[cC])5|(?<=[nNaoAO])7"
_LAST_ACUTE = r"(?<=[aeiouyAEIOUY])/"
_GERMAN = r"[äöüßſ]|(?<![aeiouyAEIOUY])/(?!\w)"


def decode(text: str) -> str:
    """Text from a piece as composed Unicode, with its entities resolved."""
    if text.isascii() and "&" not in text:
        return text
    import unicodedata

    if not text.isascii() and re.search("[\udc80-\udcff]", text):
        import ftfy

        # Token by token, so that one stray byte does not turn a verse in UTF-8 into Latin-1.
        tokens = text.encode("utf-8", "surrogateescape").split(b"\t")
        text = "\t".join(ftfy.guess_bytes(token)[0] for token in tokens)
    if "&" in text:
        import html

        text = re.sub(r"&#?\w+;", lambda entity: re.sub(r"[\t\n\r]", " ", html.unescape(entity[0])), text)
    return unicodedata.normalize("NFC", text)


def decode_syllables(tokens: list[str], has_virgules: bool = False) -> list[str]:
    """A verse's tokens as Unicode. Old German prints have the virgule, a slash, for a comma.

    >>> decode_syllables(["Gr&uuml;-", "f\\\\u3r"])
    ['Grü-', 'für']
    >>> decode_syllables(["e/-", "ho^-", "-fe/"])
    ['é-', 'hô-', '-fé']
    >>> decode_syllables(["da/", "Herz/"])
    ['da/', 'Herz/']
    """
    if not tokens:
        return []
    text = decode(written := "\t".join(tokens))
    if any(map(text.__contains__, _ACCENT_SIGNS)):
        import unicodedata

        text = re.sub(_BACKSLASH_CODE, lambda code: code[1] + _ACCENTS[code[2]], text.replace("\\ss", "ß"))
        text = re.sub(_SIGN_AFTER_LETTER, lambda sign: _ACCENT_SIGNS[sign[0]], text)
        if "/" in text and not has_virgules and not re.search(_GERMAN, unicodedata.normalize("NFC", text)):
            text = re.sub(_LAST_ACUTE, _ACCENT_SIGNS["/"], text)
        text = unicodedata.normalize("NFC", text)
    return tokens if text == written else text.split("\t")
