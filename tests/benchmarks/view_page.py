"""A page made by cadview, in a browser: how quick it is, and what overlaps in its scores.

usage: python tests/benchmarks/view_page.py PAGE.html [SCORES [WIDTH [chromium|firefox]]]
"""

import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from browser import OVERLAPS, running

ACTIONS = {
    "sort": "one('th').click()",
    "search": "searchFor('e')",
    "search for cadences": "searchFor('\"5 1\"')",
    "open the last": "searchFor(''); await open(list.shown.at(-1))",
    "save all": "await streamOf(items)",
}


def main(path, most=100, width=1366, name="chromium"):
    with running(name) as browser:
        browser.resize(int(width), 768)
        start = time.monotonic()
        browser.open(Path(path))
        seconds, count = time.monotonic() - start, browser.evaluate("pieces.length")
        print(f"{count} pieces, {Path(path).stat().st_size / 1e6:.1f} MB, first score after {seconds:.1f} s")
        for label, action in ACTIONS.items():
            timed = f"const t = Date.now(); {action}; document.body.offsetHeight; return Date.now() - t"
            print(f"{label}: {browser.evaluate(f'(async () => {{ {timed} }})()'):.0f} ms")
        checked = faulty = 0
        for number in range(min(count, int(most))):
            if browser.evaluate(f"open(pieces[{number}]).then(() => !view.piece.fault)"):
                checked += 1
                if overlaps := browser.evaluate(OVERLAPS):
                    faulty += 1
                    print(browser.evaluate("view.piece.name"), len(overlaps), overlaps[:3])
        print(f"{faulty} of {checked} scores have an overlap")


if __name__ == "__main__":
    main(*sys.argv[1:])
