"""A local page in headless Chromium or Firefox, worked with real keys and clicks.

Chromium is driven through its debugging pipe, and Firefox through Marionette. Neither looks for the network.
"""

import base64
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

PROGRAMS = {
    "chromium": shutil.which("chromium") or shutil.which("chromium-browser"),
    "firefox": shutil.which("firefox-esr") or shutil.which("firefox"),
}
CHROMIUM_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --remote-debugging-pipe"
)
FIREFOX_OFF = """
    app.normandy.enabled app.update.auto browser.newtabpage.enabled browser.region.update.enabled
    browser.safebrowsing.downloads.enabled browser.safebrowsing.malware.enabled
    browser.safebrowsing.phishing.enabled browser.safebrowsing.blockedURIs.enabled browser.search.update
    browser.download.alwaysOpenPanel datareporting.healthreport.uploadEnabled
    datareporting.policy.dataSubmissionEnabled dom.push.connection.enabled extensions.blocklist.enabled
    extensions.getAddons.cache.enabled extensions.systemAddon.update.enabled extensions.update.enabled
    media.gmp-manager.updateEnabled network.captive-portal-service.enabled
    network.connectivity-service.enabled network.prefetch-next toolkit.telemetry.enabled
"""
FIREFOX_SETTINGS = dict.fromkeys(FIREFOX_OFF.split(), False) | {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "browser.region.network.url": "",
    "browser.startup.page": 0,
    "browser.download.folderList": 2,
}
# WebDriver's character for each key, and Windows' code.
KEYS = {
    "Enter": ("\ue006", 13),
    "Escape": ("\ue00c", 27),
    "Tab": ("\ue004", 9),
    "Backspace": ("\ue003", 8),
    "Delete": ("\ue017", 46),
    "ArrowLeft": ("\ue012", 37),
    "ArrowUp": ("\ue013", 38),
    "ArrowRight": ("\ue014", 39),
    "ArrowDown": ("\ue015", 40),
}
PATIENCE_SECONDS = 60

