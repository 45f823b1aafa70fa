"""Little invented tables, each with a column of every kind."""

import random
from dataclasses import dataclass

import pandas as pd

from treestep.base.kinds import Kind


@dataclass(frozen=True)
class Column:
    """Values are listed from those that favour the story's first class to those for its last."""

    name: str
    kind: Kind
    values: tuple[float, ...] | tuple[str, ...]


@dataclass(frozen=True)
class Story:
    about: str
    target: str
    classes: tuple[str, ...]
    amount: Column  # the target of a regression tree
    columns: tuple[Column, ...]

    def table(
        self, rng: random.Random, columns: list[Column], rows: int, regression: bool, blanks: bool
    ) -> pd.DataFrame:
        """Each row has a hidden leaning, which its cells follow loosely."""
        leanings = [rng.random() for _ in range(rows)]
        target = self.amount if regression else Column(self.target, Kind.CATEGORY, self.classes)
        frame = {}
        for column in *columns, target:
            values: list[float | str] = list(column.values)
            if column.kind is Kind.NUMBER:  # few values, so that some repeat
                values = [values[i] for i in sorted(rng.sample(range(len(values)), 7))]
            drawn = [lean if rng.random() < 0.7 else rng.random() for lean in leanings]
            cells: list[float | str | None] = [values[int(at * len(values))] for at in drawn]
            if blanks and column is columns[0]:
                for row in rng.sample(range(rows), rng.randint(2, 3)):
                    cells[row] = None
            ranked = column.kind is Kind.RANKED
            frame[column.name] = pd.Categorical(cells, values, ordered=True) if ranked else cells
        return pd.DataFrame(frame)


def _numbers(name: str, first: int, last: int, step: int = 1, per: int = 1) -> Column:
    step = step if first < last else -step
    return Column(name, Kind.NUMBER, tuple(x / per for x in range(first, last + step, step)))


def _ranked(name: str, levels: str) -> Column:
    return Column(name, Kind.RANKED, tuple(levels.split()))


def _choice(name: str, levels: str = "no yes") -> Column:
    return Column(name, Kind.CATEGORY, tuple(levels.split()))


STORIES = (
    Story(
        "A tutor compares students' habits with how their exam went.",
        "Passed",
        ("no", "yes"),
        _numbers("Mark out of 20", 6, 19),
        (
            _numbers("Hours of study", 1, 16),
            _choice("Did the homework"),
            _ranked("Attendance", "rare patchy regular full"),
            _choice("Studies at", "bus café home library"),
        ),
    ),
    Story(
        "A gardener keeps notes on trays of seedlings.",
        "Flowered",
        ("no", "yes"),
        _numbers("Height (cm)", 4, 18),
        (
            _numbers("Hours of sun", 20, 90, 5, per=10),
            _choice("Fed"),
            _ranked("Watering", "monthly weekly daily"),
            _choice("Soil", "clay sand peat loam"),
        ),
    ),
    Story(
        "A commuter logs her bus journeys.",
        "Late",
        ("no", "yes"),
        _numbers("Delay (min)", 0, 14),
        (
            _numbers("Passengers", 10, 60, 5),
            _choice("Roadworks"),
            _ranked("Traffic", "light moderate heavy jammed"),
            _choice("Weather", "sun fog rain snow"),
        ),
    ),
    Story(
        "A shelter looks back at the dogs that it took in last spring.",
        "Adopted",
        ("no", "yes"),
        _numbers("Enquiries", 0, 12),
        (
            _numbers("Age (years)", 13, 1),
            _choice("Good with cats"),
            _ranked("Training", "none basic good"),
            _choice("Breed", "lurcher terrier collie beagle spaniel"),
        ),
    ),
    Story(
        "A baker tries out ways to make a loaf.",
        "Loaf",
        ("flat", "fair", "airy"),
        _numbers("Rise (cm)", 2, 12),
        (
            _numbers("Proving (min)", 20, 130, 10),
            _choice("Fresh yeast"),
            _ranked("Kitchen", "cold cool mild warm"),
            _choice("Flour", "rye spelt wholemeal white"),
        ),
    ),
    Story(
        "A repair café records the bicycles that come in.",
        "Fixed",
        ("yes", "no"),
        _numbers("Hours of work", 1, 10),
        (
            _numbers("Age (years)", 2, 24, 2),
            _choice("Kept outside"),
            _ranked("Rust", "none spots patches severe"),
            _choice("Fault", "tyre chain brakes gears"),
        ),
    ),
    Story(
        "A market trader notes how each day's ice cream sold.",
        "Sales",
        ("slow", "steady", "brisk"),
        _numbers("Tubs sold", 3, 17),
        (
            _numbers("Temperature (°C)", 12, 31),
            _choice("Weekend"),
            _ranked("Crowd", "thin normal packed"),
            _choice("Pitch", "station square park beach"),
        ),
    ),
    Story(
        "A birdwatcher checks the nest boxes in a wood.",
        "Nested",
        ("no", "yes"),
        _numbers("Visits an hour", 0, 11),
        (
            _numbers("Height (m)", 10, 50, 2, per=10),
            _choice("Near a path", "yes no"),
            _ranked("Cover", "bare sparse leafy dense"),
            _choice("Tree", "pine birch beech oak"),
        ),
    ),
)
