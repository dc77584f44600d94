"""music21's ABC copy of the German songs of the Essen collection, as **kern with fermatas for phrase ends.

python tests/benchmarks/essen.py | tokern | cadeval --labels fermatas

Each line of that ABC is a phrase. The collection is for testing only: no shipped model may learn from it.
"""

import re
from pathlib import Path

import music21

FOLDER = Path(music21.__file__).parent / "corpus" / "essenFolksong"
LAST_NOTE = re.compile(r"[_^=]*[A-Ga-gz][^A-Ga-gz]*$")


def main():
    for path in sorted(FOLDER.glob("*.abc")):
        for tune in re.split(r"(?m)^(?=X:)", path.read_text(errors="replace")):
            if "Deutschland" in tune:
                for line in tune.splitlines():
                    print(line if line[1:2] == ":" else LAST_NOTE.sub(r"H\g<0>", line))


if __name__ == "__main__":
    main()
