"""humlib's tools, through verovio. It runs in a process of its own, since malformed spines abort it."""

import json
import subprocess
import sys

_SCRIPT = """
import json, os, sys, verovio
answer = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)
toolkit = verovio.toolkit()
json.dump([toolkit.convertHumdrumToHumdrum(text) for text in json.load(sys.stdin)], answer)
answer.close()
"""


def humlib_each(texts, *filters):
    """Each piece after filters such as "extract -i kern" or "transpose -b 6"."""
    lines = "".join(f"!!!filter: {command}\n" for command in filters)
    request = json.dumps([text + lines for text in texts])
    done = subprocess.run([sys.executable, "-c", _SCRIPT], input=request, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [
        "".join(line for line in text.splitlines(True) if not line.startswith("!!!Xfilter"))
        for text in json.loads(done.stdout)
    ]


def humlib(text, *filters):
    return humlib_each([text], *filters)[0]
