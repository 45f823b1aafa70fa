"""The tree that the library hands out: the one in `cart`, with its pictures and exports."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from treestep.cart import tree as cart
from treestep.cart.question import Question
from treestep.cart.validation import Folds
from treestep.teach import arithmetic


class Tree(cart.Tree):
    __doc__ = cart.Tree.__doc__

    def explain(self, path: str = "", question: Question | None = None) -> str:
        """The arithmetic of a question at a node: by default its own, or else its best."""
        node = self.node(path)
        question = question or node.question or next((c.question for c in node.ranking()), None)
        if question is None:
            return str(arithmetic.impurity_line(self, node.summary))
        return arithmetic.as_text(self, node.trial(question))


def depth_curve(
    frame: pd.DataFrame,
    target: str,
    depths: Iterable[int] = range(1, 12),
    folds: Folds = 5,
    seed: int = 0,
    **options: Any,
) -> pd.DataFrame:
    """Training and cross-validated score at each depth: accuracy, or R² for squared error.

    Folds are shuffled with `seed` and stratified by class. `options` are those of `Tree`.
    """
    return Tree(frame, target, seed=seed, **options).cross_validate(depths, folds, seed).frame
