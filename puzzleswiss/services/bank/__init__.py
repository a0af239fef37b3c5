"""An organiser's own puzzles."""
