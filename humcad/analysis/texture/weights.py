"""The log odds of chords and of counterpoint, against accompaniment, that each trait adds.

Printed by tests/benchmarks/texture_fit.py. See TERMS.md.
"""

from humcad.analysis.texture import traits

BIAS = (-2.5, 0.3)
WEIGHTS = {
    traits.SINGLE: (-3.2, -0.8),
    traits.TUTTI: (1.0, -0.2),
    traits.FULL_TUTTI: (0.4, -3.7),
    traits.STEADY_TUTTI: (2.9, 1.1),
    traits.BLOCK_CHORD: (0.3, -0.8),
    traits.NEARLY_TUTTI: (-0.6, -0.9),
    traits.GAP: (0.7, -1.3),
    traits.RUN: (-1.3, -0.5),
    traits.OVERLAP: (3.0, 1.8),
    traits.TOP_ALONE: (-3.2, 1.0),
    traits.OVER_CHORD: (-2.1, -2.5),
    traits.TOP_FIGURE: (-0.1, 0.9),
    traits.LOWER_STEP: (5.4, 3.7),
    traits.LOWER_LEAP: (-2.1, -0.9),
    traits.AFTERBEAT: (1.1, 0.3),
    traits.BOTH_STEP: (1.3, 1.1),
    traits.SCALE: (4.0, 2.1),
    traits.REPEAT: (-0.8, -1.6),
    traits.FIGURE: (-2.9, -2.3),
    traits.OSTINATO: (-0.3, -1.3),
    traits.HOP: (-2.1, -2.4),
    traits.EXCHANGE: (1.6, 5.2),
    traits.UNANSWERED: (-2.6, -2.8),
    traits.BROKEN_BEAT: (-1.6, -0.3),
}