# Pairs of texts in the open score that touch, or of which one leaves the picture or is on a notehead.
OVERLAPS = """(() => {
  const page = document.querySelector("#score").getBoundingClientRect();
  const ink = (node) => {
    const box = node.getBoundingClientRect();
    const size = parseFloat(node.querySelector("tspan[font-size]")?.getAttribute("font-size")) || 0;
    const base = new DOMPoint(0, node.y.baseVal[0]?.value).matrixTransform(node.getScreenCTM());
    const high = 0.66 * size * node.getScreenCTM().a;
    const name = node.textContent;
    return { name, left: box.left + 2, right: box.right - 2, top: base.y - high, bottom: base.y };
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


def waited(look, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.02)
    return found


class Browser:
    """A subclass has `evaluate`, `navigate`, `resize`, `press`, `click_at`, `screenshot` and `pdf`."""

    def __init__(self, folder):
        self.downloads = folder / "downloads"
        self.downloads.mkdir()

    def open(self, path, address=""):
        self.navigate("about:blank")
        self.navigate(path.resolve().as_uri() + address)
        self.evaluate("started")

    def until(self, script):
        return waited(lambda: self.evaluate(script), script)

    def type(self, text):
        for letter in text:
            self.press(letter)

    def click(self, selector, number=0):
        self.click_at(
            *self.evaluate(
                f"""(() => {{
                  const node = document.querySelectorAll({json.dumps(selector)})[{number}];
                  node.scrollIntoView({{ block: "nearest", inline: "nearest" }});
                  const box = node.getBoundingClientRect();
                  return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
                }})()"""
            )
        )

    def texts(self, selector):
        script = f"[...document.querySelectorAll({json.dumps(selector)})].map((node) => node.textContent)"
        return [text.replace("\xa0", " ") for text in self.evaluate(script)]

    def downloaded(self):
        """The name and the bytes of the file that the page has just saved."""

        def finished():
            files = list(self.downloads.iterdir())
            is_whole = len(files) == 1 and files[0].suffix in (".krn", ".svg") and files[0].stat().st_size
            return is_whole and files[0]

        file = waited(finished, "a download")
        data = file.read_bytes()
        file.unlink()
        return file.name, data


class Chromium(Browser):
    def __init__(self, folder):
        super().__init__(folder)
        command = [PROGRAMS["chromium"], *CHROMIUM_FLAGS.split(), f"--user-data-dir={folder / 'profile'}"]
        command += ["--no-sandbox"] * (os.geteuid() == 0)
        # Chromium listens on descriptor 3 and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._numbers, self._session, self._messages = count(1), {}, self._read()

    def start(self):
        self.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.downloads))
        target = self.call("Target.createTarget", url="about:blank")
        self._session |= self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Page.enable")

    def close(self):
        self.process.terminate()
        self.process.communicate()

    def _read(self):
        pending = b""
        while data := self.process.stdout.read1():
            *whole, pending = (pending + data).split(b"\0")
            for message in map(json.loads, whole):
                if message.get("method") == "Page.javascriptDialogOpening":
                    self._send("Page.handleJavaScriptDialog", accept=True)
                yield message

    def _send(self, method, **params):
        message = {"id": next(self._numbers), "method": method, "params": params} | self._session
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        return message["id"]

    def call(self, method, **params):
        number = self._send(method, **params)
        return next(message for message in self._messages if message.get("id") == number)["result"]

    def evaluate(self, script):
        answer = self.call("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def navigate(self, url):
        self.call("Page.navigate", url=url)
        self.until("document.readyState === 'complete'")

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)

    def press(self, key, control=False):
        text = "" if control else "\r" if key == "Enter" else "" if key in KEYS else key
        event = {"key": key, "modifiers": 2 * control + 8 * (len(key) == 1 and key.isupper())}
        event |= {"windowsVirtualKeyCode": KEYS[key][1]} if key in KEYS else {}
        self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
        self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def click_at(self, x, y):
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])

    def pdf(self):
        return base64.b64decode(self.call("Page.printToPDF", paperWidth=8.27, paperHeight=11.69)["data"])


class Firefox(Browser):
    def __init__(self, folder):
        super().__init__(folder)
        self._profile = folder / "profile"
        self._profile.mkdir()
        settings = FIREFOX_SETTINGS | {"browser.download.dir": str(self.downloads)}
        lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in settings.items())
        (self._profile / "user.js").write_text("".join(lines))
        self.process = subprocess.Popen(
            [PROGRAMS["firefox"], "--headless", "--marionette", "--no-remote", "--profile", self._profile],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"HOME": str(folder), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},
        )
        self._numbers, self._stream = count(1), None

    def start(self):
        # Firefox chooses a free port, and writes it into its profile.
        file = self._profile / "MarionetteActivePort"
        port = waited(lambda: file.exists() and file.read_text().strip(), "Firefox to start")
        with socket.create_connection(("127.0.0.1", int(port))) as connection:
            self._stream = connection.makefile("rwb")
        self._receive()
        self.call("WebDriver:NewSession")

    def close(self):
        if self._stream:
            self._stream.close()
        self.process.terminate()
        self.process.wait()

    def _receive(self):
        length = b""
        while (letter := self._stream.read(1)) not in (b":", b""):
            length += letter
        return json.loads(self._stream.read(int(length)))

    def call(self, method, **params):
        data = json.dumps([0, next(self._numbers), method, params]).encode()
        self._stream.write(b"%d:%s" % (len(data), data))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result.get("value") if isinstance(result, dict) else result

    def evaluate(self, script):
        """Through a script element, since Marionette's own scripts cannot see the page's constants."""
        runner = """
          const script = document.createElement("script");
          script.textContent = `window.answer = (async () => JSON.stringify([await (${arguments[0]})]))()`;
          document.head.appendChild(script).remove();
          return window.answer;
        """
        return json.loads(self.call("WebDriver:ExecuteScript", script=runner, args=[script]))[0]

    def navigate(self, url):
        self.call("WebDriver:Navigate", url=url)

    def resize(self, width, height):
        """Firefox's window is never narrower than about 500 pixels."""
        self.call("WebDriver:SetWindowRect", width=width, height=height)

    def _perform(self, kind, actions):
        self.call("WebDriver:PerformActions", actions=[{"type": kind, "id": kind, "actions": actions}])

    def press(self, key, control=False):
        keys = ["\ue009"] * control + [KEYS[key][0] if key in KEYS else key]
        down = [{"type": "keyDown", "value": each} for each in keys]
        self._perform("key", down + [{"type": "keyUp", "value": each} for each in reversed(keys)])

    def click_at(self, x, y):
        buttons = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._perform("pointer", [{"type": "pointerMove", "x": x, "y": y}, *buttons])

    def screenshot(self):
        return base64.b64decode(self.call("WebDriver:TakeScreenshot", full=False, hash=False))

    def pdf(self):
        return base64.b64decode(self.call("WebDriver:Print", page={"width": 21.0, "height": 29.7}))


@contextmanager
def running(name):
    """One of PROGRAMS, with a new profile and a window of 1366 by 768 pixels."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        browser = {"chromium": Chromium, "firefox": Firefox}[name](Path(folder))
        try:
            browser.start()
            browser.resize(1366, 768)
            yield browser
        finally:
            browser.close()
