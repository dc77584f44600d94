"""Wall-clock time and peak memory of every command, beside music21 and humlib reading the same files.

    python tests/benchmarks/speed.py SONGS SCORES [--songs 1500] [--scores 20] [--only TEXT]

SONGS and SCORES are folders of **kern files. The song is the one of median size, the movement the longest
score that music21 can read. Short jobs are run five times and long ones twice, and the median is taken.
"""

import argparse
import os
import random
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
pieces.write("/dev/null")"""
FOR_SONGS = ["rhyme | cadence", "rhyme", "rhyme --scheme", "trigrams", "cadfeat", "cadence"]
FOR_SONGS += ["cadence --method paper", "cadindex", "cadeval", "API rhyme cadence"]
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


def compare(title, files, commands, only, scratch):
    commands = [command for command in commands if only in command]
    if not commands:
        return
    stream = scratch / "stream.krn"
    stream.write_bytes(b"".join(path.read_bytes() for path in files))
    (scratch / "files").write_bytes(b"\0".join(map(bytes, files)))
    jobs = {name: f"xargs -0 -s 1000000 {python(script)} < {scratch}/files" for name, script in PEERS.items()}
    for command in commands:
        is_api = command.startswith("API")
        jobs[command] = python(API, stream, *command.split()[1:]) if is_api else f"< {stream} {command}"
    peer = None
    for name, job in jobs.items():
        result = measure(job)
        peer = peer or result
        cells = f"{result[0]:.3f}\t{peer[0] / result[0]:.1f}\t{result[1]:.0f}" if result else "failed\t\t"
        print(f"{title}\t{name}\t{cells}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("song_folder", type=Path)
    parser.add_argument("score_folder", type=Path)
    parser.add_argument("--songs", type=int, default=1500)
    parser.add_argument("--scores", type=int, default=20)
    parser.add_argument("--only", default="", help="time only the commands that contain this")
    options = parser.parse_args()
    songs, scores = (
        sorted(folder.resolve().rglob("*.krn"), key=lambda path: (path.stat().st_size, path))
        for folder in (options.song_folder, options.score_folder)
    )
    movement = next(path for path in scores[::-1] if measure(python(PEERS["music21"], path)))
    sample = random.Random(1).sample
    print("input\tcommand\tseconds\ttimes as fast as music21\tMB")
    with tempfile.TemporaryDirectory() as scratch:
        for title, files, commands in (
            ("one song", [songs[len(songs) // 2]], [*FOR_SONGS, "cadview"]),
            (movement.name, [movement], [*FOR_SCORES, "cadview"]),
            (f"{options.songs} songs", sample(songs, options.songs), FOR_SONGS),
            (f"{options.scores} scores", sample(scores, options.scores), FOR_SCORES),
        ):
            compare(title, files, commands, options.only, Path(scratch))


if __name__ == "__main__":
    main()
