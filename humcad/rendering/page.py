"""Many pictures as one HTML page. Each is written compressed, and unpacked when it is opened."""

import base64
import json
import zlib
from pathlib import Path

from humcad.analysis.lyrics.words import read_words
from humcad.rendering.picture import Picture, definitions
from humcad.rendering.source import xml_safe
from humcad.score.score import Score
from humcad.score.text import decode

_FOLDER = Path(__file__).parent
_MOST_CADENCES = 40


class Page:
    """The page is `opening()`, an `entry()` for each piece, then `closing()`."""

    def __init__(self) -> None:
        self._glyphs: dict[str, str] = {}
        self._fonts: set[str] = set()

    def opening(self) -> str:
        return (_FOLDER / "page.html").read_text("utf-8")

    def entry(self, name: str, score: Score, drawn: Picture | str) -> str:
        """`drawn` is the picture, or why there is none."""
        words = " ".join(word.written for verse in score.verses for word in read_words(verse))
        record: dict[str, object] = {"cells": {"piece": decode(name)} | _cells(score), "words": words}
        if isinstance(drawn, Picture):
            self._glyphs |= drawn.glyphs
            self._fonts |= drawn.fonts
            record["picture"] = base64.b64encode(zlib.compress(drawn.svg().encode(), 9)).decode()
        else:
            record["fault"] = drawn
        # With no "<" in it, the JSON cannot end its element.
        data = xml_safe(json.dumps(record, ensure_ascii=False, separators=(",", ":"))).replace("<", "\\u003c")
        return f'<script type="application/json" class="piece">{data}</script>\n'

    def closing(self) -> str:
        script = (_FOLDER / "page.js").read_text("utf-8")
        shared = definitions(self._glyphs, self._fonts)
        glyphs = f'<svg id="glyphs" aria-hidden="true">{shared}</svg>'
        return f"{glyphs}\n<script>\n{script}</script>\n</body>\n</html>\n"


def _cells(score: Score) -> dict[str, object]:
    piece = score.piece
    keys = score.written_keys()
    meter = score.bars[0].meter
    cells: dict[str, object] = {
        "title": score.title,
        "composer": decode(piece.reference("COM") or ""),
        "key": keys[0][1].name.replace("-", "♭").replace("#", "♯").replace(":", " ").strip() if keys else "",
        "meter": meter.name if meter else "",
        "notes": len(score.note_table.event),
    }
    if (track := score.analysis("cadence")) is not None:
        cadences = [decode(token) for _, token in piece.tokens(track)]
        cells["phrases"] = len(cadences)
        cells["cadences"] = " ".join(cadences[:_MOST_CADENCES]) + " …" * (len(cadences) > _MOST_CADENCES)
    if (track := score.analysis("camerata")) is not None:
        cells["matches"] = sum(token.count("[") for _, token in piece.tokens(track))
    return cells
