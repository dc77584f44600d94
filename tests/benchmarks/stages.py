"""Where one command's CPU time goes, stage by stage, in milliseconds.

    python tests/benchmarks/stages.py COMMAND [ARGUMENT...] < INPUT > OUTPUT

A timer looks at the stack a thousand times a second, which adds a few percent. The time since the last look
goes to the innermost file that STAGES names, or to the imports while a module is being loaded.
"""

import os
import signal
import sys
import time

sys.path[0] = os.path.dirname(os.path.dirname(os.path.dirname(os.path.realpath(__file__))))

# The starts of paths in the package. The first stage that fits counts.
STAGES = {
    "cutting the stream": "humdrum/stream humdrum/headings",
    "writing": "humdrum/edit cli/main",
    "records and fields": "humdrum/",
    "events": "score/events score/tokens",
    "verses and words": "score/verses score/text analysis/lyrics/words",
    "notes, bars, voices and repeats": "score/",
    "language": "analysis/lyrics/languages",
    "rhymes": "analysis/lyrics/rhymes analysis/lyrics/running analysis/lyrics/near analysis/lyrics/phonetics",
    "pronouncing new words": "analysis/lyrics/",
    "loading models": "models/shipped models/storage models/weights",
    "networks": "models/ analysis/phrases/stages analysis/phrases/relations analysis/harmony/network "
    "analysis/cadences/network",
    "texture, style and imitation": "analysis/texture/ analysis/counterpoint/",
    "cues and decisions": "analysis/",
    "the filter, and freeing memory": "filters/ cli/",
}
PREFIXES = {stage: tuple(paths.split()) for stage, paths in STAGES.items()}
spent = {"starting Python": time.process_time()}
last = time.process_time()


def stage_of(frame):
    stages = []
    while frame:
        path = frame.f_code.co_filename
        if path.endswith("numpy/__init__.py") and frame.f_code.co_name == "<module>":
            return "importing numpy"
        if "importlib" in path:
            stages.insert(0, "other imports")
        elif "concurrent/futures" in path:  # the wait for harman's threads
            stages.append("networks")
        elif "/humcad/" in path:
            own = path.rpartition("/humcad/")[2]
            stages += [stage for stage, prefixes in PREFIXES.items() if own.startswith(prefixes)]
        frame = frame.f_back
    return stages[0] if stages else "other imports"


def look(_, frame):
    global last
    elapsed = time.process_time() - last
    stage = stage_of(frame)
    spent[stage] = spent.get(stage, 0) + elapsed
    last = time.process_time()
    signal.setitimer(signal.ITIMER_REAL, 0.001)


def report(status, leave=os._exit):
    signal.setitimer(signal.ITIMER_REAL, 0)
    for stage, seconds in [*sorted(spent.items(), key=lambda pair: -pair[1]), ("all", sum(spent.values()))]:
        print(f"{seconds * 1000:.0f}\t{stage}", file=sys.stderr, flush=True)
    leave(status)


if __name__ == "__main__":
    os._exit = report  # by which every command ends
    signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, 0.001)
    from humcad.cli.main import main

    main(sys.argv.pop(1))
