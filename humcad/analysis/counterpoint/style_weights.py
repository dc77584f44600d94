"""The log odds of Renaissance polyphony that each habit adds.

Written by humcad.training.renaissance.style_recipe.
"""

BIAS = 0.4
WEIGHTS = {
    "rests": 4.4,
    "awkward leaps": -13.2,
    "leaps": -2.7,
    "leaps from quick notes": 2.0,
    "leaps running": -4.2,
    "falling sixths": -12.6,
    "long notes": 0.0,
    "accidentals": -2.3,
    "fermatas": -6.5,
    "beyond the gamut": -11.2,
    "tritones": -6.2,
    "struck discords": -3.4,
    "suspensions": -5.1,
    "thin": 11.1,
    "crossings": 0.2,
    "sixths": -3.5,
    "roots by step": 2.3,
    "staggered": 8.7,
    "one voice": 6.5,
    "gaps": 0.4,
}
