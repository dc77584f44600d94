"""Make the README's pictures again, from the examples: python tests/readme_pictures.py"""

import base64
import tempfile
from pathlib import Path

from browser import running
from support import EXAMPLES, ROOT, pipe, run

WIDTH, HEIGHT = 1060, 480
LOOP = """<!DOCTYPE html><meta charset="utf-8">
<style>
body {{ margin: 10px; font: 15px/1.5 "Liberation Sans", sans-serif; background: white; }}
p {{ margin: 0; height: 30px; }} b {{ display: inline-block; width: 6.5em; color: #1a4f9c; }}
img {{ display: block; margin-bottom: 8px; outline: 1px solid #999; }}
</style>
<p><b>1 Analyse</b><code>rhyme songs/*.krn | cadence --confidence | cadview --doubt 0.9 &gt; songs.html</code>
<p><b>2 Review</b>Press D for the next doubtful label, and click a note to add or remove a phrase end.</p>
<img src="data:image/png;base64,{screenshot}">
<p><b>3 Save</b>Save all gives <code>corrected.krn</code>: the input, with the corrections.
<p><b>4 Train</b><code>cadtrain --labels spine -o mine.npz corrected.krn</code>,
then again from step 1 with <code>cadence --model mine.npz</code>
"""


def main():
    song = pipe((EXAMPLES / "song.krn").read_text(), "rhyme", "cadence", "cadview")
    (ROOT / "man" / "example.svg").write_text(song)
    rhymed = run("rhyme", *sorted(EXAMPLES.glob("songs/*.krn"))).out
    with tempfile.TemporaryDirectory() as folder, running("chromium") as browser:
        page = Path(folder) / "page.html"
        page.write_text(pipe(rhymed, "cadence --confidence", "cadview --width 800 --doubt 0.9"))
        browser.resize(WIDTH, HEIGHT)
        browser.open(page)
        browser.evaluate("document.body.style.setProperty('--list', '250px')")
        browser.press("x")
        browser.press("d")
        browser.until("view.line")
        page.write_text(LOOP.format(screenshot=base64.b64encode(browser.screenshot()).decode()))
        browser.resize(WIDTH + 20, HEIGHT + 150)
        browser.navigate(page.as_uri())
        (ROOT / "man" / "review.png").write_bytes(browser.screenshot())


if __name__ == "__main__":
    main()
