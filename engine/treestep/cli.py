"""The `treestep` command: run Streamlit on app.py in this process, or publish a static site.

Heavy imports wait inside functions, so that `--help` and refusals are instant.
"""

import argparse
import importlib
import ipaddress
import os
import socket
import sys
import threading
import time
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING

from treestep.base import memory
from treestep.base.errors import TreestepError
from treestep.base.limits import Limits
from treestep.base.paths import APP_FOLDER

if TYPE_CHECKING:
    from treestep.session.work import Work


def main(argv: list[str] | None = None) -> None:
    """Serve the app until interrupted, or publish; or exit with one line that says why not."""
    parser = _parser()
    args = parser.parse_intermixed_args(argv)
    if args.publish is None and (args.with_rows or args.title or args.app_url or args.files[1:]):
        parser.error("several files, --with-rows, --title and --app-url go with --publish")
    try:
        if args.publish is None:
            _serve(next(iter(args.files), None), args.host, args.port, args.browser)
        else:
            _publish(args.publish, args.files, args.with_rows, args.title, args.app_url)
    except TreestepError as error:
        sys.exit(f"treestep: {error}")
    except KeyboardInterrupt:  # while starting; once it runs, Streamlit handles Ctrl+C
        sys.exit(130)


def _serve(file: Path | None, host: str, port: int, open_browser: bool) -> None:
    memory.use_one_heap()
    address = _free_address(host, port)
    options = _streamlit_options(host, address, port)
    if file is not None:
        os.environ["TREESTEP_FILE"] = str(_readable(file))
    threading.Thread(target=_welcome, args=(address, port, open_browser), daemon=True).start()
    _run_streamlit(options)


def _publish(folder: Path, files: list[Path], rows: bool, title: str, app_url: str) -> None:
    from treestep.export import site

    def report(share: float) -> None:
        if sys.stdout.isatty():
            print(f"Publishing: {share:.0%}", end="\r", flush=True)

    site.check(folder)
    works = [(file.name, _opened(file)) for file in files]
    site.write(folder, site.files(works, rows=rows, title=title, app_url=app_url, progress=report))
    page = (folder / "index.html").absolute().as_uri()
    print(f"Published. Open {page}")
    for (name, work), key in zip(works, site.keys(name for name, _ in works), strict=True):
        print(f"{name} is at {page}#trees/{key}")
        if not (rows or work.recipe) and (caution := site.caution(work, "--with-rows")):
            print(f"  {caution}")
    if any(work.recipe is None for _, work in works):
        print(
            "The site contains rows of your data."
            if rows
            else "The site has no rows of your data; --with-rows adds them. It does show names, "
            "levels, thresholds, counts and means."
        )


def _opened(file: Path) -> "Work":
    """A saved tree, or a root on a table."""
    from treestep.export import saved
    from treestep.session.sources import Source
    from treestep.tables import check_size
    from treestep.tables.formats.source import load

    try:
        if saved.is_saved(file.name, b"") and file.is_file():  # it may be larger than a table
            check_size(file.stat().st_size, "It", saved=True)
            return saved.load(file.read_bytes())
        content = load(file)
        if saved.is_saved(file.name, content):
            return saved.load(content)
        return Source(file.name, content).start()
    except (TreestepError, OSError) as error:
        raise TreestepError(f"{file}: {getattr(error, 'strerror', error)}") from None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="treestep", description="Watch a decision tree being built, split by split."
    )
    parser.add_argument(
        "files",
        nargs="*",
        type=Path,
        metavar="FILE",
        help="a table to open, for every visitor; or tables and saved trees to publish",
    )
    parser.add_argument(
        "--port", type=int, default=8501, metavar="N", help="the port (default: %(default)s)"
    )
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        metavar="ADDRESS",
        help="where to listen (default: %(default)s, this machine only; 0.0.0.0 admits others)",
    )
    parser.add_argument(
        "--no-browser", dest="browser", action="store_false", help="do not open a browser"
    )
    site = parser.add_argument_group("a site that needs no server")
    site.add_argument(
        "--publish",
        type=Path,
        metavar="FOLDER",
        help="write the examples, lessons, practice and each FILE's tree there, and exit",
    )
    site.add_argument("--with-rows", action="store_true", help="put rows of each FILE in the site")
    site.add_argument("--title", default="", metavar="TEXT", help="the site's title")
    site.add_argument("--app-url", default="", metavar="URL", help="where students get the app")
    return parser


