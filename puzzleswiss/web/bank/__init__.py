"""An organiser's own puzzles, and worksheets."""
