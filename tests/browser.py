"""A local page in headless Chromium, driven through its debugging pipe."""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --remote-debugging-pipe --window-size=1800,1000"
)

# Pairs of texts in the open score that touch, or of which one leaves the picture or is on a notehead.
OVERLAPS = """(() => {
  const page = document.querySelector("#score svg").getBoundingClientRect();
  const ink = (node) => {
    const box = node.getBoundingClientRect();
    const size = parseFloat(node.querySelector("tspan[font-size]")?.getAttribute("font-size")) || 0;
    const base = new DOMPoint(0, node.y.baseVal[0]?.value).matrixTransform(node.getScreenCTM());
    const high = 0.66 * size * node.getScreenCTM().a;
    const name = node.textContent;
    return { name, left: box.left + 1, right: box.right - 1, top: base.y - high, bottom: base.y };
  };
  const texts = [...document.querySelectorAll("#score text")].map(ink).filter(({ name }) => name.trim());
  const heads = [...document.querySelectorAll("#score use[href^='#E0A']")].map((node) => {
    const { left, right, top, bottom } = node.getBoundingClientRect();
    return { name: "a notehead", left, right, top, bottom };
  });
  const touch = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return texts.flatMap((a, n) => [
    ...[...texts.slice(n + 1), ...heads].filter((b) => touch(a, b)).map((b) => [a.name, b.name]),
    ...(a.left < page.left || a.right > page.right ? [[a.name, "the edge"]] : []),
  ]);
})()"""


@contextmanager
def page(path):
    """A function that gives the value of JavaScript, run in the loaded page."""
    (their_in, our_out), (our_in, their_out) = os.pipe(), os.pipe()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [CHROMIUM, *FLAGS.split(), f"--user-data-dir={profile}"] + ["--no-sandbox"] * (
            os.geteuid() == 0
        )
        # Chromium listens on descriptor 3 and answers on 4.
        process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *command],
            stdin=their_in,
            stdout=their_out,
        )
        os.close(their_in), os.close(their_out)
        with open(our_out, "wb", buffering=0) as commands, open(our_in, "rb") as answers:
            try:
                yield _open(path, commands, _messages(answers))
            finally:
                process.terminate()
                process.wait()


def _messages(answers):
    pending = b""
    while data := answers.read1():
        *whole, pending = (pending + data).split(b"\0")
        yield from map(json.loads, whole)


def _open(path, commands, messages):
    numbers, session = count(1), {}

    def call(method, **params):
        number = next(numbers)
        commands.write(
            json.dumps({"id": number, "method": method, "params": params} | session).encode() + b"\0"
        )
        return next(message for message in messages if message.get("id") == number)["result"]

    def evaluate(script):
        answer = call("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    session |= call("Target.attachToTarget", flatten=True, **call("Target.createTarget", url="about:blank"))
    call("Page.enable")
    call("Page.navigate", url=path.resolve().as_uri())
    next(message for message in messages if message.get("method") == "Page.loadEventFired")
    return evaluate
