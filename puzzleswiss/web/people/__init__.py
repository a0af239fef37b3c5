"""Teachers' accounts, classes and their pupils."""
