"""The textures of a piece, analysed or as its own `**texture` spine gives them."""

from humcad.analysis.texture.motion import label_beats
from humcad.analysis.texture.stretches import Settings, Stretch, join
from humcad.score.score import Score

_DEFAULTS = Settings()


def find_textures(score: Score, method: str = "motion", settings: Settings = _DEFAULTS) -> list[Stretch]:
    """Stretches that cover the piece, from its notes alone. A piece without notes has none."""
    if not score.noteheads:
        return []
    if method == "paper":
        from humcad.analysis.texture.paper import label_windows

        return join(score, label_windows(score, settings))
    return join(score, label_beats(score, settings))


def textures_of(score: Score) -> list[Stretch]:
    """The stretches of the rightmost `**texture`, so that a correction counts, else those found."""
    track = score.analysis("texture")
    if track is None:
        return find_textures(score)
    from humcad.analysis.texture.spine import read_textures

    return read_textures(score, track)
