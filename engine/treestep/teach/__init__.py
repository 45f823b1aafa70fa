"""The tree in words: worked arithmetic, lessons, exercises and experiments."""
