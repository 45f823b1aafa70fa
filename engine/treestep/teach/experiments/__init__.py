"""A tree's weaknesses, each as an experiment on any table, and the averaging that mends one.

Each module has an `EXAMPLE`: the recipe of a table that shows its effect well.
"""
