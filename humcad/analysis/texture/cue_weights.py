"""The log odds of homorhythm, against counterpoint, that each cue adds.

Written by humcad.training.texture.cue_recipe. See TERMS.md.
"""

WITH_WORDS = {
    "bias": -4.8,
    "struck": -0.2,
    "all struck": -0.1,
    "quick": 0.5,
    "repeated": 2.2,
    "lone entry": -2.0,
    "joint entry": 1.2,
    "imitating": -0.2,
    "duo": -0.8,
    "same rhythm": 2.2,
    "same syllable": 3.3,
    "spoken together": 3.9,
    "spoken apart": -0.3,
    "spoken alone": 0.0,
}
WITHOUT_WORDS = {
    "bias": -5.3,
    "struck": 0.1,
    "all struck": -0.0,
    "quick": 1.2,
    "repeated": 3.8,
    "lone entry": -3.0,
    "joint entry": 1.7,
    "imitating": 0.2,
    "duo": -1.6,
    "same rhythm": 7.2,
}
