"""From the text of a query to terminals: words in one spelling, then the longest phrases that they make."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from humcad.query.parsing.errors import QueryError
from humcad.query.parsing.lexicon import (
    CARDINALS,
    LONGEST_PHRASE,
    ORDINALS,
    fold,
    known_words,
    longest_phrase,
    ordinal,
    phrases,
    singular,
    verb_of,
)
from humcad.query.parsing.symbols import read_symbol

# Words are found in a copy with these in ASCII, since a pattern that names them takes long to compile.
_PLAIN = str.maketrans("“”„«»‘’′♯𝄪♭♮𝄫°", '"""""\'\'\'##b__+') | dict.fromkeys(range(0x300, 0x370), ord("_"))
_WORD = re.compile(
    r""""(?P<double>[^"]*)"|(?<![\w#])['`](?P<single>.*?)'(?!\w)"""
    r"|(?P<helmholtz>(?P<letter>[a-g][#b]?)(?P<primes>'{1,4})(?![\w']))"
    r"|(?P<bar>(?<!\S)bb?\. ?(?=[0-9]))"
    r"|(?P<word>[0-9]+\.[0-9]+|[\w#^](?:[\w#+]|['/](?=[\w#]))*)"
    r"|(?P<sign>-+>|=>|\.\.+|\S)"
)
_SIGNS = dict.fromkeys(("-", "–", "—", "‐", "‑", "−", ".."), "dash") | dict.fromkeys(",;", "comma")
_SIGNS |= dict.fromkeys(("->", "-->", "=>", "→", ">"), "to") | {"(": "open", ")": "close", "/": "or"}
_SIGNS |= {"&": "and", "+": "and"}
_UNSPOKEN = frozenset((".", "?", "!", ":", "'", "..."))
_SPELLINGS = str.maketrans({"♯": "#", "𝄪": "##", "𝄫": "♭♭", "'": "", "’": ""})
_NUMBER = re.compile(r"#?([0-9]{1,9})(st|nd|rd|th)?(s)?")
_GLUED = r"([^\W\d]+)([0-9]+)|([0-9]+(?:st|nd|rd|th)?)([^\W\d]+)|(.+)(/)(.+)"
_QUESTION_WORDS = ("Wh", "How")
_CONTRACTED = ("isnt", "arent")
_SHORT_VALUES = (32, 64, 128)
# As in "the last word of each line".
_AFTER_ANY_WORD = frozenset(
    (
        "of",
        "in",
        "on",
        "at",
        "is",
        "are",
        "does",
        "has",
        "that",
        "which",
        "sung",
        "set",
        "with",
        "fall",
        "before",
        "after",
    )
)


class Token(NamedTuple):
    """A terminal, or a term made of several. `text` is what was typed from `start` to `end`."""

    kind: str
    value: Any
    start: int
    end: int
    text: str
    plural: bool = False

    def error(self, cause: str) -> QueryError:
        """An error at this token, whose text replaces the `{}` in the cause."""
        return QueryError(cause.replace("{}", f'"{self.text}"'), self.start, self.end)


def read_words(query: str) -> list[Token]:
    return _join_numbers(_words(query), query)


@lru_cache(maxsize=256)
def scan(query: str) -> tuple[Token, ...]:
    """A word that nothing explains gets the kind `unknown`."""
    words = read_words(query)
    tokens = []
    at = 0
    while at < len(words):
        size, token = _terminal(words, at, query)
        tokens.append(token)
        at += size
        is_asked_for = bool(tokens[1:]) and (
            tokens[-2].kind in ("number", "dash")
            or tokens[-2].value in ("what", "which", "count", "any", "each", "every", "a")
        )
        if token.kind == "word" and not is_asked_for and (size := _unquoted_lyric(words[at:], token)):
            start, end = words[at].start, words[at + size - 1].end
            tokens.append(Token("quoted", query[start:end], start, end, query[start:end]))
            at += size
    return tuple(tokens)


def _unquoted_lyric(words: list[Token], cue: Token) -> int:
    """How many words after "the word" or "the lyrics" are sung: one, or all until the query goes on."""
    if not words or words[0].kind == "quoted" or not words[0].text[0].isalpha():
        return 0
    if words[1:] and (
        words[0].value in _AFTER_ANY_WORD or (_is_known(words[0]) and words[1].value in ("the", "a"))
    ):
        return 0
    if _is_known(words[0]) and any(each.kind == "quoted" for each in words):  # the word rhyming with "sea"
        return 0
    if not cue.plural and cue.text.lower() in ("word", "syllable"):
        return 1
    if all(map(_is_known, words)):  # as in "words held for a whole bar"
        return 0
    for at, word in enumerate(words[1:], 1):
        if word.value in ("followed", "against") or (
            word.value in ("in", "on") and all(map(_is_known, words[at:]))
        ):
            return at
    return len(words)


def _is_known(word: Token) -> bool:
    return word.kind != "word" or word.value in known_words() or bool(read_symbol(word.value, word.text))


