"""The shapes of chords. A shape lists its tones in fifths above the root: root, third, fifth, seventh."""

# A triad's third and fifth.
MAJOR, MINOR, DIMINISHED, AUGMENTED = (4, 1), (-3, 1), (-3, -6), (4, 8)
MAJOR_SEVENTH, MINOR_SEVENTH, DIMINISHED_SEVENTH = 5, -2, -9

TRIAD_NAMES = {MAJOR: "major", MINOR: "minor", DIMINISHED: "diminished", AUGMENTED: "augmented"}
TRIADS: dict[str, tuple[int, ...]] = {name: (0, *triad) for triad, name in TRIAD_NAMES.items()}
SEVENTHS: dict[str, tuple[int, ...]] = {
    "dominant": (0, *MAJOR, MINOR_SEVENTH),
    "major": (0, *MAJOR, MAJOR_SEVENTH),
    "minor": (0, *MINOR, MINOR_SEVENTH),
    "half-diminished": (0, *DIMINISHED, MINOR_SEVENTH),
    "diminished": (0, *DIMINISHED, DIMINISHED_SEVENTH),
}

# Roots and basses, in fifths above the tonic.
TONIC, DOMINANT, SUPERTONIC, SUBMEDIANT, LEADING_NOTE = 0, 1, 2, 3, 5
SUBDOMINANT, FLAT_SIXTH, NEAPOLITAN_ROOT = -1, -4, -5

# From the bass up, above the tonic. They are built on the flat sixth, which therefore counts as their root.
AUGMENTED_SIXTHS = {"Lt": (-4, 0, 6), "Fr": (-4, 0, 2, 6), "Gn": (-4, 0, -3, 6), "Tr": (-4, 2, 6, 5)}
AUGMENTED_SIXTH_NAMES = {"Italian sixth": "Lt", "French sixth": "Fr", "German sixth": "Gn"}
