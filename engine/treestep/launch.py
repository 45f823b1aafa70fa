"""The app on one tree, in a process of its own that ends when this one does.

The server reads its standard input, which only its parent holds open. So it hears of the parent's
end however that comes.
"""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from html import escape
from pathlib import Path

from treestep import cli
from treestep.base.errors import TreestepError
from treestep.export import saved
from treestep.session.adoption import work_of
from treestep.trees.tree import Tree

MOST_APPS = 3  # a cell that is run again and again must not fill the memory with servers
_running: list["App"] = []


class App:
    """A running app, at `url`."""

    def __init__(self, tree: Tree, browser: bool) -> None:
        content = saved.dump(work_of(tree))
        self._folder = Path(tempfile.mkdtemp(prefix="treestep-"))  # which only this user can read
        (file := self._folder / "tree.json").write_bytes(content)
        with socket.create_server(("127.0.0.1", 0)) as trial:
            options = ["--port", str(trial.getsockname()[1]), *["--no-browser"] * (not browser)]
        path = os.pathsep.join(filter(None, sys.path))
        with (log := self._folder / "log").open("wb") as errors:
            self._server = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, *options],
                env=os.environ | {"TREESTEP_FILE": str(file), "PYTHONPATH": path},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                start_new_session=True,  # to interrupt a cell is not to stop the app
            )
        _running.append(self)
        said = (re.search(rb"Treestep is at (\S+)", line) for line in self._server.stdout or ())
        if not (found := next(filter(None, said), None)):
            cause = log.read_text(errors="replace").strip().rpartition("\n")[2]
            self.close()
            raise TreestepError(f"The app did not start. {cause}")
        self.url = found[1].decode()
        for old in _running[:-MOST_APPS]:
            old.close()

    def close(self) -> None:
        """Stop the server."""
        if self in _running:
            _running.remove(self)
            self._server.kill()
            with self._server:  # which waits for it, and closes its pipes
                shutil.rmtree(self._folder, ignore_errors=True)

    def __repr__(self) -> str:
        return f"Treestep is at {self.url}"

    def _repr_html_(self) -> str:
        url = escape(self.url)
        return f'Treestep is at <a href="{url}" target="_blank">{url}</a>'


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    shutil.rmtree(Path(os.environ["TREESTEP_FILE"]).parent, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    cli.main()
