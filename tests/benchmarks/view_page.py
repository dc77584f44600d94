"""A page made by cadview, in Chromium: how quick it is, and what overlaps in its scores.

usage: python tests/benchmarks/view_page.py PAGE.html [SCORES]
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from browser import OVERLAPS, page

ACTIONS = {
    "sort": "document.querySelectorAll('th')[1].click()",
    "search": "one('#search').value = 'e'; search()",
    "open": "await open(pieces.at(-1))",
}


def main(path, most):
    with page(path) as evaluate:
        count = evaluate("pieces.length")
        loaded = evaluate("performance.getEntriesByType('navigation')[0].domComplete")
        print(f"{count} pieces, {path.stat().st_size / 1e6:.1f} MB, loaded in {loaded:.0f} ms")
        for name, action in ACTIONS.items():
            timed = f"const t = Date.now(); {action}; document.body.offsetHeight; return Date.now() - t"
            print(f"{name}: {evaluate(f'(async () => {{ {timed} }})()'):.0f} ms")
        checked = faulty = 0
        for number in range(min(count, most)):
            if evaluate(f"open(pieces[{number}]).then(() => 'picture' in current)"):
                checked += 1
                if overlaps := evaluate(OVERLAPS):
                    faulty += 1
                    print(number + 1, evaluate("current.cells.piece"), len(overlaps), overlaps[:3])
        print(f"{faulty} of {checked} scores have an overlap")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 100)
