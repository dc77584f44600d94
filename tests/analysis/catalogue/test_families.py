import random

import numpy as np
import pytest
from scipy import sparse
from tunes import random_notes, tune, varied

from humcad.analysis.catalogue import clustering, evidence
from humcad.analysis.catalogue.families import find_families
from humcad.analysis.catalogue.tunes import without_repeats
from humcad.evaluation.families import b_cubed


def collection(sizes, seed=0):
    rng = random.Random(seed)
    models = [random_notes(rng, 48) for _ in sizes]
    truth = [family for family, size in enumerate(sizes) for _ in range(size)]
    return [tune(varied(rng, models[family], 4)) for family in truth], truth


def links(count, *entries):
    matrix = np.zeros((count, count))
    for first, second, probability in entries:
        matrix[first, second] = matrix[second, first] = probability
    return sparse.csr_array(matrix)


def test_families_of_many_sizes_are_found():
    tunes, truth = collection([6, 4, 3, 2, 2] + [1] * 20)
    assert b_cubed([member.family for member in find_families(tunes)], truth).f1 == 1


def test_a_family_far_larger_than_a_shortlist_stays_whole():
    tunes, truth = collection([300, 40, 1, 1])
    assert b_cubed([member.family for member in find_families(tunes)], truth).f1 == 1


def test_each_song_is_aligned_with_a_fixed_number_of_others(monkeypatch):
    monkeypatch.setattr(evidence, "NEIGHBOURS", 3)
    aligned = []
    align = evidence.PairSearch._align
    monkeypatch.setattr(evidence.PairSearch, "_align", lambda *args: aligned.extend(args[2]) or align(*args))
    find_families(collection([2] * 30)[0])
    assert 60 <= len(aligned) <= 3 * 60


def test_the_typical_member_is_the_one_from_which_the_others_differ_least():
    rng = random.Random(4)
    model = random_notes(rng, 48)
    tunes = [tune(varied(rng, model, 6)) for _ in range(4)] + [tune(model), tune(random_notes(rng, 48))]
    assert [member.typical for member in find_families(tunes)] == [4] * 5 + [5]


def test_one_link_does_not_chain_two_families():
    within = [(a + n, b + n, 0.95) for n in (0, 4) for a in range(4) for b in range(a)]
    matrix = links(8, *within, (3, 4, 0.7))
    assert clustering.cluster(matrix, 0.4).tolist() == [0] * 4 + [4] * 4
    assert len(set(clustering.cluster(matrix, 0.1))) == 1


def test_a_part_too_large_to_cluster_is_cut_at_its_weakest_links(monkeypatch):
    monkeypatch.setattr(clustering, "_LARGEST_PART", 3)
    assert clustering.cluster(links(4, (0, 1, 0.9), (1, 2, 0.3), (2, 3, 0.9)), 0.01).tolist() == [0, 0, 2, 2]


@pytest.mark.parametrize(
    "written, kept",
    [
        ("AAB", "AB"),
        ("AAAAB", "AB"),
        ("ABBABB", "AB"),
        ("AABB", "AB"),
        ("ABA", "ABA"),
    ],
)
def test_a_strain_that_is_repeated_at_once_counts_once(written, kept):
    def notes(form):
        return [(strain, note) for strain in form for note in range(16)]

    assert [notes(written)[place] for place in without_repeats(notes(written))] == notes(kept)
