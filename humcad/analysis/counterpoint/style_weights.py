"""The log odds of Renaissance polyphony that each habit adds.

Written by humcad.training.renaissance.style_recipe.
"""

BIAS = 0.4
WEIGHTS = {
    "rests": 4.3,
    "awkward leaps": -13.1,
    "leaps": -2.8,
    "leaps from quick notes": 2.0,
    "leaps running": -4.2,
    "falling sixths": -12.2,
    "long notes": 0.1,
    "accidentals": -2.2,
    "fermatas": -6.4,
    "beyond the gamut": -11.4,
    "tritones": -6.2,
    "struck discords": -3.2,
    "suspensions": -5.2,
    "thin": 11.2,
    "crossings": 0.1,
    "sixths": -3.4,
    "roots by step": 2.5,
    "staggered": 8.6,
    "one voice": 6.6,
}
