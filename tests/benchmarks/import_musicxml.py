"""Every note of tokern's **kern against a second MusicXML reader, and the **kern through humlib.

usage: python tests/benchmarks/import_musicxml.py FOLDER...
"""

import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from plain_musicxml import differences, humlib_agrees, kern_notes
from support import to_kern

from humcad.humdrum.errors import InputError

BATCH = 40


def main(paths):
    files = [file for path in map(Path, paths) for file in (path, *path.rglob("*"))]
    totals, texts = Counter(), {}
    for file in sorted(file for file in files if file.suffix in (".xml", ".musicxml", ".mxl")):
        data = file.read_bytes()
        try:
            texts[file] = text = to_kern(data, file.name)[0].text
            missing, extra = differences(data, text)
        except InputError as error:
            print(f"{file}: {error}", flush=True)
            continue
        totals.update(scores=1, notes=len(kern_notes(text)), missing=len(missing), extra=len(extra))
        if missing or extra:
            print(f"{file}: missing {len(missing)} {missing[:1]}, extra {len(extra)} {extra[:1]}", flush=True)
    names = list(texts)
    for batch in (names[start : start + BATCH] for start in range(0, len(names), BATCH)):
        for file, agrees in zip(batch, humlib_agrees([texts[file] for file in batch]), strict=True):
            totals["timed alike by humlib"] += agrees
            if not agrees:
                print(f"{file}: humlib times it otherwise")
    print(dict(totals))


if __name__ == "__main__":
    main(sys.argv[1:])
