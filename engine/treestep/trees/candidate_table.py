"""A ranking as the DataFrame that the library hands out."""

import pandas as pd

from treestep.trees.candidate import Candidate
from treestep.trees.settings import Settings


def candidate_table(ranking: list[Candidate], settings: Settings, weighted: bool) -> pd.DataFrame:
    """`n_left` is the first branch and `n_right` the rest; under `multiway`, `sizes` has each."""
    measure, size = settings.measure, float if weighted else round
    columns = {
        "feature": lambda c: c.question.feature,
        "question": lambda c: str(c.question),
        "weighted_impurity": lambda c: c.weighted_impurity,
        "gain": lambda c: c.gain,
        "penalty": settings.penalises and (lambda c: c.penalty),
        "split_information": measure.by_ratio and (lambda c: c.split_information),
        "gain_ratio": measure.by_ratio and (lambda c: c.gain_ratio),
        "n_left": lambda c: size(c.sizes[0]),
        "n_right": lambda c: size(sum(c.sizes[1:])),
        "sizes": settings.multiway and (lambda c: tuple(map(size, c.sizes))),
        "improve": lambda c: measure.rpart_improve(c.improve, c.node.n * c.node.impurity),
        "tied": lambda c: c.tied,
        "forbidden_by": lambda c: c.forbidden_by,
    }
    shown = {name: read for name, read in columns.items() if callable(read)}
    return pd.DataFrame([[read(c) for read in shown.values()] for c in ranking], columns=[*shown])
