"""Setting a contest up, joining it, and its results."""
