"""The server itself: its health, languages, rules and device check."""
