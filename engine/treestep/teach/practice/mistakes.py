"""The mistakes that a wrong answer can be traced to."""

from enum import Enum


class Mistake(Enum):
    """What the student did, to follow "if you", and what to do instead."""

    UNWEIGHTED = (
        "take the plain average of the children",
        "A child with more rows counts for more: weight each by its share of the rows.",
    )
    SWAPPED_WEIGHTS = (
        "swap the two weights",
        "Multiply each child's impurity by that same child's share of the rows.",
    )
    NO_ONE_MINUS = (
        "forget the “1 minus”",
        "The squared shares add up to how pure a group is. Gini is 1 minus that sum.",
    )
    NOT_SQUARED = (
        "forget to square",
        "Without the squares the terms cancel, whatever the rows are. Square each, then add.",
    )
    GAIN = (
        "give the gain",
        "The gain is the drop from the node's impurity. The question asks for what is left.",
    )
    HIGHEST = (
        "pick the highest impurity",
        "Impurity measures how mixed the children are, so the lowest wins.",
    )
    COUNTED_BLANKS = (
        "count the rows with a blank",
        "Here they are skipped: they are in neither child, and not in the total either.",
    )
    DROPPED_BLANKS = (
        "leave out the rows with a blank",
        "Here they are not skipped: they count in the child that they are sent to.",
    )
    FEW_KNOWN = (
        "compare the weighted impurities alone",
        "These questions are scored on different rows, so compare rows known × gain.",
    )
    OTHER_LEAF = ("use the rows of the other leaf", "Check which rows give the answer asked for.")
    NO_MINUS = (
        "forget the minus sign",
        "The logarithm of a share is negative, and the minus makes entropy positive.",
    )
    NATURAL_LOG = ("use natural logarithms", "Entropy here is in bits: log₂ p = ln p / ln 2.")
    LOG_TEN = ("use logarithms to base 10", "Entropy here is in bits: log₂ p = log p / log 2.")
    NOT_AVERAGED = (
        "add the squared errors and do not divide",
        "The MSE is their mean: divide by the number of rows in the group.",
    )
    N_MINUS_ONE = (
        "divide by n − 1",
        "That is the sample variance. A tree divides by the number of rows, n.",
    )
    ROOT = ("take a square root", "The MSE stays in squared units.")
    THE_VALUES = (
        "list the values themselves",
        "A threshold lies halfway between two neighbouring values.",
    )
    UNSORTED = (
        "take midpoints in the table's order",
        "Sort the values first, so that each midpoint lies between neighbours.",
    )
    REPEATS = (
        "put a threshold between two equal values",
        "No cut can separate equal values. Use each distinct value once.",
    )
    LAST_LEVEL = (
        "include the highest level",
        "Every row is at or below it, so that question splits nothing.",
    )
    FIRST_LEVEL = (
        "leave out the lowest level instead of the highest",
        "≤ includes the level itself, so the lowest does split the rows and the highest does not.",
    )
    NAMED_TWICE = (
        "count a set of levels and the rest as two splits",
        "They make the same two groups, with yes and no swapped.",
    )
    SINGLE_LEVELS = (
        "try only one level against the rest",
        "Several levels can go to the same side together.",
    )
    SAME_PREDICTION = (
        "stop because both children predict the same class",
        "What counts is whether impurity falls, and it can fall while the prediction stays.",
    )
    IGNORED_SETTING = (
        "overlook the settings",
        "A gain is not enough: check the node and its children against each stopping rule.",
    )
    MISREAD_SETTING = (
        "read a setting too strictly",
        "A node or a child with exactly the least number of rows is allowed, the root is at "
        "depth 0, and only a node at max_depth is too deep.",
    )
    MIXED_SO_SPLIT = (
        "split whenever a node is mixed",
        "A split must also lower the impurity. Compare the children's mix with the node's.",
    )
    SWAPPED_BRANCHES = (
        "swap the yes and no branches",
        "When the question is true of the row, follow the branch marked yes.",
    )
    STRICTLY_LESS = ("read ≤ as <", "A value equal to the threshold answers yes.")
    BLANK_AS_NO = (
        "treat a blank as no",
        "A blank follows the rule for blanks, which is given with the tree.",
    )
    NOT_SUBTRACTED = (
        "stop at the weighted entropy",
        "That is what is left after the split. The gain is the node's entropy less that.",
    )
    BACKWARDS = (
        "subtract the wrong way round, or drop entropy's minus sign",
        "A gain is never negative: it is the node's entropy less that of its children.",
    )
    OTHER_MEASURE = (
        "use Gini in place of entropy",
        "Information gain is the drop in entropy, −Σ p log₂ p.",
    )
    GAIN_ALONE = ("stop at the gain", "Divide it by the split information.")
    INFORMATION_ALONE = ("stop at the split information", "Divide the gain by it.")
    UPSIDE_DOWN = (
        "divide the split information by the gain",
        "The gain goes on top, so that many small branches lower the ratio.",
    )
    BY_NODE_ENTROPY = (
        "divide by the node's entropy",
        "Split information ignores the classes: it is the entropy of the branches' sizes.",
    )
    BY_BRANCHES = (
        "divide by the number of branches",
        "Divide by the split information, −Σ s log₂ s, where s is a branch's share of the rows.",
    )
    HIGHEST_GAIN = (
        "pick the highest gain",
        "Divide each gain by its split information first: the highest ratio wins.",
    )
    IGNORED_AVERAGE = (
        "overlook the average gain",
        "A high ratio is not enough: a question whose gain is below the average cannot win.",
    )
    IGNORED_PENALTY = (
        "leave out the penalty on thresholds",
        "Take it from a threshold's gain before you compare.",
    )
    STRONGEST = (
        "pick the highest α",
        "α is what a branch saves for each leaf that it adds, so the lowest goes first.",
    )
    LOWEST_ONLY = (
        "look only at the splits just above the leaves",
        "Any node can be the weakest link, and its whole branch then goes at once.",
    )
    BY_LEAVES = (
        "divide by the number of leaves",
        "Pruning leaves one leaf in the branch's place, so divide by the leaves less one.",
    )
    WHOLE_SAVING = (
        "do not divide by the leaves that the branch adds",
        "α is a price for each leaf: divide the saving by the leaves less one.",
    )
    IN_ROWS = (
        "leave the costs in rows",
        "Some books do. Here a cost is a share: divide by all the training rows.",
    )
    OWN_ROWS = (
        "take the costs as shares of the node's own rows",
        "They are shares of all the training rows, or branches could not be compared.",
    )

    def __init__(self, did: str, remedy: str) -> None:
        self.did, self.remedy = did, remedy


def diagnosis(mistakes: list[Mistake]) -> str:
    """An answer is evidence of a mistake, not proof: several may lead to the same one."""
    if len(mistakes) == 1:
        return f"That is what you get if you {mistakes[0].did}. {mistakes[0].remedy}"
    each = " ".join(f"You get it if you {m.did}. {m.remedy}" for m in mistakes)
    return f"More than one mistake gives that answer here, so it cannot show which you made. {each}"