def _readable(file: Path) -> Path:
    from treestep.session.sources import Source
    from treestep.tables.formats.source import load

    # The app reads the file again, which a pipe would not allow.
    if file.exists() and not file.is_file():
        raise TreestepError(f"“{file}” is not an ordinary file.")
    Source(file.name, load(file)).start()
    return file.absolute()


def _free_address(host: str, port: int) -> str:
    """The numeric address of `host`, if Streamlit will be able to listen there."""
    if not 1 <= port <= 65535:
        raise TreestepError("The port must be from 1 to 65535.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        # Looked up first because bind() would take an empty name to mean every interface.
        address = socket.getaddrinfo(host, port, family)[0][4]
        with socket.create_server(address, family=family) as trial:
            return trial.getsockname()[0]
    except (socket.gaierror, UnicodeError):
        raise TreestepError(f"The host {host!r} is not a known address.") from None
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise TreestepError(
            f"Cannot listen on port {port} of {host}: {cause}. Try another --port or --host."
        ) from None


def _streamlit_options(host: str, address: str, port: int) -> list[str]:
    """What the arguments and the environment change in .streamlit/config.toml."""
    memory.allowed()  # a bad setting is refused now, and not at the first visit
    return [
        f"--server.address={address}",
        f"--server.port={port}",
        *(f"--server.allowedHosts={name}" for name in _allowed_hosts(host, address)),
        "--logger.hideWelcomeMessage=true",
        f"--server.maxUploadSize={Limits.current().saved_mb}",
    ]


def _allowed_hosts(host: str, address: str) -> list[str]:
    """The names by which a browser may ask for the app."""
    local = ["localhost", "127.0.0.1", "::1", host, address]
    if public := os.environ.get("STREAMLIT_SERVER_ALLOWED_HOSTS", "").split():
        return local + public
    # Other machines may know this one by any name.
    return local if ipaddress.ip_address(address).is_loopback else ["*"]


def _welcome(address: str, port: int, open_browser: bool) -> None:
    """Wait for the server, say where it is, and use the time that the browser takes to load."""
    address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    while not _listening(address, port):
        time.sleep(0.02)
    from streamlit import get_option

    scheme = "https" if get_option("server.sslCertFile") else "http"
    host, path = f"[{address}]" if ":" in address else address, get_option("server.baseUrlPath")
    url = f"{scheme}://{host}:{port}/{path.strip('/')}".removesuffix("/")
    print(f"Treestep is at {url} (Ctrl+C stops it)", flush=True)
    if open_browser:
        # In a thread of its own, as some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    # Not our own packages: two threads that enter one package by different modules can deadlock.
    for library in ("pandas", "pygraphviz"):
        importlib.import_module(library)


def _listening(address: str, port: int) -> bool:
    try:
        socket.create_connection((address, port), timeout=1).close()
    except OSError:
        return False
    return True


def _run_streamlit(options: list[str]) -> None:
    from streamlit import net_util
    from streamlit.web import cli

    # Streamlit asks an outside host for this machine's address, for its banner and again whenever
    # a page from another origin tries to connect. No option turns the second look-up off.
    for look_up in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, look_up, lambda: None)
    # Streamlit reads the .streamlit/config.toml beside the script, from any working directory.
    cli.main(["run", str(APP_FOLDER / "app.py"), *options], prog_name="streamlit")
