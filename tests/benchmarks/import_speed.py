"""The CPU time of tokern, start-up included, beside that of music21's parsing alone.

python tests/benchmarks/import_speed.py CORPORA
"""

import resource
import subprocess
import sys
import time
import warnings
from pathlib import Path

from music21 import converter

TOKERN = Path(__file__).parents[2] / "bin/tokern"
EVERY = 4


def main(corpora):
    warnings.simplefilter("ignore")
    paths = sorted(corpora.glob("formats/lieder/*.mxl"))[::EVERY]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, TOKERN, "-q", *paths], stdout=subprocess.DEVNULL, check=True)
    ours = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    start = time.process_time()
    for path in paths:
        converter.parse(path, forceSource=True, storePickle=False)
    theirs = time.process_time() - start
    print(f"{len(paths)} files, tokern {ours:.2f} s, music21 {theirs:.2f} s, {theirs / ours:.1f} times")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
