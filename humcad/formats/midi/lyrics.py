"""The words of a MIDI file: lyric events with their tags, or the text events of a karaoke file."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from humcad.formats.notation import CROTCHET, Losses

TimedText = tuple[int, str]
_TAG = re.compile(r"\{[@#]([^{}=]*)(?:=([^{}]*))?\}")
_TAG_CODES = {"title": "OTL", "composer": "COM", "lyrics": "LYR"}
# The signs for a new line, page or tab, as the MIDI standard, Soft Karaoke and Yamaha write them.
_BREAK = re.compile(r"\\[rnt]$|^\\[rnt](?![a-z])|[\\/\r\n^]|^[<>]")
# An extender, or a sign under a note of a melisma.
_HOLD = re.compile(r"(?<!_)_++(?=\s*$)|^\s*[*~]+(?=\s*$)")


def decoded(events: Sequence[tuple[int, bytes]]) -> list[TimedText]:
    """All in one encoding, of which a single syllable tells too little."""
    joined = b"\0".join(text.replace(b"\0", b"") for _, text in events)
    if joined.isascii():
        whole = joined.decode()
    else:
        import ftfy

        whole = ftfy.guess_bytes(joined)[0]
    return list(zip((time for time, _ in events), whole.split("\0"), strict=False))


def untagged(lyrics: list[TimedText], references: dict[str, str]) -> list[TimedText]:
    """Lyric events without tags such as `{#Title=My song}`, which go to `references`."""
    for _, text in lyrics:
        for name, value in _TAG.findall(text):
            if code := _TAG_CODES.get(name.lower()):
                references[code] = value
    return [(time, rest) for time, text in lyrics if (rest := _TAG.sub("", text)) and rest[0] != "%"]


def karaoke_words(texts: list[TimedText], references: dict[str, str]) -> list[TimedText]:
    """Text events are words where they are tagged with `@`, or broken into lines, as karaoke files are."""
    tags = [text for _, text in texts if re.match("@[KLTIV]", text)]
    if titles := [tag[2:] for tag in tags if tag[1] == "T"]:
        references["OTL"] = titles[0]
    words = [(time, text) for time, text in texts if text and text[0] != "@"]
    is_sung = len({time for time, _ in words}) > 1
    return words if is_sung and (tags or any(text[0] in "\\/" for _, text in words)) else []


def verses(lyrics: list[TimedText]) -> list[list[TimedText]]:
    """Notation programs write the syllables of all verses at each note, one after another."""
    counts = Counter(time for time, text in lyrics if any(map(str.isalpha, text)))
    count, notes = max(Counter(counts.values()).items(), key=lambda pair: pair[1], default=(1, 0))
    if count == 1 or count > notes or 2 * notes <= len(counts):
        return [lyrics]
    found: list[list[TimedText]] = [[] for _ in range(count)]
    turns: Counter[int] = Counter()
    for time, text in lyrics:
        turns[time] += bool(_BREAK.sub("", text).strip())
        found[min(max(turns[time], 1), count) - 1].append((time, text))
    return found


def syllables(lyrics: list[TimedText], onsets: Sequence[int], losses: Losses) -> dict[int, str]:
    """Each at the nearest of the sorted onsets.

    A word goes on at a hyphen or, where words end with a space, after a syllable that has none.
    """
    lyrics = [(time, rest) for time, text in lyrics if (rest := _HOLD.sub("", _BREAK.sub(" ", text)))]
    texts = [text for _, text in lyrics]
    spaced = sum(text != text.strip() for text in texts) > len(texts) / 4
    found: dict[int, list[str]] = {}
    in_word = False
    for (time, _), text, following in zip(lyrics, texts, [*texts[1:], " "], strict=False):
        if word := text.strip().strip("-").strip():
            apart = text[-1].isspace() or following[:1].isspace()
            hyphen = text.rstrip().endswith("-") or (word[-1].isalpha() and following.lstrip()[:1] == "-")
            goes_on = hyphen or (spaced and not apart)
            after = bisect_left(onsets, time)
            near = min(onsets[max(after - 1, 0) : after + 1], key=lambda at: abs(at - time), default=None)
            if near is not None and abs(near - time) <= CROTCHET // 2:
                found.setdefault(near, []).append("-" * in_word + word + "-" * goes_on)
            else:
                losses["syllable with no note"] += 1
            in_word = goes_on
    return {time: " ".join(own).replace("- -", "") for time, own in found.items()}
