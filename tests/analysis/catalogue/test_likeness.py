import random

import numpy as np
from tunes import PITCHES, random_notes, tune

from humcad.analysis.catalogue import likeness


def test_a_songs_score_does_not_depend_on_its_neighbours_in_the_table():
    rng = random.Random(1)
    search = likeness.LikenessSearch(
        [tune(random_notes(rng, rng.randrange(1, 40))) for _ in range(12)], "alignment", 12
    )
    others = np.arange(12)
    together = search.aligner.fill(0, others).best()
    alone = [search.aligner.fill(0, others[n : n + 1]).best()[0] for n in others]
    assert together.tolist() == alone


def test_a_variant_is_found_among_more_songs_than_the_shortlist_holds(monkeypatch):
    monkeypatch.setattr(likeness, "SHORTLIST", 10)
    rng = random.Random(2)
    songs = [random_notes(rng, 32) for _ in range(60)]
    variant = [note[0] + rng.choice(PITCHES) if rng.random() < 0.2 else note for note in songs[41]][:-4]
    found = likeness.LikenessSearch([*map(tune, songs), tune(variant)], "alignment", 60).likeness(60)
    assert found.argmax() == 41 and len(found) == 60
    assert found.min() >= 0 and found.max() < 1


def test_a_long_melody_is_compared_by_its_opening():
    notes = random_notes(random.Random(3), 3000)
    assert likeness.LikenessSearch([tune(notes[:600]), tune(notes)], "alignment", 1).likeness(1).tolist() == [
        1
    ]
