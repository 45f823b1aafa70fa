"""What a user has, undo, and its encoding."""
