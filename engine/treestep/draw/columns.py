"""A table's columns at a glance, as HTML."""

from collections.abc import Mapping
from html import escape

from treestep.base.wording import clipped, count
from treestep.tables import ColumnSummary

KIND_NAMES = {"number": "Number", "date": "Date", "category": "Multiple choice", "ranked": "Ranked"}
_HEADINGS = ("Column", "Use", "Kind", "Blanks", "Distribution")


def columns_html(
    summaries: Mapping[int, ColumnSummary], uses: Mapping[str, str], selected: str
) -> str:
    """One row a column, which can be picked by its place in the table."""
    head = "".join(f"<th>{heading}</th>" for heading in _HEADINGS)
    rows = "".join(
        _row(place, summary, uses[summary.name], summary.name == selected)
        for place, summary in summaries.items()
    )
    return (
        '<table class="ts-ranking ts-columns" role="grid" aria-label="Columns">'
        f"<thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>"
    )


def _row(place: int, summary: ColumnSummary, use: str, selected: bool) -> str:
    cells = (
        escape(clipped(summary.name, 60)),
        use,
        KIND_NAMES[summary.kind],
        count(summary.blanks),
        f"{_bars(summary)}{escape(_values(summary))}",
    )
    return (
        f'<tr data-pick="{place}" aria-selected="{str(selected).lower()}" '
        f'tabindex="{0 if selected else -1}">{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'
    )


def _bars(summary: ColumnSummary) -> str:
    tallest = max(summary.counts, default=1)
    bars = "".join(
        f'<i style="height:{n / tallest:.0%}"></i>' if n else "<b></b>" for n in summary.counts
    )
    words = escape("; ".join(f"{clipped(label, 60)}: {count(n)}" for label, n in _tally(summary)))
    return f'<span class="ts-spark" role="img" aria-label="{words}" title="{words}">{bars}</span>'


def _values(summary: ColumnSummary) -> str:
    """The range of a scale, or the commonest levels."""
    labels = [label for label, _ in _tally(summary)]
    if summary.kind in ("number", "date") and labels:
        ends = labels[0].partition(" to ")[0], labels[-1].rpartition(" to ")[2]
        return " to ".join(dict.fromkeys(ends))
    words = (" < " if summary.kind == "ranked" else ", ").join(clipped(x, 24) for x in labels)
    return clipped(f"{count(summary.distinct)} levels: {words}" if len(words) > 44 else words, 44)


def _tally(summary: ColumnSummary) -> list[tuple[str, int]]:
    return [(label, n) for label, n in zip(summary.labels, summary.counts, strict=True) if n]
