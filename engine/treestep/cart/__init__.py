"""CART: score every candidate question, take the best, repeat on each child.

Read `impurity`, `thresholds`, `search` and `growth`, in that order, to find the lecture.
"""
