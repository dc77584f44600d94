"""Precision, recall and F1, for every task. Counts are pooled before they are divided, and 0/0 is 0."""

from typing import NamedTuple


class Accuracy(NamedTuple):
    precision: float
    recall: float
    f1: float


def precision_recall_f1(right: int, found: int, labelled: int) -> Accuracy:
    """
    >>> precision_recall_f1(right=1, found=1, labelled=4)
    Accuracy(precision=1.0, recall=0.25, f1=0.4)
    >>> precision_recall_f1(right=0, found=0, labelled=0)
    Accuracy(precision=0.0, recall=0.0, f1=0.0)
    """
    return Accuracy(right / max(found, 1), right / max(labelled, 1), 2 * right / max(found + labelled, 1))
