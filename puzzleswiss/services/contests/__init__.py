"""A contest from its lobby to its last round: setting up, joining, pairing, playing."""
