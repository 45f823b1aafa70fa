"""How a tree is searched and held quickly. Only `trees` imports this package.

Nothing here loops over nodes or rows, and nothing here decides which split is better. The search
uses four names:

- `Level`: the nodes that are searched together, with exact `Sums` over their rows.
- `Listing`: their candidates, in batches of `Cuts`, and the way back from a cut to its question.
- `Frontier`: deals a level's rows to its children, which make the next level.
- `Nodes`: the tree so far. Its questions are `Splits`, which route every row.

Each column is sorted once and becomes a "lane": its rows in order of node, then of value. A `Block`
is a few lanes, and a "cut" is a candidate's place in its lane.
"""
