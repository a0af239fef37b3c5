"""Chess and Go tournaments at real boards."""
