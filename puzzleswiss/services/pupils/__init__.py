"""Classes that last from contest to contest, and how their pupils did."""
