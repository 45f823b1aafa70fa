"""A tree in words: arithmetic, narration and a row's route."""
