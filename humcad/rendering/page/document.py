"""Many pieces as one HTML page. It opens with their rows alone, and unpacks the rest as needed."""

import base64
import hashlib
import json
import zlib
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from humcad.analysis.counterpoint.parts import part_names
from humcad.rendering.annotations import Annotations, Style
from humcad.rendering.lettering import xml_safe
from humcad.rendering.page.review import Json, bar_and_beat, correctable_spines, moments
from humcad.rendering.page.rows import cells, lyrics
from humcad.rendering.page.vocabulary import vocabulary
from humcad.rendering.picture import Layout, definitions
from humcad.score.score import Score
from humcad.score.text import decode

_FOLDER = Path(__file__).parent
# In the order in which they load. They share one scope.
_SCRIPTS = (
    "pieces search list humdrum braces labels corrections sheet overlay cursor editor matches saving main"
)
# A window that would shrink the picture too far gets one that is engraved for this many pixels.
_NARROW = 520


def widths_for(pixels: int) -> list[int]:
    return [pixels, _NARROW] if pixels > 1.3 * _NARROW else [pixels]


class Item(NamedTuple):
    """A stretch of the input.

    When several are saved together, `heading` is the segment line that names it, and `starts_line` keeps it
    from running on from a file that lacks its last newline.
    """

    name: str
    text: str
    heading: str = ""
    starts_line: bool = False


class Page:
    """The page is `opening()`, then `drawn()`, `undrawn()` or `between()` for each item, then `closing()`."""

    def __init__(self, style: Style, correctable: bool) -> None:
        self._style = style
        self._correctable = correctable
        self._glyphs: dict[str, str] = {}
        self._fonts: set[str] = set()
        self._digests: Counter[str] = Counter()
        self._has_chords = False

    def opening(self) -> str:
        markup, style = ((_FOLDER / name).read_text("utf-8") for name in ("page.html", "page.css"))
        return markup.replace("</style>", style + "</style>", 1)

    def drawn(self, item: Item, score: Score, notes: Annotations, layouts: list[Layout]) -> str:
        for layout in layouts:
            self._glyphs |= layout.glyphs
            self._fonts |= layout.fonts
        spines = correctable_spines(score, notes) if self._correctable else []
        self._has_chords |= any(spine["kind"] == "harm" for spine in spines)
        matches = _matches(score, notes)
        model = {"spines": spines, "moments": moments(score), "doubts": notes.doubts(), "matches": matches}
        pictures = [[strip._asdict() for strip in layout.strips] for layout in layouts]
        row = {"cells": cells(score, notes), "words": lyrics(score), "queries": notes.queries}
        return self._record(item, row, [_packed_json(model), _packed_json(pictures)])

    def undrawn(self, item: Item, cause: str, title: str = "") -> str:
        return self._record(item, {"fault": cause, "cells": {"title": title}}, [])

    def between(self, item: Item) -> str:
        """Text that is no piece, such as a file of comments. It has no row, and is saved with the rest."""
        return self._record(item, {"hidden": True}, [])

    def _record(self, item: Item, row: Json, packed: list[str]) -> str:
        source = item.text.encode("utf-8", "surrogateescape")
        # The browser keeps a piece's corrections under its digest, so they outlast the page.
        digest = hashlib.sha256(source).hexdigest()[:16]
        self._digests[digest] += 1
        row |= {"name": decode(item.name), "id": f"{digest}-{self._digests[digest]}"}
        if item.starts_line:
            row["startsLine"] = True
        if item.heading and self._correctable:
            row["heading"] = _packed(item.heading.encode("utf-8", "surrogateescape"))
        # With no "<" in it, the JSON cannot end its element.
        data = xml_safe(_json(row)).replace("<", "\\u003c")
        payload = " ".join([_packed(source if self._correctable else b""), *packed])
        return f'<script type="application/json" class="piece">{data}</script><!--{payload}-->\n'

    def closing(self, columns: dict[str, list[object]]) -> str:
        """`columns` are cells that are known only now, one for each item."""
        settings = vocabulary(self._has_chords, self._style.figures)
        settings |= {"correctable": self._correctable, "columns": columns}
        scripts = "".join((_FOLDER / f"{name}.js").read_text("utf-8") for name in _SCRIPTS.split())
        return (
            f'<svg id="glyphs" aria-hidden="true">{definitions(self._glyphs, self._fonts)}</svg>\n'
            f'<script type="text/plain" id="settings">{_packed_json(settings)}</script>\n'
            f'<script>\n"use strict";\n{scripts}</script>\n</body>\n</html>\n'
        )


def _matches(score: Score, notes: Annotations) -> list[tuple[int, str, list[str]]]:
    """Each one's number, its place, and its parts from the top, unless it has them all."""
    names = part_names(score) if notes.matches else []
    return [
        (
            number,
            bar_and_beat(score, line),
            [names[part] for part in sorted(parts)[::-1] if len(parts) < len(names)],
        )
        for number, line, _, parts in notes.matches
    ]


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _packed_json(value: object) -> str:
    return _packed(_json(value).encode("utf-8", "replace"))


def _packed(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data, 7)).decode()
