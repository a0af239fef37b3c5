"""What an organiser does to a contest, and watches in it."""
