"""Decision trees. The first four files are the lecture, in its order:

1. `criterion`: measure how mixed a group of rows is.
2. `question`: what can be asked of a column.
3. `search`: score every candidate question, and take the best.
4. `growth`: repeat on each child, until a rule says stop.

`tree` and `node` are what the other layers hold. `arrays/` makes it all quick.
"""
