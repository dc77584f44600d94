"""The log odds of chords and of counterpoint, against accompaniment, that each trait adds.

Written by humcad.training.texture.recipe. See TERMS.md.
"""

from humcad.analysis.texture import traits

BIAS = (-3.0, 0.3)
WEIGHTS = {
    traits.SINGLE: (-3.2, -1.5),
    traits.TUTTI: (1.3, -0.1),
    traits.FULL_TUTTI: (0.2, -2.6),
    traits.STEADY_TUTTI: (3.1, 0.6),
    traits.BLOCK_CHORD: (0.4, -0.2),
    traits.NEARLY_TUTTI: (-1.3, -0.4),
    traits.GAP: (1.2, -0.4),
    traits.RUN: (-1.4, -1.1),
    traits.OVERLAP: (2.4, 1.0),
    traits.TOP_ALONE: (-2.5, 0.7),
    traits.OVER_CHORD: (-1.9, -2.9),
    traits.TOP_FIGURE: (-0.0, 0.4),
    traits.LOWER_STEP: (4.9, 3.5),
    traits.LOWER_LEAP: (-2.1, -0.9),
    traits.AFTERBEAT: (1.6, -0.2),
    traits.BOTH_STEP: (0.9, 1.2),
    traits.SCALE: (3.8, 1.7),
    traits.REPEAT: (-0.8, -0.9),
    traits.FIGURE: (-2.9, -2.4),
    traits.OSTINATO: (-0.1, -1.1),
    traits.HOP: (-2.3, -2.9),
    traits.EXCHANGE: (2.1, 4.7),
    traits.UNANSWERED: (-2.5, -2.8),
    traits.SPLIT: (2.5, -0.6),
    traits.STAGGERED: (-1.2, 0.8),
    traits.BROKEN_BEAT: (-1.9, 0.9),
}
