"""CART: score every candidate question, take the best, repeat on each child.

Read `impurity`, `thresholds`, `search` and `growth`, in that order, to find the lecture.

For speed, all the nodes of one depth (a `Level`) are searched at once. Each column is sorted once
and becomes a "lane": its rows in order of node, then of value. A `Block` is a few lanes, and a
"cut" is a candidate's place in its lane.
"""
