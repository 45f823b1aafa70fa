"""The private names of Plotly that the scripts use are still there, and mean what they did."""

from urllib.parse import quote

from treestep.base.paths import APP_FOLDER
from visitor import visit

ADAPTER = (APP_FOLDER / "pages/shared/plotly_private.js").read_text(encoding="utf-8")


def test_a_charts_frames_size_and_plot_area_are_found(page, server):
    visit(page, f"{server}/boundaries")
    page.evaluate(
        "async (url) => { window.adapter = {...await import(url)}; }",
        f"data:text/javascript,{quote(ADAPTER)}",
    )
    page.wait_for_function("adapter.hasFrame(adapter.chartIn(document), '1')")
    assert not page.evaluate("adapter.hasFrame(adapter.chartIn(document), 'no such frame')")
    size = page.evaluate("adapter.drawnSize(adapter.chartIn(document))")
    width, height = map(float, size.split())
    area = page.evaluate("adapter.plotArea(document).toJSON()")
    assert width / 2 < area["width"] < width and height / 2 < area["height"] < height