def _words(query: str) -> list[Token]:
    words = []
    for match in _WORD.finditer(query.translate(_PLAIN)):
        typed = query[match.start() : match.end()]
        if match.lastgroup == "word":
            words += _spelt(typed, match.start())
        elif match.lastgroup in ("helmholtz", "bar"):
            word = "bar" if match["bar"] else match["letter"] + str(3 + len(match["primes"]))
            words.append(Token("word", word.translate(_SPELLINGS), *match.span(), typed.strip()))
        elif match.lastgroup != "sign":
            words.append(Token("quoted", typed[1:-1], *match.span(), typed))
        elif match[0] in _SIGNS:
            words.append(Token(_SIGNS[match[0]], match[0], *match.span(), match[0]))
        elif match[0] == "." and query[match.end() :].lstrip().startswith(_QUESTION_WORDS):
            words.append(Token("comma", ",", *match.span(), "."))
        elif match[0] not in _UNSPOKEN:
            cause = "this quotation is not closed" if match[0] == '"' else f"{typed!r} has no meaning here"
            raise QueryError(cause, *match.span())
    return words


def _spelt(typed: str, start: int, may_split: bool = True) -> list[Token]:
    """A word in the vocabulary's spelling, or the words that were typed without a space."""
    folded = fold(typed.translate(_SPELLINGS).replace("º", "°"))
    if folded in _CONTRACTED:
        return [Token("word", each, start, start + len(typed), typed) for each in (folded[:-2], "not")]
    word = singular(folded)
    token = Token("word", verb_of(word), start, start + len(typed), typed, word != folded)
    if word in CARDINALS:
        return [token._replace(kind="number", value=CARDINALS[word])]
    if word in ORDINALS:
        return [token._replace(kind="ordinal", value=ORDINALS[word])]
    if number := _NUMBER.fullmatch(word):
        kind = "ordinal" if number[2] else "number"
        return [token._replace(kind=kind, value=int(number[1]), plural=token.plural or bool(number[3]))]
    if "." in word and re.fullmatch(r"[0-9]{1,6}\.[0-9]{1,6}", word):
        return [token._replace(kind="decimal", value=float(word))]
    if "/" in word and re.fullmatch(r"[0-9]{1,3}/[0-9]{1,3}(th)?s?", word):
        return [token._replace(kind="fraction", value=word.rstrip("ths"))]
    if "^" in word and re.fullmatch(r"\^[1-7]", word):
        return [token._replace(kind="degree", value=word[1])]
    if may_split and not _is_known(token) and (glued := re.fullmatch(_GLUED, typed)):
        pieces = [
            Token("or", "/", start + glued.start(n), start + glued.end(n), "/")
            if glued[n] == "/"
            else _spelt(glued[n], start + glued.start(n), False)[0]
            for n in range(1, 8)
            if glued[n]
        ]
        if all(map(_is_known, pieces)):
            return pieces
    return [token]


def _join_numbers(words: list[Token], query: str) -> list[Token]:
    """Makes one number of "thirty-second" or "a hundred and four", but not of "twenty eighth notes"."""
    joined: list[Token] = []
    for at, word in enumerate(words):
        back = 2 if joined and (joined[-1].kind == "dash" or joined[-1].value == "and") else 1
        before = joined[-back] if len(joined) >= back else word
        spoken = before is not word and before.kind == "number" and before.text[0].isalpha()
        total = 0
        if spoken and word.kind in ("number", "ordinal") and word.text[0].isalpha():
            tens = before.value % 100 >= 20 and not before.value % 10 and joined[-1].value != "and"
            if word.value == 100 and before.value < 10:
                total = before.value * 100
            elif (tens and word.value < 10) or (before.value and not before.value % 100 and word.value < 100):
                total = before.value + word.value
        following = [each.value for each in words[at + 1 : at + 3] if each.kind != "dash"][:1]
        counts_notes = word.kind == "ordinal" and (word.plural or following in (["note"], ["rest"]))
        if total and (total in _SHORT_VALUES or not counts_notes):
            joined[-back:] = [
                word._replace(value=total, start=before.start, text=query[before.start : word.end])
            ]
        else:
            joined.append(word)
    return joined


def _terminal(words: list[Token], at: int, query: str) -> tuple[int, Token]:
    """The terminal that starts at a word, and how many words it takes."""
    first = words[at]
    places = [
        n for n in range(at, min(at + 2 * LONGEST_PHRASE, len(words))) if n == at or words[n].kind != "dash"
    ]
    size, entry = longest_phrase([spelling(words[n]) for n in places], phrases())
    symbol = read_symbol(first.value, first.text) if first.kind == "word" else None
    # "As" are notes, and "Vc" is a chord before it is a cello.
    notation = (
        size == 1 and symbol and (first.text in ("As", "A's", "A’s", "a's") or first.value in ("va", "vc"))
    )
    if entry and not notation:
        last = words[places[size - 1]]
        plural = any(words[n].plural for n in places[:size])
        return places[size - 1] + 1 - at, Token(
            *entry, first.start, last.end, query[first.start : last.end], plural
        )
    if symbol:
        return 1, first._replace(kind=symbol[0], value=symbol[1], plural=symbol[2] or first.plural)
    return 1, first._replace(kind="unknown") if first.kind == "word" else first


def is_possessive(word: Token) -> bool:
    return word.text.lower().endswith(("'s", "’s"))


def spelling(word: Token) -> str:
    return ordinal(word.value) if word.kind == "ordinal" else "" if word.kind == "quoted" else str(word.value)
