"""What `cadtrain` learns from a user's songs, and what the model keeps. It is scored on fold 4."""

import re
from itertools import cycle
from pathlib import Path

from commands import command, rows
from topics.phrases_held_out import held_out_model

from humcad.evaluation.folds import fold_of
from humcad.training.groups import GroupTable

PAGE = "accuracy.md"
TOLERANCE = 0.01


def in_pairs(paths):
    """The pieces with every second phrase end taken away: another editor's habit."""
    texts = []
    for path in paths:
        kept = cycle(("", "}"))
        texts.append(
            re.sub(
                r"(?m)^!.*\n|(})",
                lambda sign, kept=kept: next(kept) if sign[1] else "",
                path.read_text("latin-1"),
            )
        )
    return "".join(texts)


def measure(corpora, work):
    start, groups, files = held_out_model(corpora, work)
    table, model = GroupTable(groups), work / "corrected.npz"
    sung, played = (
        {fold: [path for path in files[kind] if fold_of(path.stem, table) == fold] for fold in range(1, 11)}
        for kind in ("dutch-sung", "dutch-played")
    )

    def kept(model):
        written, _, none = rows("cadeval", "--model", model, *sung[4])
        return {"Dutch songs, written": float(written["f1"]), "Dutch songs, no lyrics": float(none["f1"])}

    def learned(model):
        return {
            "other such tunes": float(rows("cadeval", "--model", model, stdin=in_pairs(played[4]))[0]["f1"])
        }

    yield "nothing", kept(start) | learned(start)
    for row, paths in (("20 Dutch songs", sung[3]), ("20 played tunes", played[3])):
        wrong = sorted(
            Path(s["piece"])
            for s in rows("cadeval", "--errors", "--model", start, *paths)
            if s["errors"] != "0"
        )
        chosen = wrong[:: len(wrong) // 20][:20]
        command("cadtrain", "--model", start, "-o", model, *chosen)
        right = sum(song["errors"] == "0" for song in rows("cadeval", "--errors", "--model", model, *chosen))
        yield row, kept(model) | {"then right": float(right)}
    tunes = played[3] + played[1] + played[2]
    for count in (230, 2000):
        command("cadtrain", "--model", start, "-o", model, stdin=in_pairs(tunes[:count]))
        yield f"{count:,} played tunes", kept(model) | learned(model)
