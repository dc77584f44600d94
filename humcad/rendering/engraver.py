"""Running verovio so that a piece which aborts or hangs it costs only that piece."""

import json
import signal
import subprocess
import sys
from pathlib import Path

from humcad.humdrum.errors import InputError

PROCESS = Path(__file__).with_name("engraver_process.py")
# CPU seconds, some ten times what a piece needs.
BASE_SECONDS = 15.0
SECONDS_PER_BYTE = 0.0005

_OPTIONS = {
    "inputFrom": "humdrum",
    "header": "none",
    "footer": "none",
    "pageHeight": 60_000,
    "adjustPageHeight": True,
    "systemMaxPerPage": 1,
    "pageMarginTop": 0,
    "pageMarginBottom": 5,
    "spacingSystem": 8,
    "spacingStaff": 10,
    "lyricWordSpace": 1.6,
    "lyricTopMinMargin": 3.0,
    "lyricHeightFactor": 1.15,
    "harmDist": 3.0,
    "topMarginHarm": 1.3,
    "bottomMarginHarm": 1.3,
    "minLastJustification": 0.6,
    "systemDivider": "none",
    "svgFormatRaw": True,
    "svgRemoveXlink": True,
}


class Engraver:
    """Use in a `with` block. The process starts with the first piece, and again after one has killed it."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> "Engraver":
        return self

    def __exit__(self, *_: object) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()

    def pages(self, text: str, width: int) -> list[str]:
        """An SVG page for each system of a Humdrum piece; `width` is in tenths of a millimetre."""
        return self.layouts(text, [width])[0]

    def layouts(self, text: str, widths: list[int]) -> list[list[str]]:
        """The pages at each width. Reading the piece takes most of the time, and is done once."""
        process = self._process = self._process or _started()
        assert process.stdin and process.stdout
        seconds = BASE_SECONDS + SECONDS_PER_BYTE * len(text)
        process.stdin.write(json.dumps([text, _OPTIONS, widths, seconds]).encode() + b"\n")
        process.stdin.flush()
        answer = process.stdout.readline()
        if not answer.endswith(b"\n"):
            process.communicate()
            self._process = None
            late = process.returncode == -signal.SIGPROF
            raise InputError(
                f"verovio {f'takes more than {seconds:.0f} s' if late else 'fails'} on this piece"
            )
        layouts: list[list[str]] = json.loads(answer)
        if not all(layouts):
            raise InputError("verovio cannot read this piece")
        return layouts


def _started() -> subprocess.Popen[bytes]:
    """Waits until it listens, since writing to a dead process would end this one without a word."""
    pipe, command = subprocess.PIPE, [sys.executable, "-P", str(PROCESS)]
    process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    if not (process.stdout and process.stdout.readline()):
        process.communicate()
        raise InputError("verovio does not start; try: python -c 'import verovio'")
    return process
