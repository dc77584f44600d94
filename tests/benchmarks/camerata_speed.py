"""CPU seconds for queries over a corpus, beside music21 parsing a sample of it, and for longer inputs.

usage: camerata_speed.py FOLDER, which holds **kern files at any depth
"""

import os
import subprocess
import sys
import time
from pathlib import Path

import music21

CAMERATA = Path(__file__).parents[2] / "bin" / "camerata"
QUERIES = ("dotted crotchet G", "rising sixth", "harmonic major third", "four quavers against a minim")
SAMPLE = 25


def seconds(query, *files, stdin=None):
    before = os.times()
    subprocess.run([sys.executable, CAMERATA, "--table", query, *files], input=stdin, capture_output=True)
    return sum(os.times()[2:4]) - sum(before[2:4])


def main(folder):
    files = sorted(folder.rglob("*.krn"))
    sample = files[::SAMPLE]
    start = time.process_time()
    for file in sample:
        music21.converter.parse(file, forceSource=True, storePickle=False)
    share = sum(file.stat().st_size for file in sample) / sum(file.stat().st_size for file in files)
    parsing = (time.process_time() - start) / share
    print(f"music21, from every {SAMPLE}th file\t{parsing:.1f}")
    for query in QUERIES:
        taken = seconds(query, *files)
        print(f"{query}\t{taken:.2f}\t{parsing / taken:.0f} times as fast")
    for bars, items in ((250, 10), (2500, 10), (250, 100)):
        piece = "**kern\t**kern\n" + "=\t=\n8C\t8e\n8D\t8f\n8E\t8g\n8D\t8f\n" * bars + "*-\t*-\n"
        taken = seconds(" then ".join(["quaver"] * items), stdin=piece.encode())
        print(f"{8 * bars} notes, a query of {items} items\t{taken:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
