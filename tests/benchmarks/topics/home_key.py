"""The home key that cadindex gives to pieces without their key records."""

import re

from commands import command, rows
from topics.phrases import german_songs

from humcad.humdrum.stream import cut
from humcad.score.score import Score
from humcad.theory.keys import read_key
from humcad.training.tonic.recipe import editors_key, labelled_files

PAGE = "accuracy-key.md"
FOLDERS = {
    "dutch-sung": "Dutch songs",
    "dutch-played": "Dutch played",
    "chorales": "Bach",
    "dcml": "Distant",
}
KEY_RECORD = r"(?<![^\t\n])\*[A-Ga-g][#-]*:[a-z]*(?=[\t\r\n])"
SIGNATURE = r"\*k\[[^\]]*\]"


def found_keys(texts, hidden):
    stream = "".join(
        f"!!!!SEGMENT: {number}\n" + re.sub(hidden, "*", re.sub("!!!!SEGMENT.*\n", "", text))
        for number, text in enumerate(texts)
    )
    keys = {int(row["piece"]): row["key"] for row in rows("cadindex", stdin=stream)}
    return [read_key("*" + key + ":" * (":" not in key)) for _, key in sorted(keys.items())]


def figures(texts):
    editors = [editors_key(Score.from_text(text)) for text in texts]
    signed, unsigned = (found_keys(texts, hidden) for hidden in (KEY_RECORD, f"{KEY_RECORD}|{SIGNATURE}"))

    def share(keys, part):
        return sum(key[part] == editor[part] for key, editor in zip(keys, editors, strict=True)) / len(texts)

    return {
        "count": len(texts),
        "with the signature": share(signed, 0),
        "without": share(unsigned, 0),
        "tonic and mode, with the signature": share(signed, slice(2)),
    }


def measure(corpora, work):
    held_out = labelled_files(corpora, held_out=True)
    for folder, row in FOLDERS.items():
        paths = [path for path in held_out if path.parent.name == folder]
        yield row, figures([path.read_text("utf-8", "surrogateescape") for path in paths])
    essen = cut(command("tokern", stdin="".join(german_songs()), check=False).encode())
    yield "German", figures([chunk.text for chunk in essen if re.search(KEY_RECORD, chunk.text)])
