"""To which piece the comments between `*-` and the next `**` belong, when no segment line says so.

`cat` leaves no trace of where a file ended, so this goes by three things, the strongest first:
a piece has one title, composer or language; the files of a collection begin alike; and by custom
records about the work stand before the music, and records about the edition after it.
"""

import re
from functools import lru_cache
from itertools import accumulate

# A reference record's key with its colon, or the first words of any other comment.
# The search can skip to the newline before it.
_KEY = rb"\n(!!![^:\r\n]{1,40}:|!![^:\r\n0-9]{0,40})"
_NAMING = rb"!!!(?:OTL|COM|TXO|TXL|id)"
_ABOUT_THE_WORK = rb"!!!(?:O(?!NB)|C[A-Z]{2}|L[A-Z]{2}|TX|TRN|XEN|G[A-Z]{2}|SC[TA]|AGN|ARE|id)"
_ABOUT_THE_EDITION = rb"!!!(?:E[A-Z]{2}|Y[A-Z]{2}|R[A-Z]{2}|VTS|SM[SA]|URL|X?filter|AMT|AIN)"

Keys = tuple[bytes, ...]


def keys_of(comments: bytes | bytearray) -> Keys:
    """
    >>> keys_of(b"!!!OTL@@DE: Abend\\n!! verse 2\\n")
    (b'!!!OTL@@DE:', b'!! verse ')
    """
    return tuple(re.findall(_KEY, b"\n" + comments.replace(b"\r", b"\n").removeprefix(b"\xef\xbb\xbf")))


def line_of_key(comments: bytes | bytearray, number: int) -> int:
    """Where the comment of that number starts; past the last, the end."""
    for count, comment in enumerate(re.finditer(_KEY, b"\n" + comments.replace(b"\r", b"\n"))):
        if count == number:
            return comment.start()
    return len(comments)


@lru_cache(maxsize=1024)
def trailer_length(heading: Keys, gap: Keys, trailing: frozenset[bytes] = frozenset()) -> int:
    """How many comments of the gap close the piece that has this heading. `trailing` keys are known to."""
    totals = [0, *accumulate(_leaning(heading, gap, place, trailing) for place in range(len(gap)))]
    least = min(totals)
    return max(length for length, total in enumerate(totals) if total == least)


def _leaning(heading: Keys, gap: Keys, place: int, trailing: frozenset[bytes]) -> int:
    """Above zero for a comment that is likelier to head the next piece than to close this one."""
    key = gap[place]
    is_first, is_last = key not in gap[:place], key not in gap[place + 1 :]
    if re.match(_ABOUT_THE_WORK, key):
        weight = 8 if re.match(_NAMING, key) else 2
        if key in heading or not is_first:
            return weight
        return -weight if key in trailing or not is_last else weight // 2
    if key in heading[:1]:
        return 3 * is_last
    return -1 if key not in heading and re.match(_ABOUT_THE_EDITION, key) else 0


@lru_cache(maxsize=1024)
def doubtful_keys(heading: Keys, gap: Keys) -> frozenset[bytes]:
    """Records that only custom gives to the next piece: this one lacks them, and might end with them."""
    length = trailer_length(heading, gap)
    doubtful = []
    for key in gap[length:]:
        if key in heading or key in gap[:length]:
            break
        doubtful.append(key)
    return frozenset(key for key in doubtful if re.match(_ABOUT_THE_WORK, key))
