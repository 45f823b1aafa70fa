"""Questions on building a tree by hand, with the engine's keys and diagnoses of wrong answers."""
