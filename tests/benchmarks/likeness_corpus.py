"""The Meertens tune families, in two halves: one to fit the search for like songs, one to measure it."""

import csv
import zlib
from pathlib import Path


def families(corpora):
    """The tune family of each song's path."""
    with open(Path(corpora, "songs", "groups.tsv")) as file:
        groups = {row["id"]: row["group"] for row in csv.DictReader(file, dialect="excel-tab")}
    return {path: groups[path.stem] for path in sorted(Path(corpora, "songs").glob("dutch-*/*.krn"))}


def is_fitted(family):
    return zlib.crc32(family.encode()) % 2 == 0
