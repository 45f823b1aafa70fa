"""A site that is quick to make."""

from unittest.mock import patch

from treestep.export.site import contents
from treestep.teach.practice.exercise import Skill

_BANKS = [(Skill.IMPURITY, "gini"), (Skill.IMPURITY, "entropy"), (Skill.THRESHOLDS, "gini")]


def small_site(lessons=("numbers",)):
    """While it is open, a site has two examples, these lessons and three banks of questions."""
    return patch.multiple(
        contents, EXAMPLES=["penguins_complete", "iris"], lessons=lambda: lessons, BANKS=_BANKS
    )
