"""B-cubed precision and recall of a grouping (Bagga and Baldwin, 1998).

An item's precision is the share of its group that is of its true family, and its recall the share of its
family that is in its group. Each is averaged over the items, and F1 is their harmonic mean.
"""

from collections import Counter
from collections.abc import Hashable, Sequence

from humcad.evaluation.metrics import Accuracy


def b_cubed(found: Sequence[Hashable], known: Sequence[Hashable]) -> Accuracy:
    """
    >>> b_cubed("xxxx", "aabb")
    Accuracy(precision=0.5, recall=1.0, f1=0.6666666666666666)
    """
    shared = Counter(zip(found, known, strict=True))
    groups, families = Counter(found), Counter(known)
    precision = sum(count**2 / groups[group] for (group, _), count in shared.items()) / len(found)
    recall = sum(count**2 / families[family] for (_, family), count in shared.items()) / len(found)
    return Accuracy(precision, recall, 2 * precision * recall / (precision + recall))
