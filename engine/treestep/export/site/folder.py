"""A site's files in a folder or a zip. Its list of them says what publishing again may replace."""

import io
import json
import re
from collections.abc import Iterable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from treestep.base.errors import TreestepError
from treestep.export.site.assets import Files

LIST = "treestep-site.json"
_FORMAT = "treestep-site"
_OURS = re.compile(r"index\.html|licences\.txt|\.nojekyll|assets/[\w-][\w.-]*")


def check(folder: Path) -> set[str]:
    """The files of the site that is there. A folder with anything but a site is refused."""
    try:
        if not folder.exists() or not any(folder.iterdir()):
            return set()
        listed = json.loads((folder / LIST).read_bytes())
        if listed["format"] == _FORMAT and all(map(_OURS.fullmatch, listed["files"])):
            return set(listed["files"])
    except NotADirectoryError:
        raise TreestepError(f"“{folder}” is a file. Name a new or empty folder.") from None
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        pass
    except OSError as error:
        raise TreestepError(f"Cannot read “{folder}”: {error.strerror}.") from None
    raise TreestepError(
        f"“{folder}” has files in it, and Treestep did not make it. Name a new or empty folder."
    )


def write(folder: Path, files: Files) -> None:
    """An earlier site's files are replaced or removed. Any others, such as .git, stay."""
    before = check(folder)
    for name in "assets", LIST, *files:
        path = folder / name
        if path.is_symlink() or (name in files and name not in before and path.exists()):
            raise TreestepError(f"Treestep did not make “{path}”. Move it out of the way.")
    try:
        # In this order, what an interruption leaves is a whole site that can be published again.
        folder.mkdir(parents=True, exist_ok=True)
        (folder / LIST).write_bytes(_listed({*before, *files}))
        (folder / "assets").mkdir(exist_ok=True)
        for name in sorted(files, key=lambda name: name == "index.html"):
            (folder / name).write_bytes(files[name])
        for name in before - set(files):
            (folder / name).unlink(missing_ok=True)
        (folder / LIST).write_bytes(_listed(files))
    except OSError as error:
        raise TreestepError(f"Cannot write to “{folder}”: {error.strerror}.") from None


def to_zip(files: Files) -> bytes:
    """With index.html at the top, where a course system looks for it."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in (files | {LIST: _listed(files)}).items():
            entry = ZipInfo(name)
            entry.external_attr = 0o100644 << 16  # a web server must be able to read it
            archive.writestr(entry, content, ZIP_DEFLATED)
    return buffer.getvalue()


def _listed(names: Iterable[str]) -> bytes:
    return json.dumps({"format": _FORMAT, "files": sorted(names)}, indent=1).encode()
