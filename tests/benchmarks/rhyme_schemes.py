"""F1 of rhyming line pairs within a stanza, through `rhyme --scheme`, on the poets held out from training.

usage: rhyme_schemes.py POEMS [OPTION...]

Each stanza is one piece, with a word on each note and its lines in { }. The language is not given.
"""

import csv
import io
import resource
import subprocess
import sys
from pathlib import Path

from humcad.training.lyrics.poems import read_stanzas, rhyming_pairs

RHYME = Path(__file__).parents[2] / "bin" / "rhyme"


def piece(number, lines):
    rows = [f"!!!!SEGMENT: {number}", "**kern\t**text"]
    for line in lines:
        words = [word.lstrip("!*=.") or "," for word in line.split()]
        rows += [f"{'{' * (n == 0)}4c{'}' * (n == len(words) - 1)}\t{word}" for n, word in enumerate(words)]
    return "\n".join([*rows, "*-\t*-\n"])


def measure(stanzas, options):
    text = "".join(piece(number, stanza.lines) for number, stanza in enumerate(stanzas))
    command = [sys.executable, RHYME, "--scheme", "--table", *options]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    table = subprocess.run(command, input=text, stdout=subprocess.PIPE, check=True, text=True).stdout
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    schemes = [[] for _ in stanzas]
    recognised = set()
    for row in csv.DictReader(io.StringIO(table), dialect="excel-tab"):
        schemes[int(row["piece"])].append(row["rhyme"])
        if row["language"] == stanzas[0].language:
            recognised.add(row["piece"])
    pairs = [(rhyming_pairs(a.scheme), rhyming_pairs(b)) for a, b in zip(stanzas, schemes, strict=True)]
    f1 = 2 * sum(len(gold & found) for gold, found in pairs) / sum(len(a) + len(b) for a, b in pairs)
    lines = sum(len(stanza.lines) for stanza in stanzas)
    return (
        f"F1 {f1:.3f} on {lines} lines by {len({stanza.poet for stanza in stanzas})} poets; "
        f"language right in {len(recognised) / len(stanzas):.3f} of stanzas; "
        f"{lines / seconds:.0f} lines a second"
    )


def main():
    stanzas = read_stanzas(Path(sys.argv[1]), held_out=True)
    for code in ("en", "fr", "de"):
        print(code, measure([stanza for stanza in stanzas if stanza.language == code], sys.argv[2:]))


if __name__ == "__main__":
    main()
