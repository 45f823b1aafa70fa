"""Turn the points, and watch one cut become a staircase."""

from typing import Any

from pages.parts.experiments import bench as parts
from pages.shared import state, widgets
from pages.shared.slider import stage_slider
from treestep.base import wording
from treestep.base.progress import Progress, counting
from treestep.explain import narration
from treestep.teach.experiments import rotation
from treestep.teach.experiments.rotation_plot import rotation_figure

_ABOUT = (
    "Each question is about one column, so each cut runs straight across or straight up. Drag the "
    "angle: the points only turn, yet the leaves that it takes to fit them change."
)


def show() -> None:
    bench = parts.bench("rotation", rotation.EXAMPLE, _ABOUT)
    x, y = bench.axes(rotation.numeric_columns(bench.work.tree))

    def turn(report: Progress) -> tuple[rotation.Rotation, Any]:
        turned = rotation.rotate(bench.work.tree, x, str(y), progress=report)
        return turned, rotation_figure(turned)

    def stages(report: Progress) -> list[dict[str, Any]]:
        return [
            {
                "value": str(turned.angles[i]),
                "status": narration.status(turned.trees[i]),
                "tree": widgets.tree_picture(turned.trees[i]),
            }
            for i in counting(len(turned.trees), report)
        ]

    turned, figure = bench.worked("Turning the points", (x, y), turn)
    pictures = bench.worked("Drawing the trees", (turned, state.visit().sklearn_labels), stages)
    parts.verdict(f"{turned.verdict} {turned.first_cut}")
    left, right = parts.panes("rotation", [1, 1])
    with left:
        leaves = ", ".join(
            f"{n} at {a}°" for a, n in zip(turned.angles, turned.leaves, strict=True)
        )
        parts.plot(figure, "turned", f"The turned points and their regions. Leaves: {leaves}.")
    with right:
        stage_slider("Angle", pictures, "turned")
    across, up = (wording.quoted(wording.clipped(str(name), 40)) for name in (x, y))
    parts.notes([f"At 0°, {across} runs across and {up} up.", *turned.notes])
