"""From bytes to a grid of text, or to the typed columns that a file declares."""
