"""Wall-clock time and peak memory of every command, beside music21 and humlib reading the same files.

    python tests/benchmarks/speed.py CORPORA [TABLE...] [--songs 1500] [--scores 20] [--only TEXT]

CORPORA is laid out as man/models.md says. The song and the sonata movement are those of median size. Short
jobs are run five times and long ones twice, and the median is taken.
"""

import argparse
import os
import random
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BIN = Path(__file__).resolve().parents[2] / "bin"
PEERS = {
    "music21": """import sys, music21
for path in sys.argv[1:]:
    try: music21.converter.parseFile(path, forceSource=True, storePickle=False)
    except Exception:
        if len(sys.argv) == 2: raise""",
    "humlib": """import sys, verovio
toolkit = verovio.toolkit()
for path in sys.argv[1:]:
    toolkit.convertHumdrumToHumdrum(open(path, errors="replace").read())""",
}
API = """import sys, humcad
pieces = humcad.read(sys.argv[1], errors="skip")
for name in sys.argv[2:]: pieces = getattr(pieces, name)()
pieces.text, pieces.records"""
FOR_SONGS = ["rhyme | cadence", "rhyme", "rhyme --scheme", "trigrams", "cadfeat", "cadence"]
FOR_SONGS += [
    "cadence --method paper",
    "cadindex",
    "cadindex --families",
    "fromkern --to notes",
    "API rhyme cadence",
]
FOR_SCORES = ["harman | cadence | texture", "harman", "cadence", "texture", "camerata 'rising sixth'"]
FOR_SCORES += ["camerata 'half cadence'", "API harman cadence texture"]


def measure(command):
    """Seconds, and the megabytes of the largest process."""
    environment = os.environ | {"PYTHONPATH": str(BIN.parent)}
    environment["PATH"] = os.pathsep.join([str(BIN), str(Path(sys.executable).parent), os.environ["PATH"]])
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    runs = []
    while len(runs) < (5 if not runs or runs[-1] < 2 else 2 if runs[-1] < 20 else 1):
        started = time.perf_counter()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(["bash", "-o", "pipefail", "-c", command], env=environment, **quiet) as process:
            _, status, usage = os.wait4(process.pid, 0)
        runs.append(time.perf_counter() - started)
        if status:
            return None
    return statistics.median(runs), usage.ru_maxrss / 1024


def python(script, *arguments):
    return shlex.join([sys.executable, "-c", script, *map(str, arguments)])


def compare(title, files, commands, scratch):
    stream = scratch / "stream.krn"
    stream.write_bytes(b"".join(path.read_bytes() for path in files))
    (scratch / "files").write_bytes(b"\0".join(map(bytes, files)))
    with_files = f"xargs -0 -s 1000000 -a {scratch}/files "
    is_kern = files[0].suffix == ".krn"
    jobs = {
        name: with_files + python(script) for name, script in PEERS.items() if is_kern or name == "music21"
    }
    for command in commands:
        if command.startswith("API"):
            jobs[command] = python(API, stream, *command.split()[1:])
        else:
            jobs[command] = f"< {stream} {command}" if is_kern else with_files + command
    peer = None
    for name, job in jobs.items():
        result = measure(job)
        peer = peer or result
        report(title, name, result, peer)


def report(title, name, result, peer):
    cells = f"{result[0]:.3f}\t{peer[0] / result[0]:.3g}\t{result[1]:.0f}" if result else "failed\t\t"
    print(f"{title}\t{name}\t{cells}", flush=True)


def growth(title, text, tenfold, commands, scratch):
    """The ratio is the smaller input's time over the larger's, so 0.1 is linear."""
    for command in commands:
        results = []
        for content in text, tenfold:
            (scratch / "stream.krn").write_bytes(content)
            results.append(measure(f"< {scratch}/stream.krn {command}"))
        report(title, command, results[0], results[0])
        report(title + ", ten times over", command, results[1], results[0])


def repeated(path, times):
    """One piece with its notes so many times over."""
    lines = path.read_bytes().splitlines(True)
    music = [line for line in lines if not line.startswith((b"*", b"!"))]
    return b"".join([*lines[: lines.index(music[0])], *music * times])


def cores(title, files, scratch):
    """The ratio is to one command."""
    (scratch / "files").write_bytes(b"\0".join(map(bytes, files)))
    share = -(-len(files) // os.cpu_count())
    one = None
    for name, how in (
        ("one command", ""),
        ("a share for each core", f"-n {share} -P 0"),
        ("shell loop", "-n 1"),
    ):
        if name != "shell loop" or len(files) < 100:
            result = measure(f"xargs -0 -s 1000000 {how} -a {scratch}/files cadence -s")
            one = one or result
            report(title, name, result, one)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("tables", nargs="*", help="as man/speed.md names them")
    parser.add_argument("--songs", type=int, default=1500)
    parser.add_argument("--scores", type=int, default=20)
    parser.add_argument("--only", default="", help="time only the commands that match this pattern")
    options = parser.parse_intermixed_args()

    def files(pattern, count=None):
        found = sorted(options.corpora.resolve().glob(pattern), key=lambda path: (path.stat().st_size, path))
        return random.Random(1).sample(found, count) if count else [found[len(found) // 2]]

    sung = "songs/dutch-sung/*.krn"
    songs, scores = files(sung, options.songs), files("scores/*/*.krn", options.scores)
    tables = {
        "song": (files(sung), [*FOR_SONGS, "cadview"]),
        "songs": (songs, FOR_SONGS),
        "tunes": (files("songs/dutch-played/*.krn", options.songs), ["rhyme | cadence"]),
        "movement": (files("scores/mozart-piano-sonatas/*.krn"), [*FOR_SCORES, "fromkern", "cadview"]),
        "scores": (scores, FOR_SCORES),
        "chansons": (files("renaissance/chansons/*.krn", options.scores), ["cadence", "texture"]),
        "lieder": (files("formats/lieder/*.mxl", options.scores), ["tokern"]),
    }
    chosen = options.tables or [*tables, "growth", "cores"]
    print("input\tcommand\tseconds\tratio\tMB")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for title in filter(tables.__contains__, chosen):
            paths, commands = tables[title]
            compare(title, paths, [each for each in commands if re.search(options.only, each)], scratch)
        if "growth" in chosen:
            stream = b"".join(path.read_bytes() for path in songs[:500])
            growth("500 songs", stream, stream * 10, ["rhyme | cadence", "fromkern --to notes"], scratch)
            for title, pattern, times, commands in (
                ("a long song", sung, 30, ["rhyme | cadence", "cadindex --lines"]),
                ("a long chanson", "renaissance/chansons/*.krn", 3, ["cadence | texture", "fromkern"]),
                ("a long chorale", "songs/chorales/*.krn", 10, ["harman | cadence"]),
            ):
                (path,) = files(pattern)
                growth(title, repeated(path, times), repeated(path, 10 * times), commands, scratch)
        if "cores" in chosen:
            cores("songs", songs, scratch)
            cores("scores", scores, scratch)


if __name__ == "__main__":
    main()
