"""texture: where a piece is a single line, chords, a tune with accompaniment or independent voices."""

from collections.abc import Iterator, Sequence

from humcad.analysis.texture.find import find_textures
from humcad.analysis.texture.spine import texture_tokens
from humcad.analysis.texture.stretches import ACCOMPANIED, HOMOPHONIC, MONOPHONIC, Settings, Stretch
from humcad.filters.base import Filter
from humcad.filters.texture.options import TextureOptions
from humcad.humdrum.edit import Edit
from humcad.score.score import Score


class TextureFilter(Filter[TextureOptions, list[Stretch]]):
    name = "texture"
    columns = ("bar", "beat", "texture", "confidence", "last_bar", "start", "end")

    def analyse(self, score: Score) -> list[Stretch]:
        options = self.options
        asked = {
            MONOPHONIC: options.monophonic,
            HOMOPHONIC: options.homophonic,
            ACCOMPANIED: options.accompanied,
        }
        thresholds = {label: value for label, value in asked.items() if value is not None}
        return find_textures(score, options.method, Settings(options.window, options.hop, thresholds))

    def edit(self, score: Score, result: list[Stretch]) -> Edit:
        return Edit([self.spine(score, "texture", texture_tokens(score, result, self.options.confidence))])

    def rows(self, score: Score, result: list[Stretch]) -> Iterator[Sequence[object]]:
        for start, end, label, confidence in result:
            crotchets = (start / score.resolution, end / score.resolution)
            yield *score.position(start), label, confidence, score.bar_at(end - 1).number, *crotchets
