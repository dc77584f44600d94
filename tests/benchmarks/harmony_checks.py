"""List the places where `harman` and `cadence` contradict themselves or the notes, then count them.

python tests/benchmarks/harmony_checks.py FILE.krn...
"""

import sys
from collections import Counter
from pathlib import Path

from humcad.analysis.finders import cadence_finder, chord_finder
from humcad.evaluation.consistency import check_cadences, check_chords
from humcad.training.corpora import read_score


def checks(paths):
    """(path, score, check) for the default analysis of each piece."""
    find_chords, find_cadences = chord_finder(), cadence_finder()
    for path in paths:
        score = read_score(Path(path))
        chords = find_chords(score, None)
        for check in (*check_chords(score, chords), *check_cadences(chords, find_cadences(score, chords))):
            yield path, score, check


if __name__ == "__main__":
    applied, failed = Counter(), Counter()
    for path, score, (rule, tick, passed) in checks(sys.argv[1:]):
        applied[rule] += 1
        if not passed:
            failed[rule] += 1
            print(path, *score.position(tick), rule, sep="\t")
    for rule, count in applied.items():
        print(f"{rule}: {failed[rule]} of {count} fail", file=sys.stderr)
