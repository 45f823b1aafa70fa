"""Start Treestep and drive it in Chromium, for tests, benchmarks and screenshots.

For example:

    with serve() as url, sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport=VIEWPORT)
        page.goto(url)
        settle(page)
"""

import http.client
import os
import shutil
import socket
import subprocess
import sysconfig
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

TREESTEP = Path(sysconfig.get_path("scripts")) / "treestep"
VIEWPORT = {"width": 1366, "height": 768}

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # A stray request is still reported to `Watch`, but it cannot leave the machine.
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.*",
]


class Address(str):
    """A server's URL, with its process id."""

    pid = 0


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as trial:
        return trial.getsockname()[1]


@contextmanager
def serve(*args, env=None, cwd=None, host=None, command=TREESTEP):
    """Run `treestep ARGS` on a free port and give its URL. `env` adds to the environment."""
    port = free_port()
    line = [command, *args, "--no-browser", "--port", port, *(["--host", host] if host else [])]
    with running(line, port, env=env, cwd=cwd, host=host or "127.0.0.1") as url:
        yield url


@contextmanager
def running(line, port, env=None, cwd=None, host="127.0.0.1"):
    """Run any command line that starts Streamlit on that port, and give its URL once it answers."""
    words = [str(word) for word in line]
    process = subprocess.Popen(
        words, env=os.environ | (env or {}), cwd=cwd, stdin=subprocess.DEVNULL
    )
    try:
        deadline = time.monotonic() + 60
        while not _healthy(host, port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server did not start (exit code {process.returncode}).")
            time.sleep(0.02)
        url = Address(f"http://{host}:{port}")
        url.pid = process.pid
        yield url
    finally:
        process.terminate()
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def _healthy(host, port):
    connection = http.client.HTTPConnection(host, port, timeout=5)
    try:
        connection.request("GET", "/_stcore/health")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()


def find_chromium():
    """The path of the first Chromium on PATH, or None."""
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright):
    """A headless Chromium that can reach only this machine."""
    return playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)


class Watch:
    """Collects what must never happen in a browser context."""

    def __init__(self, context):
        self._context = context
        self._seen = []
        context.on("request", self._check_host)
        context.on("page", lambda page: page.on("websocket", self._check_host))
        context.on("weberror", lambda event: self._seen.append(f"Page error: {event.error}"))

    def _check_host(self, request):
        url = urlsplit(request.url)
        local = url.hostname in ("127.0.0.1", "localhost")
        if url.scheme in ("http", "https", "ws", "wss") and not local:
            self._seen.append(f"Request to another host: {request.url}")

    def problems(self):
        """Outside requests and page errors so far, and the Streamlit exceptions now showing."""
        showing = [
            f"Streamlit exception: {text}"
            for page in self._context.pages
            for text in page.get_by_test_id("stException").all_inner_texts()
        ]
        return self._seen + showing


def settle(page, timeout=30, quiet=0.1):
    """Wait until Streamlit has answered everything asked of it and drawn the result.

    Call it once after each `goto` or `reload`, and then after any action. The page must stay idle
    for `quiet` seconds, which lets one rerun lead to another.
    """
    page.evaluate(_SETTLE, {"timeout": timeout * 1000, "quiet": quiet * 1000, **_PROTOCOL})


_PROTOCOL = {
    "RERUN": BackMsg.RERUN_SCRIPT_FIELD_NUMBER,
    "STARTED": ForwardMsg.NEW_SESSION_FIELD_NUMBER,
    "FINISHED": ForwardMsg.SCRIPT_FINISHED_FIELD_NUMBER,
    "CUT_SHORT": ForwardMsg.FINISHED_EARLY_FOR_RERUN,
}

# After a click, the page says "not running" until the server replies, however long that takes.
# So the first call also taps the WebSocket, to know when a rerun has been asked for and is owed.
_SETTLE = """async ({timeout, quiet, RERUN, STARTED, FINISHED, CUT_SHORT}) => {
    // A protobuf message's top-level fields, as number -> value (or length, if not an integer).
    const fields = (data) => {
        const bytes = ArrayBuffer.isView(data) ? data : new Uint8Array(data), found = new Map();
        let at = 0;
        const varint = () => {
            let value = 0, scale = 1;
            do { value += (bytes[at] & 127) * scale; scale *= 128; } while (bytes[at++] > 127);
            return value;
        };
        while (at < bytes.length) {
            const tag = varint(), value = varint();
            found.set(tag >> 3, value);
            if ((tag & 7) === 2) at += value;
        }
        return found;
    };
    if (!window.rerun) {
        window.rerun = "done";
        const hear = ({data}) => {
            const message = fields(data);
            if (message.has(STARTED)) window.rerun = "started";
            const over = message.has(FINISHED) && message.get(FINISHED) !== CUT_SHORT;
            if (over && window.rerun === "started") window.rerun = "done";
        };
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (data) {
            this.addEventListener("message", hear);
            if (fields(data).has(RERUN)) window.rerun = "asked";
            return send.call(this, data);
        };
    }
    const idle = () => window.rerun === "done"
        && !window.treestepTurns?.held.length
        && document.querySelector(
            '[data-test-connection-state="CONNECTED"][data-test-script-state="notRunning"]')
        && !document.querySelector(`body:not(.ts-keeping) .st-key-storage-after, .ts-reopening,
            [data-stale="true"], [data-testid="stSkeleton"],
            [data-testid="stAppSkeleton"], [data-testid="stFileChipIconSpinner"]`);
    const start = performance.now();
    let busy = start;
    for (;;) {
        const now = performance.now();
        if (!idle()) busy = now;
        else if (now - busy >= quiet) return;
        if (now - start > timeout) throw new Error(`Streamlit is busy (rerun ${window.rerun}).`);
        await new Promise((resume) => setTimeout(resume, 5));
    }
}"""
