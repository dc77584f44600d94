"""A collection sorted into tune families.

Copies of a tune count as one. The rest are shortlisted and aligned (evidence.py), each pair gets the
probability that it is related (kinship.py), and these are clustered (clustering.py). Families that are known
stay as they are, and a cluster that has known songs gives its other songs to their families.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from heapq import nlargest
from itertools import count
from statistics import fmean
from typing import NamedTuple

from scipy import sparse

from humcad.analysis.catalogue.clustering import cluster
from humcad.analysis.catalogue.kinship import Kinship, find_kinship
from humcad.analysis.catalogue.tunes import Collection, Tune

TIGHTNESS = 0.5
KNOWN, PROPOSED, NEW = "known", "proposed", "new"
_CLOSEST = 2  # relatives by which firmness is judged
_LEAST_RIVAL = 0.05


class Membership(NamedTuple):
    """
    family    a known family's name, else a number, counting from the largest family
    typical   the place of the member that is closest to the others
    firmness  from 0 to 1: the song's ties with its family, less those with others
    rival     the other family that it is most likely of, if any
    basis     KNOWN, PROPOSED for a known family, or NEW
    """

    family: str
    members: int
    typical: int
    firmness: float
    rival: str | None
    basis: str


def find_families(
    tunes: Sequence[Tune], known: Sequence[str] = (), tightness: float | None = None
) -> list[Membership]:
    """For each tune. `known` has each one's family, or "". The order of the tunes settles ties."""
    known = known or [""] * len(tunes)
    ties = _Relations(tunes)
    groups = ties.groups(known, TIGHTNESS if tightness is None else tightness)
    names = _name_families(groups, known, ties)
    members = defaultdict(list)
    for song, name in enumerate(names):
        members[name].append(song)
    typical = {name: ties.most_typical(songs) for name, songs in members.items()}
    given = set(known)
    return [
        Membership(
            name,
            len(members[name]),
            typical[name],
            *ties.firmness(song, names, is_alone=len(members[name]) == 1),
            KNOWN if known[song] else PROPOSED if name in given else NEW,
        )
        for song, name in enumerate(names)
    ]


class _Relations:
    """What binds the songs. `tune` is each song's number among the distinct tunes; None without notes."""

    def __init__(self, tunes: Sequence[Tune]) -> None:
        copies = defaultdict(list)
        for song, tune in enumerate(tunes):
            if len(tune.lengths):
                copies[tune.identity].append(song)
        self.copies = list(copies.values())
        numbers = {song: number for number, songs in enumerate(self.copies) for song in songs}
        self.tune = [numbers.get(song) for song in range(len(tunes))]
        distinct = [
            max((tunes[n] for n in songs), key=lambda tune: bool(tune.words)) for songs in self.copies
        ]
        nothing = sparse.csr_array((len(distinct), len(distinct)))
        self.kinship = find_kinship(Collection(distinct)) if len(distinct) > 1 else Kinship(nothing, nothing)

    def groups(self, known: Sequence[str], tightness: float) -> list[list[int]]:
        """The songs of each cluster. Songs of two known families do not draw each other in."""
        links = self.kinship.probability.tocoo(copy=True)
        if any(known):
            family = [max(known[song] for song in songs) for songs in self.copies]
            pairs = zip(links.row.tolist(), links.col.tolist(), strict=True)
            links.data *= [not (family[a] and family[b]) or family[a] == family[b] for a, b in pairs]
        found = defaultdict(list)
        labels = cluster(links.tocsr(), tightness).tolist() if self.copies else []
        for song, tune in enumerate(self.tune):
            found[-1 - song if tune is None else labels[tune]].append(song)
        return list(found.values())

    def relatives(self, song: int) -> list[tuple[int, float]]:
        """Other songs, each with the probability that it is related. A few copies stand for them all."""
        if (own := self.tune[song]) is None:
            return []
        tunes = [(own, 1.0), *_row(self.kinship.probability, own)]
        few = _CLOSEST + 1
        return [(other, tie) for tune, tie in tunes for other in self.copies[tune][:few] if other != song]

    def most_typical(self, songs: Sequence[int]) -> int:
        copies = Counter(self.tune[song] for song in songs)

        def closeness(song: int) -> float:
            own = self.tune[song]
            others = [] if own is None else _row(self.kinship.closeness, own)
            return round(copies[own] + sum(min(close, 1) * copies[tune] for tune, close in others), 2)

        return max(songs, key=closeness)

    def firmness(self, song: int, names: Sequence[str], is_alone: bool) -> tuple[float, str | None]:
        """With the rival family. A song alone is as firm as it is unlikely to have a relative."""
        relatives = self.relatives(song)
        within = nlargest(_CLOSEST, [tie for other, tie in relatives if names[other] == names[song]])
        outside = [(tie, names[other]) for other, tie in relatives if names[other] != names[song]]
        pull, rival = max(outside, default=(0.0, None))
        hold = fmean(within or [0])
        firmness = 1 - pull if is_alone else hold * (1 - pull / 2)
        return round(firmness, 3), rival if pull >= _LEAST_RIVAL else None


def _row(matrix: sparse.csr_array, row: int) -> list[tuple[int, float]]:
    entries = slice(*matrix.indptr[row : row + 2])
    return list(zip(matrix.indices[entries].tolist(), matrix.data[entries].tolist(), strict=True))


def _name_families(groups: list[list[int]], known: Sequence[str], ties: _Relations) -> list[str]:
    names, given = list(known), set(known)
    fresh = (name for number in count(1) if (name := "new " * any(given) + str(number)) not in given)
    for group in sorted(groups, key=len, reverse=True):
        families = Counter(known[song] for song in group if known[song])
        new = "" if families else next(fresh)
        for song in group:
            names[song] = known[song] or new or _likeliest(families, ties.relatives(song), known)
    return names


def _likeliest(families: Counter[str], relatives: list[tuple[int, float]], known: Sequence[str]) -> str:
    """Of a cluster's known families, the one with the strongest tie to the song, else the largest."""
    strongest = dict.fromkeys(families, 0.0)
    for other, tie in relatives:
        if known[other] in families:
            strongest[known[other]] = max(strongest[known[other]], tie)
    return max(families, key=lambda name: (strongest[name], families[name]))
