"""A site for the class, as a zip. It takes a while, so it waits for a press and can be stopped."""

import streamlit as st

from pages.shared import state, storage, waits, widgets
from pages.shared.downloads import download
from treestep.base.progress import Progress
from treestep.export import player, site


def show() -> None:
    work = state.current()
    widgets.text("A site for a whole class, with no server", "heading")
    widgets.text(
        f"It opens on this tree{'' if work.steps else ', grown for you'}, and has the examples, "
        "the lessons and practice questions. The first one takes about a minute. "
        "Unzip it and open index.html, or upload it to a static host or a course system.",
        "small",
    )
    # The key changes with the table, so a choice made for one never exposes the next.
    key = f"site-rows-{storage.name_of(work.table)}"
    rows = bool(work.recipe) or st.checkbox("Include data rows", key=key)
    widgets.text(player.contents(work.tree, rows, "Your tree's page"), "small")
    if not rows and (caution := site.caution(work, "“Include data rows”")):
        widgets.text(caution, "small")
    inputs, slot = (work.tree, work.steps, work.table, work.display, rows), st.empty()

    def make(report: Progress) -> bytes:
        return site.to_zip(site.files([(work.table.name, work)], rows=rows, progress=report))

    ready = state.is_cached("site", inputs)
    if ready or slot.button("Make the site", type="primary", on_click=state.hush):
        with waits.obstacles():
            made = waits.worked("Making the site", "site", inputs, make)
            with slot.container():
                download("Download the site", "treestep-site.zip", lambda: made, type="primary")
