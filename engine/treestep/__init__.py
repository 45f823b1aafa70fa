"""Watch a decision tree being built, split by split."""
