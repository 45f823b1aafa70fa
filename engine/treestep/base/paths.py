"""Where the files that are not part of the library live: app.py, pages/, data/ and .streamlit/."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]

# A wheel carries them in treestep/_app. An editable install runs this file from the checkout's
# engine/treestep, where there is no _app, and so uses the checkout's live files.
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parents[1]
