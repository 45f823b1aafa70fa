import http.client
import os
import signal
import socket
import subprocess
import sys
import time
import tomllib
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock
from urllib.parse import urlsplit

import pytest
from streamlit import config, net_util
from streamlit.web import cli as streamlit_cli
from streamlit.web.server.server_util import is_url_from_allowed_origins

import driver
from treestep import cli

ROOT = Path(__file__).resolve().parents[1]
CONFIG = tomllib.loads((ROOT / ".streamlit/config.toml").read_text(encoding="utf-8"))


@pytest.fixture
def start(monkeypatch):
    """Run the command up to where Streamlit would start, and give Streamlit's parsed arguments."""
    streamlit, look_up = Mock(), Mock(return_value=None)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(cli, "_welcome", Mock())
    monkeypatch.setattr(streamlit_cli.main_run, "callback", streamlit)
    monkeypatch.setattr(net_util, "get_external_ip", look_up)
    monkeypatch.setattr(net_util, "get_internal_ip", look_up)
    monkeypatch.setattr(streamlit_cli.main, "callback", None)

    def run(*args):
        with pytest.raises(SystemExit) as stop:
            cli.main(["--port", str(driver.free_port()), *args])
        if stop.value.code:
            raise stop.value
        return SimpleNamespace(**streamlit.call_args.kwargs, look_up=look_up)

    return run


def refusal(*args, cwd=None):
    """The one line that the real command prints as it fails."""
    line = [driver.TREESTEP, "--no-browser", "--port", str(driver.free_port()), *args]
    result = subprocess.run(line, cwd=cwd, capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout) == (1, "")
    (message,) = result.stderr.splitlines()
    return message


def accepts(url, host):
    """Would the server open a session for a browser that knows it by this name?"""
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=30)
    headers = {
        "Host": host,
        "Origin": f"http://{host}",
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "A" * 22 + "==",
    }
    connection.request("GET", "/_stcore/stream", headers=headers)
    status = connection.getresponse().status
    connection.close()
    return status == 101


def test_runs_the_checkouts_app_on_loopback(start):
    run = start()
    assert Path(run.target) == ROOT / "app.py"
    assert run.server_address == "127.0.0.1"
    assert "TREESTEP_FILE" not in os.environ


def test_file_reaches_the_app_as_an_absolute_path(start, tmp_path, monkeypatch):
    (tmp_path / "my table.csv").write_text("x,y\n1,a\n2,b\n")
    monkeypatch.chdir(tmp_path)
    start("my table.csv")
    assert os.environ["TREESTEP_FILE"] == str(tmp_path / "my table.csv")


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent.csv", "absent.csv"), ("empty.csv", "empty"), ("folder", "not an ordinary file")],
)
def test_an_unreadable_file_gets_one_line(name, cause, tmp_path):
    (tmp_path / "empty.csv").touch()
    (tmp_path / "folder").mkdir()
    assert cause in refusal(name, cwd=tmp_path)


def test_a_port_in_use_gets_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Cannot listen on port {port}" in refusal("--port", str(port))


@pytest.mark.parametrize("port", ["0", "-1", "65536"])
def test_an_impossible_port_gets_one_line(port):
    assert refusal("--port", port) == "treestep: The port must be from 1 to 65535."


def test_an_unknown_host_is_refused(start, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", Mock(side_effect=socket.gaierror))
    with pytest.raises(SystemExit, match="'nowhere' is not a known address"):
        start("--host", "nowhere")


@pytest.mark.parametrize(("limit", "megabytes"), [("", 1602), ("5", 1017), ("900", 1602)])
def test_uploads_may_be_as_large_as_a_saved_file(start, limit, megabytes):
    os.environ["TREESTEP_MAX_MB"] = limit
    assert start().server_maxUploadSize == megabytes


@pytest.mark.parametrize("limit", ["lots", "0", "-1", "nan"])
@pytest.mark.parametrize("variable", ["TREESTEP_MAX_MB", "TREESTEP_MEMORY_MB"])
def test_a_bad_size_limit_is_refused(start, variable, limit):
    os.environ[variable] = limit
    with pytest.raises(SystemExit, match=f"{variable} must be"):
        start()


def test_a_foreign_origin_is_refused_without_looking_up_our_address(start):
    run = start()
    assert not is_url_from_allowed_origins("http://elsewhere.test")
    run.look_up.assert_not_called()


def test_a_public_server_answers_to_any_name_unless_given_a_list(start, monkeypatch):
    monkeypatch.setattr(cli, "_free_address", lambda host, port: host)  # listens nowhere
    assert start("--host", "0.0.0.0").server_allowedHosts == ("*",)
    os.environ["STREAMLIT_SERVER_ALLOWED_HOSTS"] = "trees.test"
    names = start("--host", "0.0.0.0").server_allowedHosts
    assert "trees.test" in names
    assert "*" not in names


def test_a_local_server_answers_only_to_local_names(tmp_path):
    with driver.serve(cwd=tmp_path) as url:
        assert accepts(url, "localhost")
        assert accepts(url, urlsplit(url).netloc)
        assert not accepts(url, "trees.test")


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
def test_host_and_a_proxys_name(tmp_path):
    env = {"STREAMLIT_SERVER_ALLOWED_HOSTS": "trees.test"}
    with driver.serve(host="127.0.0.2", env=env, cwd=tmp_path) as url:
        assert accepts(url, urlsplit(url).netloc)
        assert accepts(url, "trees.test")
        assert not accepts(url, "other.test")


def test_streamlit_run_reads_the_same_settings():
    port = driver.free_port()
    line = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.port", port]
    with driver.running(line, port, cwd=ROOT) as url:
        assert accepts(url, "localhost")
        assert not accepts(url, "trees.test")


@pytest.mark.skipif(os.name != "posix", reason="needs a shell script and signals")
@pytest.mark.parametrize("opens", [True, False])
def test_says_where_it_is_opens_the_browser_and_stops_cleanly(opens, tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text('#!/bin/sh\nprintf %s "$1" > new && mv new opened\n')
    browser.chmod(0o755)
    port = driver.free_port()
    url = f"http://127.0.0.1:{port}"
    with subprocess.Popen(
        [driver.TREESTEP, "--port", str(port), *([] if opens else ["--no-browser"])],
        cwd=tmp_path,
        env=os.environ | {"BROWSER": str(browser)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            assert url in process.stdout.readline()
            assert accepts(url, "localhost")
            deadline = time.monotonic() + (30 if opens else 0.5)
            while not opened.exists() and time.monotonic() < deadline:
                time.sleep(0.02)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=30)[1] == ""
        finally:
            process.kill()
    assert process.returncode == 0
    assert (opened.read_text() == url) if opens else not opened.exists()


def test_nothing_heavy_is_imported_before_the_server_starts():
    code = "import sys, treestep.cli; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pandas", "plotly", "streamlit"} & set(modules)


def test_streamlit_knows_every_setting():
    def names(table, prefix=""):
        for key, value in table.items():
            yield from (
                names(value, f"{prefix}{key}.") if isinstance(value, dict) else [prefix + key]
            )

    assert set(names(CONFIG)) <= set(config.get_config_options())


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_white_text_on_the_primary_colour_meets_wcag_aa(theme):
    channels = [byte / 255 for byte in bytes.fromhex(CONFIG["theme"][theme]["primaryColor"][1:])]
    r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    assert 1.05 / (0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05) >= 4.5
