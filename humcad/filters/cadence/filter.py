"""cadence: phrase ends in a melody, and cadence types in music of several voices."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

from humcad.filters.base import Filter
from humcad.filters.cadence.options import MELODIC, CadenceOptions
from humcad.filters.errors import UsageError
from humcad.filters.values import path_text
from humcad.humdrum.edit import Edit
from humcad.humdrum.errors import InputError
from humcad.score.monophony import is_melody
from humcad.score.score import Score

if TYPE_CHECKING:
    from humcad.models.storage import Stored

Half = Filter[CadenceOptions, Any]
HalfAndResult = tuple[Half, Any]
_STYLE_OF_TASK = {"cadences": "tonal", "renaissance": "renaissance"}


class CadenceFilter(Filter[CadenceOptions, HalfAndResult]):
    """Hands each piece to the melodic, harmonic or Renaissance filter, each loaded when needed."""

    name = "cadence"
    gains_by_batches = True
    columns = (
        "bar",
        "beat",
        "cadence",
        "degree",
        "word",
        "probability",
        "key",
        "chords",
        "tone",
        "cantizans",
        "tenorizans",
        "bassizans",
    )

    def __init__(self, options: CadenceOptions) -> None:
        super().__init__(options)
        self.model: Stored | None = None
        self.style: str | None = "tonal" if options.method else options.style
        if path := path_text(options.model):
            from humcad.models.storage import load

            self.model = load(path, "phrases", *_STYLE_OF_TASK)
            task = self.model.task
            unfit = options.given(*(("harmonic", "style") if task == "phrases" else MELODIC))
            if unfit or options.style not in (None, _STYLE_OF_TASK.get(task)):
                other = unfit[0] if unfit else f"--style {options.style}"
                raise UsageError(f"{path} is a model for {task}, and does not go with {other}")
            self.style = _STYLE_OF_TASK.get(task)
            _ = self._half_of(self.style) if self.style else self.melodic  # a damaged model fails at once
        elif self.style and (options.harmonic or options.style):
            _ = self._half_of(self.style)  # and so does wrong usage

    @cached_property
    def melodic(self) -> Half:
        from humcad.filters.cadence.melodic import MelodicCadenceFilter

        return self._sharing_notices(MelodicCadenceFilter(self.options, self.model))

    @cached_property
    def harmonic(self) -> Half:
        from humcad.filters.cadence.harmonic import HarmonicCadenceFilter

        return self._sharing_notices(HarmonicCadenceFilter(self.options, self.model))

    @cached_property
    def renaissance(self) -> Half:
        from humcad.filters.cadence.renaissance import RenaissanceCadenceFilter

        return self._sharing_notices(RenaissanceCadenceFilter(self.options, self.model))

    def prepare(self) -> None:
        """Load what tonal scores need, for a front that would otherwise only wait for its input."""
        if not (self.style or self.model or self.options.given(*MELODIC)):
            import_module("humcad.analysis.counterpoint.style")
            _ = self.harmonic

    def _half_of(self, style: str) -> Half:
        return self.harmonic if style == "tonal" else self.renaissance

    def _sharing_notices(self, half: Half) -> Half:
        half.notices = self.notices
        return half

    def half_for(self, score: Score) -> Half:
        task = self.model and self.model.task
        if self.options.k or (not self.options.harmonic and is_melody(score)):
            if task in _STYLE_OF_TASK:
                raise InputError("the model is for several voices, and this is a melody; add --harmonic")
            if self.options.style:
                self.notice("--style is for several voices, and melodies get phrase ends; see --harmonic")
            return self.melodic
        if task == "phrases" or self.options.count:
            option = "--count" if self.options.count else "the model"
            raise InputError(f"{option} is for melodies, and this has several voices; choose one with -k")
        from humcad.analysis.counterpoint.style import is_renaissance

        return self._half_of(self.style or ("renaissance" if is_renaissance(score) else "tonal"))

    def analyse_all(self, scores: Sequence[Score]) -> list[HalfAndResult]:
        halves = list(map(self.half_for, scores))
        results = {}
        for half in dict.fromkeys(halves):
            own = [score for score, chosen in zip(scores, halves, strict=True) if chosen is half]
            results[half] = iter(half.analyse_all(own))
        return [(half, next(results[half])) for half in halves]

    def edit(self, score: Score, result: HalfAndResult) -> Edit:
        return result[0].edit(score, result[1])

    def rows(self, score: Score, result: HalfAndResult) -> Iterable[Sequence[object]]:
        empty = (None,) * len(self.columns)
        return [(*row, *empty[len(row) :]) for row in result[0].rows(score, result[1])]
