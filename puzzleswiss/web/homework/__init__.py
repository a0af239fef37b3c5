"""Puzzles that a teacher sets for a class to solve in their own time."""
