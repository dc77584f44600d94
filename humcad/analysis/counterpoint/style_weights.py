"""The log odds of Renaissance polyphony that each habit adds.

Written by humcad.training.renaissance.style_recipe.
"""

BIAS = -0.3
WEIGHTS = {
    "rests": 7.4,
    "awkward leaps": -11.8,
    "leaps": -1.4,
    "leaps from quick notes": 1.7,
    "leaps running": -2.4,
    "falling sixths": -7.4,
    "long notes": 1.5,
    "accidentals": -2.5,
    "fermatas": -8.7,
    "beyond the gamut": -10.8,
    "tritones": -6.2,
    "struck discords": -5.3,
    "suspensions": -5.2,
    "thin": 12.3,
    "crossings": -0.0,
    "sixths": -3.5,
    "roots by step": -0.1,
    "staggered": 10.1,
    "gaps": -1.6,
    "parallels": -5.4,
}
