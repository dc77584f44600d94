"""The repertoires for texture. Every other file is fitted, and the rest are measured."""

import re
from pathlib import Path

# Folder, pattern of file names, and the texture that prevails there, if one does.
REPERTOIRES = {
    "Bach chorales": ("songs/chorales", "", "homophonic"),
    "Josquin": ("scores/josquin-sample", "", "contrapuntal"),
    "Monteverdi madrigals": ("harmony/augmentednet-training", "monteverdi", "contrapuntal"),
    "Bach's gigues, allemandes and preludes, Frescobaldi": (
        "harmony/dcml",
        "bach_en.*(Gigue|Allemande|Prelude)|Canzon_|Recercar",
        "contrapuntal",
    ),
    "Chopin mazurkas": ("scores/chopin-mazurkas", "", "melody-with-accompaniment"),
    "Mozart sonatas": ("scores/mozart-piano-sonatas", "^(?!sonata01-1)", "melody-with-accompaniment"),
    "Lieder": ("harmony/dcml", "winterreise|lieder", "melody-with-accompaniment"),
    "Beethoven quartets": ("scores/beethoven-quartets", "", None),
}


def files(corpora: Path, repertoire: str, fitted: bool) -> list[Path]:
    folder, pattern, _ = REPERTOIRES[repertoire]
    paths = sorted(path for path in Path(corpora, folder).glob("*.krn") if re.search(pattern, path.name))
    return paths[not fitted :: 2]
