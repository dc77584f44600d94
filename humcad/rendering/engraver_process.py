"""Verovio in a process of its own: a JSON request on each line of input, its SVG pages on each of output."""

import json
import os
import resource
import signal
import sys
from contextlib import suppress

import verovio

MOST_MEMORY = 6 << 30


def serve() -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    toolkit = verovio.toolkit()
    print("ready", file=answers, flush=True)
    for line in sys.stdin:
        text, options, widths, seconds = json.loads(line)
        # The timer counts CPU time, and its signal ends the process even inside verovio.
        signal.setitimer(signal.ITIMER_PROF, seconds)
        toolkit.setOptions(options | {"pageWidth": widths[0]})
        is_read = toolkit.loadData(text)
        layouts: list[list[str]] = []
        for width in widths:
            if layouts and is_read:
                toolkit.setOptions({"pageWidth": width})
                toolkit.redoLayout()
            count = toolkit.getPageCount() if is_read else 0
            layouts.append([toolkit.renderToSVG(page + 1) for page in range(count)])
        signal.setitimer(signal.ITIMER_PROF, 0)
        print(json.dumps(layouts), file=answers, flush=True)


if __name__ == "__main__":
    serve()
