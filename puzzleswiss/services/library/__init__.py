"""Puzzles outside contests: an organiser's bank, and the pool for practice."""
