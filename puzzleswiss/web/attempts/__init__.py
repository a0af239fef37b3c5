"""Solving: in a round, in practice, and looking back afterwards."""
