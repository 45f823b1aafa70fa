"""The router: `streamlit run app.py`."""

from pages.shared.router import route

route()
